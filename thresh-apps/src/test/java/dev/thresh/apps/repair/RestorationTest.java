package dev.thresh.apps.repair;

import static dev.thresh.apps.repair.Scenes.NOISE;
import static dev.thresh.apps.repair.Scenes.errorPerDamagedEntry;
import static dev.thresh.apps.repair.Scenes.overwrite;
import static dev.thresh.apps.repair.Scenes.soundShareChanged;
import static dev.thresh.apps.repair.Scenes.tabulate;
import static dev.thresh.apps.repair.Scenes.waves;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage is taken down to a small multiple of the noise, which is unpredictable. */
class RestorationTest {
  private static final int SIDE = 120;
  private static final Tensor PICTURE = waves(SIDE, SIDE);

  private final SplittableRandom random = new SplittableRandom(2);

  @ParameterizedTest
  @CsvSource({
    "120x120, 0.1",
    "80x90x3, 0.3",
    "3x80x90, 0.1",
    "33x1x34x35, 0.3",
    "9x20x21x22x2, 0.1"
  })
  void impulses(String shape, double share) {
    Tensor clean = waves(Arrays.stream(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray());
    assertRestored(clean, new Planted(1).impulses(clean, share), 3);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.2, 0.5})
  void saltAndPepper(double share) {
    Tensor damaged =
        overwrite(PICTURE, _ -> random.nextDouble() < share, _ -> random.nextBoolean() ? 0 : 255);
    assertRestored(PICTURE, damaged, 3);
  }

  @Test
  void halfSaltAndPepperHidesNoOrderOfARoughPicture() {
    Tensor clean = waves(120, 130);
    double[] values = clean.toArray();
    Tensor rough = overwrite(clean, _ -> true, i -> random.nextGaussian(values[i], 20));
    Tensor damaged =
        overwrite(rough, _ -> random.nextDouble() < 0.5, _ -> random.nextBoolean() ? -100 : 355);
    assertThat(Repair.defaults().repair(damaged).unorderedModes()).isEmpty();
  }

  @Test
  void saltAndPepperOnAMostlyEmptyScan() {
    Tensor scan = overwrite(waves(30, 40, 40), i -> i / 40 % 40 > 12, _ -> 0);
    Tensor damaged =
        overwrite(scan, _ -> random.nextDouble() < 0.1, _ -> random.nextBoolean() ? 0 : 255);
    // Pepper on the very edge of the object cannot be told from the background.
    assertRestored(scan, damaged, 25);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e4, -1e300, Double.POSITIVE_INFINITY})
  void valuesFarOutOfRange(double size) {
    Tensor damaged =
        overwrite(PICTURE, _ -> random.nextDouble() < 0.2, _ -> size * random.nextDouble(0.1, 1));
    assertRestored(PICTURE, damaged, 2);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 90, 255, -9999})
  void deadLinesAlsoAdjacentAndAtTheBorder(double value) {
    Tensor damaged =
        overwrite(PICTURE, i -> i % SIDE == 17 || i / SIDE / 2 == 30 || i < SIDE, _ -> value);
    assertRestored(PICTURE, damaged, 4);
  }

  @Test
  void stuckBlocks() {
    Tensor damaged = overwrite(PICTURE, RestorationTest::isInBlock, i -> i / SIDE / 30 % 2 * 255);
    assertRestored(PICTURE, damaged, 4);
  }

  @Test
  void blocksOfNoise() {
    Tensor damaged = overwrite(PICTURE, RestorationTest::isInBlock, _ -> random.nextInt(256));
    assertRestored(PICTURE, damaged, 10);
  }

  private static boolean isInBlock(int position) {
    return position % SIDE % 30 / 4 == 2 && position / SIDE % 30 / 4 == 3;
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.1})
  void brightStarsSurviveAmongImpulses(double share) {
    Tensor sky = Scenes.stars(200, 1.3);
    Tensor result = Repair.defaults().repair(new Planted(1).impulses(sky, share)).tensor();
    assertThat(Arrays.stream(result.toArray()).max().orElseThrow())
        .isCloseTo(Arrays.stream(sky.toArray()).max().orElseThrow(), withinPercentage(20));
  }

  @Test
  void aShortBurstFarOutOfRangeIsNoPeak() {
    Tensor series = waves(3000);
    assertRestored(series, overwrite(series, i -> i / 3 == 500, _ -> -9999), 4);
  }

  @Test
  void manySpikesOnAConstantAreAllRemoved() {
    Tensor spiked =
        tabulate(
            PICTURE.shape(), _ -> random.nextDouble() < 0.1 ? random.nextDouble(1000, 10_000) : 7);
    assertThat(Repair.defaults().repair(spiked).tensor().toArray())
        .containsOnly(new double[] {7}, within(0.1));
  }

  @Test
  void aSparseTableLosesOnlyItsAbsurdValues() {
    Tensor sales =
        tabulate(
            Shape.of(200, 60),
            i -> i % 97 > 0 && random.nextDouble() < 0.2 ? random.nextDouble(50) : 0);
    assertRestored(sales, overwrite(sales, i -> i % 970 == 0, _ -> 1e9), 10);
  }

  @Test
  void aSparseTableThatCanBePredictedIsRepaired() {
    double[] sizes = random.doubles(460).map(size -> size < 0.45 ? 0 : 10 * size).toArray();
    Tensor table = tabulate(Shape.of(400, 60), i -> Math.rint(sizes[i / 60] * sizes[400 + i % 60]));
    assertRestored(table, new Planted(1).impulses(table, 0.02), 4);
  }

  @Test
  void linesOfManyShadesSurviveAmongImpulses() {
    Tensor drawing =
        tabulate(
            PICTURE.shape(),
            i -> (i / SIDE + i % SIDE / 2) % 20 == 0 ? i / SIDE + i % SIDE / 2 : 255);
    Tensor damaged = new Planted(1).impulses(drawing, 0.05);
    Tensor result = Repair.defaults().repair(damaged).tensor();
    assertThat(soundShareChanged(drawing, damaged, result)).isLessThan(0.005);
    assertThat(errorPerDamagedEntry(drawing, damaged, result))
        .isLessThan(errorPerDamagedEntry(drawing, damaged, damaged) / 3);
  }

  @Test
  void aPictureOfWhichLittleIsKnownKeepsThatAndIsFilled() {
    Tensor picture = waves(SIDE, SIDE, 3);
    Tensor sparse = new Planted(1).hide(picture, 0.97);
    Repaired repaired = Repair.defaults().withUncertainty(true).repair(sparse);
    assertThat(repaired.replaced()).isZero();
    assertThat(Scenes.covered(picture, repaired)).isBetween(0.8, 0.97);
    assertThat(errorPerDamagedEntry(picture, sparse, repaired.tensor())).isLessThan(20);
  }

  @Test
  void aTrackInOneFrameOfAStackIsRemoved() {
    double[] scene = waves(40, 40).toArray();
    Tensor stack = tabulate(Shape.of(10, 40, 40), i -> scene[i % 1600] + random.nextGaussian());
    assertRestored(stack, overwrite(stack, i -> i / 8 == 653 || i / 8 == 1512, _ -> 300), 3);
  }

  @Test
  void hotPixelsAreRemovedFromADriftingStack() {
    Tensor stack = waves(12, 40, 40);
    double[] clean = stack.toArray();
    assertRestored(stack, overwrite(stack, i -> i % 1600 % 211 == 95, i -> clean[i] + 400), 3);
  }

  @Test
  void specksThatChangeOnlyTheBrightnessOfAColourPictureAreRemoved() {
    double[] scene = PICTURE.toArray();
    Tensor picture = tabulate(Shape.of(SIDE, SIDE, 3), i -> scene[i / 3] + 10 * (i % 3));
    double[] specks = random.doubles(scene.length, 0, 255).toArray();
    double[] draws = random.doubles(scene.length).toArray();
    assertRestored(
        picture,
        overwrite(picture, i -> draws[i / 3] < 0.03, i -> Math.rint(specks[i / 3]) + 10 * (i % 3)),
        3);
  }

  @Test
  void impulsesAreFoundInATextureAlmostAsRoughAsThey() {
    double[] scene = PICTURE.toArray();
    Tensor rough =
        tabulate(PICTURE.shape(), i -> Math.rint(scene[i] / 3 + random.nextGaussian(90, 18)));
    Tensor damaged = new Planted(1).impulses(rough, 0.1);
    assertThat(errorPerDamagedEntry(rough, damaged, Repair.defaults().repair(damaged).tensor()))
        .isLessThan(0.75 * errorPerDamagedEntry(rough, damaged, damaged));
  }

  @Test
  void aLostFrameIsFilledFromThoseBesideIt() {
    double[] scene = waves(30, 30).toArray();
    Tensor clip = tabulate(Shape.of(24, 30, 30), i -> scene[i % 900] + 3.0 * Math.floorDiv(i, 900));
    Tensor holed = overwrite(clip, i -> i / 900 == 11, _ -> Double.NaN);
    assertThat(assertRestored(clip, holed, 2).doubts()).isEmpty();
  }

  @Test
  void aLostFrameOfAStillSceneIsLikeTheOthers() {
    double[] scene = waves(40, 40).toArray();
    Tensor stack =
        tabulate(Shape.of(10, 40, 40), i -> 5000 + scene[i % 1600] + random.nextGaussian());
    assertRestored(stack, overwrite(stack, i -> i / 1600 == 4, _ -> Double.NaN), 2);
  }

  @Test
  void starsSurviveAmongSaltAndPepper() {
    Tensor sky = Scenes.stars(200, 0.9);
    Tensor damaged =
        overwrite(sky, _ -> random.nextDouble() < 0.2, _ -> random.nextBoolean() ? 0 : 20_000);
    Repaired repaired = Repair.defaults().repair(damaged);
    assertThat(repaired.unorderedModes()).isEmpty();
    assertThat(soundShareChanged(sky, damaged, repaired.tensor())).isLessThan(0.001);
  }

  @Test
  void aLostEndOfAScanStaysEmptyAndIsDoubted() {
    Tensor scan = overwrite(waves(24, 30, 30), i -> i / 900 < 3, _ -> 0);
    Tensor holed = overwrite(scan, i -> i < 900, _ -> Double.NaN);
    assertThat(assertRestored(scan, holed, 4).doubts())
        .singleElement()
        .asString()
        .contains("mode 0", "extrapolated");
  }

  @Test
  void missingEntriesAmongImpulses() {
    Tensor clean = waves(30, 31, 32);
    var planted = new Planted(3);
    assertRestored(clean, planted.hide(planted.impulses(clean, 0.05), 0.5), 2);
  }

  @ParameterizedTest
  @CsvSource({"30x35x40, 3", "2000x30, 2"})
  void unorderedModesAreFoundAndPredictedFromTheirSubspaces(String shape, int order) {
    int[] lengths = Arrays.stream(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    int[] ranks = new int[order];
    Arrays.fill(ranks, 3);
    var planted = new Planted(4);
    double[] lowRank = planted.tucker(Shape.of(lengths), ranks).toArray();
    Tensor clean = planted.noise(tabulate(Shape.of(lengths), i -> 200 + 25 * lowRank[i]), NOISE);
    assertThat(assertRestored(clean, planted.impulses(clean, 0.1), 4).unorderedModes())
        .hasSize(order);
  }

  @Test
  void onlyTheShuffledModeIsUnordered() {
    double[] ordered = waves(37, 30, 30).toArray();
    int[] slices = random.ints(0, 37).distinct().limit(37).toArray();
    Tensor clean = tabulate(Shape.of(37, 30, 30), i -> ordered[slices[i / 900] * 900 + i % 900]);
    Repaired repaired = assertRestored(clean, new Planted(5).impulses(clean, 0.1), 3);
    assertThat(repaired.unorderedModes()).containsExactly(0);
  }

  @Test
  void columnsInDifferentUnitsAreRepairedAlike() {
    var planted = new Planted(6);
    Shape shape = Shape.of(1500, 12);
    Tensor standard = planted.noise(planted.tucker(shape, 2, 2), 0.02);
    double[] clean = standard.toArray();
    double[] damaged = planted.hide(planted.spikes(standard, 0.03), 0.05).toArray();
    Tensor table = tabulate(shape, i -> (damaged[i] + 50) * Math.pow(10, i % 12 - 6));
    double[] repaired = Repair.defaults().repair(table).tensor().toArray();
    Tensor result = tabulate(shape, i -> repaired[i] / Math.pow(10, i % 12 - 6) - 50);
    Tensor input = Tensor.wrap(damaged, shape.lengths());
    assertThat(errorPerDamagedEntry(Tensor.wrap(clean, shape.lengths()), input, result))
        .isLessThan(0.2);
  }

  private static Repaired assertRestored(Tensor clean, Tensor damaged, double noiseLevels) {
    Repaired repaired = Repair.defaults().repair(damaged);
    assertThat(errorPerDamagedEntry(clean, damaged, repaired.tensor()))
        .isLessThan(noiseLevels * NOISE);
    assertThat(soundShareChanged(clean, damaged, repaired.tensor())).isLessThan(0.005);
    assertThat(repaired.settled()).isTrue();
    assertThat(repaired.rounds()).isLessThan(40);
    return repaired;
  }
}
