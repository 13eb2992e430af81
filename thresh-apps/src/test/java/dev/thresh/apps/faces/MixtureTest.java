package dev.thresh.apps.faces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class MixtureTest {
  private static final int SIDE = 64;
  private static final Matrix IDENTITY = Matrix.identity(SIDE).copy(Precision.SINGLE);

  private final SplittableRandom random = new SplittableRandom(1);
  private final Matrix patterns = Matrix.zeros(Precision.SINGLE, 3, SIDE * SIDE);
  private final Matrix truth = Matrix.zeros(Precision.SINGLE, SIDE, SIDE);

  MixtureTest() {
    for (int i = 0; i < SIDE * SIDE; i++) {
      int row = i / SIDE;
      int column = i % SIDE;
      patterns.set(0, i, 1 + 0.5 * Math.sin(0.3 * row) * Math.cos(0.2 * column));
      patterns.set(1, i, 0.2 * Math.cos(0.1 * column));
      patterns.set(2, i, 0.1 * Math.cos(0.15 * row));
      truth.set(row, column, 60 * (patterns.get(0, i) + patterns.get(1, i) - patterns.get(2, i)));
    }
  }

  /** Fits the truth with noise of deviation 2 and some pixels overwritten; checks what it finds. */
  private Mixture.Fit assertRecovers(IntPredicate damaged, double soundShare) {
    Matrix picture = truth.copy();
    for (int i = 0; i < SIDE * SIDE; i++) {
      double sound = truth.get(i / SIDE, i % SIDE) + 2 * random.nextGaussian();
      picture.set(i / SIDE, i % SIDE, damaged.test(i) ? random.nextInt(256) : Math.max(0, sound));
    }
    var mixture = new Mixture(picture, new Neighbourhoods(Shape.of(SIDE, SIDE)));
    var faces = Eigenfaces.of(patterns, new Resampling.Window(IDENTITY, IDENTITY), 3);
    Mixture.Fit fit = mixture.fit(faces, 60);
    assertThat(mixture.lowRank(fit).add(-1, truth).norm()).isLessThan(0.01 * truth.norm());
    assertThat(mixture.mended(fit).add(-1, truth).norm()).isLessThan(0.05 * truth.norm());
    assertThat(fit.soundShare()).isCloseTo(soundShare, within(0.05));
    return fit;
  }

  @Test
  void soundPictureHasNoDamage() {
    assertRecovers(_ -> false, 1);
  }

  @Test
  void darkPictureIsFoundInOneTenthOfThePixels() {
    assertRecovers(_ -> random.nextDouble() < 0.9, 0.1);
  }

  @Test
  void coveredHalfIsFoundAsOneArea() {
    Matrix sound = assertRecovers(i -> i < SIDE * SIDE / 2, 0.5).sound();
    assertThat(sound.get(3, 8)).isLessThan(0.02);
    assertThat(sound.get(12, 8)).isGreaterThan(0.98);
  }
}
