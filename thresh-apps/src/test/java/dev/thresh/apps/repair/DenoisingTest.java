package dev.thresh.apps.repair;

import static dev.thresh.apps.repair.Scenes.errorPerDamagedEntry;
import static dev.thresh.apps.repair.Scenes.overwrite;
import static dev.thresh.apps.repair.Scenes.tabulate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Dense noise and stripes go, and small real things stay. */
class DenoisingTest {
  private static final int SIDE = 48;
  private static final int BANDS = 60;
  private static final Repair DENOISE = Repair.defaults().withDenoising(true);

  /** Fields of three materials, each with a smooth spectrum between 0.2 and 0.8. */
  private static final Tensor CUBE =
      tabulate(
          Shape.of(SIDE, SIDE, BANDS),
          i -> {
            int material = (i / BANDS / SIDE / 13 + i / BANDS % SIDE / 10) % 3;
            return 0.5 + 0.3 * Math.sin(0.04 * (material + 1) * (i % BANDS) + 2 * material);
          });

  private final SplittableRandom random = new SplittableRandom(3);

  @Test
  void aCubeLosesUnevenNoiseImpulsesAndStripes() {
    double[] clean = CUBE.toArray();
    Tensor noisy =
        tabulate(
            CUBE.shape(),
            i -> {
              double stripe =
                  i % BANDS % 10 == 3 && (i / BANDS % SIDE + i % BANDS) % 7 == 0 ? 0.2 : 0;
              double value = clean[i] + stripe + random.nextGaussian(0, 0.03 + 0.02 * (i % 4));
              return random.nextDouble() < 0.1 ? random.nextInt(2) : value;
            });
    Tensor result = DENOISE.repair(noisy).tensor();
    assertThat(errorPerDamagedEntry(CUBE, noisy, result)).isLessThan(0.012);
    assertThat(DENOISE.withThreads(1).repair(noisy).tensor().toArray()).isEqualTo(result.toArray());
  }

  @Test
  void theIntervalsOfTheDenoisedValuesHold() {
    Repaired repaired = DENOISE.withUncertainty(true).repair(new Planted(1).noise(CUBE, 0.1));
    double[] deviations = Objects.requireNonNull(repaired.uncertainty()).toArray();
    assertThat(Scenes.covered(CUBE, repaired)).isGreaterThan(0.85);
    assertThat(Arrays.stream(deviations).average().orElseThrow())
        .isLessThan(2 * errorPerDamagedEntry(CUBE, repaired.input(), repaired.tensor()));
  }

  @Test
  void aFaintTintIsKept() {
    Tensor picture =
        tabulate(
            Shape.of(96, 96, 3),
            i -> 100 + i / 3 / 96 + (i % 3 - 1) * 3 * Math.sin(i / 3 % 96 / 15.0));
    double[] clean = picture.toArray();
    Tensor noisy = tabulate(picture.shape(), i -> clean[i] + random.nextGaussian(0, 12));
    double[] found = DENOISE.repair(noisy).tensor().toArray();
    IntToDoubleFunction tint = i -> clean[3 * i + 2] - clean[3 * i];
    double kept =
        IntStream.range(0, 96 * 96)
            .mapToDouble(i -> (found[3 * i + 2] - found[3 * i]) * tint.applyAsDouble(i))
            .average()
            .orElseThrow();
    assertThat(kept / (6 * 6 / 2.0)).isBetween(0.8, 1.2);
  }

  @Test
  void onePixelKeepsItsOwnSpectrum() {
    double[] clean = CUBE.toArray();
    IntPredicate rare = i -> i / BANDS == 20 * SIDE + 25;
    Tensor scene = overwrite(CUBE, rare, i -> clean[i] + 0.15 * Math.sin(0.5 * (i % BANDS)));
    double[] wanted = scene.toArray();
    double[] found = DENOISE.repair(new Planted(1).noise(scene, 0.05)).tensor().toArray();
    double kept =
        IntStream.range(0, clean.length)
            .filter(rare)
            .mapToDouble(i -> (found[i] - clean[i]) * (wanted[i] - clean[i]))
            .sum();
    assertThat(kept / (BANDS * 0.15 * 0.15 / 2)).isBetween(0.6, 1.2);
  }

  @Test
  void aPictureLosesNoiseAndStripesButNotAStar() {
    Tensor sky =
        tabulate(
            Shape.of(96, 96),
            i ->
                i / 96
                    + i % 96
                    + 150 * Math.exp(-(Math.pow(i / 96 - 40, 2) + Math.pow(i % 96 - 50, 2)) / 4));
    double[] clean = sky.toArray();
    Tensor noisy =
        tabulate(
            sky.shape(), i -> clean[i] + random.nextGaussian(0, 5) + (i % 96 % 17 == 8 ? 8 : 0));
    Tensor result = DENOISE.repair(noisy).tensor();
    assertThat(errorPerDamagedEntry(sky, noisy, result)).isLessThan(1.5);
    assertThat(result.get(40, 50)).isBetween(225.0, 255.0);
  }
}
