package dev.thresh.apps.repair;

import static dev.thresh.apps.repair.Scenes.overwrite;
import static dev.thresh.apps.repair.Scenes.tabulate;
import static dev.thresh.apps.repair.Scenes.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Data that resembles damage, and is not. */
class CleanDataTest {
  private static final int SIDE = 128;
  private static final Shape SQUARE = Shape.of(SIDE, SIDE);

  private final SplittableRandom random = new SplittableRandom(7);

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void thinLinesAndSmallBrightSpots(int channels) {
    assertUnchanged(overwrite(waves(SIDE, SIDE, channels), i -> isDrawn(i / channels), _ -> 255));
  }

  private static boolean isDrawn(int pixel) {
    int row = pixel / SIDE;
    int column = pixel % SIDE;
    boolean line = column > 10 && column < 115 && (row == 20 || row == 30 + column / 2);
    return line || (row / 2 == 55 && column / 2 % 16 == 3);
  }

  @Test
  void diagonalHatchingStays() {
    Scenes.assertLeftAlone(
        Scenes.tabulate(
            Shape.of(120, 140),
            i -> (i / 140 + i % 140) % 17 == 0 ? (i / 140 + i % 140) % 200 : 255));
  }

  @Test
  void printOnPaper() {
    assertUnchanged(
        tabulate(SQUARE, i -> i / SIDE % 16 < 11 && i % SIDE % 5 < 2 ? random.nextInt(200) : 255));
  }

  @Test
  void starsAThousandTimesTheNoise() {
    assertUnchanged(
        tabulate(
            SQUARE,
            i -> {
              double squaredRadius = Math.pow(i / SIDE % 32 - 9, 2) + Math.pow(i % 32 - 20, 2);
              return 100 + random.nextGaussian() + 1000 * Math.exp(-squaredRadius / 2);
            }));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.7, 1.5})
  void aFieldOfStarsIsAlmostLeftAlone(double radius) {
    assertThat(Repair.defaults().repair(Scenes.stars(SIDE, radius)).replaced()).isLessThan(3);
  }

  @ParameterizedTest
  @CsvSource({"1, 255, false", "1, 255, true", "1, 0, true", "3, 255, false", "3, 0, true"})
  void smallLettersOnAPicture(int channels, double ink, boolean soft) {
    assertOnlyDotsChange(Scenes.lettered(waves(SIDE, SIDE, channels), ink, soft));
  }

  @Test
  void smallLettersOnPaper() {
    assertOnlyDotsChange(Scenes.lettered(tabulate(SQUARE, _ -> 255), 0, false));
  }

  @ParameterizedTest
  @ValueSource(doubles = {30, 1000})
  void rareRowsOfLargeButConsistentAmounts(double factor) {
    double[] sizes = random.doubles(2000, 1, 2).toArray();
    assertUnchanged(
        tabulate(
            Shape.of(2000, 10),
            i ->
                sizes[i / 10]
                    * (i / 10 % 100 == 7 ? factor : 1)
                    * (10 + i % 10)
                    * random.nextGaussian(1, 0.02)));
  }

  @Test
  void clippedHighlightsAndShadows() {
    double[] scene = waves(SIDE, SIDE).toArray();
    assertUnchanged(tabulate(SQUARE, i -> Math.clamp(3 * scene[i] - 250, 0, 255)));
  }

  @Test
  void windowsWhosePanesAreClipped() {
    double[] wall = waves(SIDE, SIDE).toArray();
    IntPredicate glazed = at -> at % 40 >= 8 && at % 40 < 30 && at % 40 / 2 != 9;
    assertUnchanged(
        tabulate(SQUARE, i -> glazed.test(i / SIDE) && glazed.test(i % SIDE) ? 255 : wall[i] / 2));
  }

  @Test
  void theFlatBlocksOfCoarseCompression() {
    double[] scene = waves(SIDE, SIDE).toArray();
    assertUnchanged(tabulate(SQUARE, i -> scene[i / SIDE / 4 * 4 * SIDE + i % SIDE / 4 * 4]));
  }

  @Test
  void aCheckerboard() {
    assertUnchanged(tabulate(SQUARE, i -> (i / SIDE + i) % 2 * 255));
  }

  @Test
  void rareFlagsAndAConstantColumn() {
    assertUnchanged(
        tabulate(
            Shape.of(1000, 8),
            i ->
                switch (i % 8) {
                  case 2 -> random.nextDouble() < 0.03 ? 1 : 0;
                  case 5 -> 2027;
                  default -> random.nextDouble(1000);
                }));
  }

  @Test
  void aTableOfAmountsThatAreMostlyZero() {
    assertUnchanged(
        tabulate(
            Shape.of(400, 60),
            _ -> random.nextDouble() < 0.2 ? Math.exp(random.nextGaussian()) : 0));
  }

  @Test
  void ratingsThatAreMostlyZero() {
    assertUnchanged(
        tabulate(Shape.of(200, 60), _ -> random.nextDouble() < 0.1 ? random.nextInt(1, 6) : 0));
  }

  @Test
  void aColumnOfZerosBetweenColumnsThatOftenHoldThem() {
    double[] centres = random.doubles(400, 0, 60).toArray();
    assertUnchanged(
        tabulate(
            Shape.of(400, 60),
            i ->
                i % 60 == 30
                    ? 0
                    : Math.rint(Math.max(0, 40 - 3 * Math.abs(i % 60 - centres[i / 60])))));
  }

  @Test
  void speckleThatGrowsWithTheLevel() {
    double[] scene = waves(SIDE, SIDE).toArray();
    assertUnchanged(tabulate(SQUARE, i -> scene[i] * random.nextExponential()));
  }

  @Test
  void aFixedGrainAFlashAndOnePixelsTimeCourse() {
    double[] grain = random.doubles(1600).map(_ -> random.nextGaussian(200, 15)).toArray();
    double[] scene = waves(40, 40).toArray();
    assertUnchanged(
        tabulate(
            Shape.of(20, 40, 40),
            i -> {
              int frame = i / 1600;
              double squaredRadius = Math.pow(i / 40 % 40 - 9, 2) + Math.pow(i % 40 - 20, 2);
              double flash = frame == 7 ? 300 * Math.exp(-squaredRadius / 4) : 0;
              double course = i % 1600 == 1230 ? 60 * Math.sin(frame / 2.0) : 0;
              return scene[i % 1600] + random.nextGaussian(grain[i % 1600], 3) + flash + course;
            }));
  }

  @Test
  void aHeavyTailIsAlmostLeftAlone() {
    Tensor incomes = tabulate(Shape.of(1000, 20), _ -> Math.exp(random.nextGaussian()));
    assertThat(Repair.defaults().repair(incomes).replaced()).isLessThan(10);
  }

  /** Lone dots, 0.2% of the pixels, cannot be told from salt and pepper. */
  private static void assertOnlyDotsChange(Tensor lettered) {
    assertThat(Repair.defaults().repair(lettered).replaced())
        .isLessThan(lettered.shape().size() * 3 / 1000);
  }

  private static void assertUnchanged(Tensor clean) {
    Repaired repaired = Repair.defaults().repair(clean);
    assertThat(repaired.replaced()).isZero();
    assertThat(repaired.tensor().memory().mismatch(clean.memory())).isEqualTo(-1);
  }
}
