package dev.thresh.solve.tucker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Scores;
import dev.thresh.model.StopReason;
import dev.thresh.model.Tucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RobustTuckerTest {
  private static final Shape CUBE = Shape.of(40, 45, 50);

  private final RobustTucker solver = RobustTucker.defaults();
  private final Planted planted = new Planted(1);

  private static int[] numbers(String text) {
    return Arrays.stream(text.split("x", -1)).mapToInt(Integer::parseInt).toArray();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // name, shape, ranks, condition, outlier share, least and greatest spike, missing share
    "plain,           50x60x70,    3x5x6,    1,   0.1,  -1,   1,    0",
    "clean,           50x50x50,    2x2x4,    1,   0,    -1,   1,    0",
    "many outliers,   60x60x60,    3x4x5,    1,   0.45, -1,   1,    0",
    "half missing,    50x50x50,    4x4x4,    1,   0.1,  -1,   1,    0.5",
    "huge outliers,   50x50x50,    4x4x4,    1,   0.2,  -1e8, 1e8,  0",
    "one sign,        50x50x50,    4x4x4,    1,   0.3,  0,    1,    0",
    "one size,        60x60x60,    5x5x5,    1,   0.3,  0.15, 0.16, 0",
    "ill-conditioned, 50x50x50,    5x5x5,    100, 0.2,  -1,   1,    0.2",
    "high rank,       60x60x60,    17x16x15, 1,   0.1,  -1,   1,    0",
    "matrix,          300x200,     6x6,      1,   0.1,  -1,   1,    0",
    "tall matrix,     5000x60,     3x3,      1,   0.05, -1,   1,    0",
    "five modes,      5x12x14x9x9, 3x3x5x3x2, 1,  0.1,  -1,   1,    0"
  })
  void recoversRanksValuesAndSupport(
      String name,
      String shape,
      String ranks,
      double condition,
      double share,
      double low,
      double high,
      double missing) {
    Tensor truth =
        planted.tuckerModel(Shape.of(numbers(shape)), numbers(ranks), condition).toTensor();
    Tensor data = planted.hide(planted.spikes(truth, share, low, high), missing);

    Decomposition<Tucker> result = solver.decompose(data);

    assertThat(result.model().ranks()).as(name).isEqualTo(numbers(ranks));
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
    assertThat(result.diagnostics().doubtful()).isFalse();
    assertThat(result.diagnostics().iterations()).isLessThan(60);
    assertThat(misjudged(truth, data, result.sparse())).isLessThan(1e-4);
  }

  /** The share of entries that are called outliers and are clean, or the other way round. */
  private static double misjudged(Tensor truth, Tensor data, Tensor sparse) {
    double[] clean = truth.toArray();
    double[] given = data.toArray();
    double[] found = sparse.toArray();
    int wrong = 0;
    for (int i = 0; i < clean.length; i++) {
      double gap = Math.abs(given[i] - clean[i]);
      wrong += (found[i] != 0 ? !(gap > 0) : gap > 1e-3) ? 1 : 0;
    }
    return wrong / (double) clean.length;
  }

  @Test
  void measuresDenseNoiseAndAveragesItAway() {
    Tensor truth = planted.tucker(CUBE, 3, 3, 3);
    Decomposition<Tucker> result = solver.decompose(planted.spikes(planted.noise(truth, 0.1), 0.2));
    assertThat(result.model().ranks()).containsExactly(3, 3, 3);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(0.01);
    assertThat(result.diagnostics().noiseLevel()).isCloseTo(0.1, withinPercentage(10));
    assertThat(result.diagnostics().stopReason()).isEqualTo(StopReason.NOISE_FLOOR);
  }

  @ParameterizedTest
  @CsvSource({"0, 1e-3", "3, 0.01"})
  void thinStripesAcrossAWholePictureAreNoPatch(double noise, double allowed) {
    int[][] threads = {{242, 197, 33}, {192, 38, 45}, {16, 24, 40}, {23, 96, 122}};
    IntUnaryOperator thread =
        place -> {
          int step = Math.abs(place % 48 - 24);
          return step < 2 ? 0 : step < 10 ? 1 : step < 13 ? 2 : 3;
        };
    double[] weave = new double[96 * 144 * 3];
    Arrays.setAll(
        weave,
        i ->
            threads[thread.applyAsInt(i / 432)][i % 3]
                + threads[thread.applyAsInt(i / 3 % 144)][i % 3]);
    Tensor tartan = Tensor.wrap(weave, 96, 144, 3);

    Tensor data = planted.impulses(planted.noise(tartan, noise), 0.1);
    Tensor lowRank = solver.withPatches(true).decompose(data).lowRank();
    assertThat(Planted.error(tartan, lowRank)).isLessThan(allowed);
  }

  @Test
  void aPatchPastedOnAColourPictureIsNotLearnt() {
    Shape shape = Shape.of(160, 160, 3);
    double[] texture = new double[(int) shape.size()];
    Arrays.setAll(
        texture,
        i ->
            120
                + 9 * (i % 3)
                + 40 * wave(i / 480, 9) * wave(i / 3 % 160, 7)
                + 20 * wave(i / 480, 5)
                + 15 * wave(i / 3 % 160, 12));
    Tensor picture = Tensor.wrap(texture, shape.lengths());
    Tensor pasted = planted.noise(picture, 3);
    Box patch = Box.at(new int[] {30, 90, 0}, Shape.of(20, 22, 3));
    Buffer white = Buffer.zeros(Precision.DOUBLE, patch.count());
    white.fill(250, patch.count());
    pasted.write(patch, white);

    Tensor lowRank = solver.decompose(pasted).lowRank();

    assertThat(Planted.error(picture.crop(patch), lowRank.crop(patch))).isLessThan(0.05);
  }

  private static double wave(int index, double width) {
    return Math.sin(index / width);
  }

  @Test
  void aPositiveTableIsNotTakenForAPicture() {
    double[] values = planted.noise(planted.tucker(Shape.of(80, 90, 3), 2, 2, 2), 0.1).toArray();
    Arrays.setAll(values, i -> 100 + 10 * values[i]);
    Decomposition<Tucker> result = solver.decompose(Tensor.wrap(values, 80, 90, 3));
    assertThat(result.diagnostics().parameters()).containsEntry("patches", false);
    assertThat(result.scores().outlierFraction()).isLessThan(1e-3);
  }

  @Test
  void aRuinedSliceLeavesTheOthersExactAndScoresHighest() {
    Tensor truth = planted.tucker(CUBE, 3, 4, 5);
    Tensor data = planted.spikes(truth, 0.05);
    Box slice = Box.whole(CUBE).with(0, 0, 1);
    data.write(slice, planted.noise(truth.crop(slice), 5).toBuffer(Precision.DOUBLE));

    Decomposition<Tucker> result = solver.decompose(data);

    assertThat(Planted.error(truth.slices(1, 40), result.lowRank().slices(1, 40))).isLessThan(1e-5);
    Scores scores = result.scores();
    for (int index = 1; index < 40; index++) {
      assertThat(scores.score(0, 0)).isGreaterThan(scores.score(0, index));
    }
    assertThat(result.scores().outlierShare(0, 1)).isLessThan(0.1);
  }

  @Test
  void columnsInOtherUnitsAreFittedAlike() {
    Shape table = Shape.of(2000, 40);
    double[] values = planted.tucker(table, 2, 2).toArray();
    Arrays.setAll(values, i -> values[i] * Math.pow(10, i % 4));
    Tensor truth = Tensor.wrap(values, table.lengths());
    Decomposition<Tucker> result = solver.decompose(planted.hide(truth, 0.1));
    assertThat(result.model().ranks()).containsExactly(2, 2);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-5);
  }

  @ParameterizedTest
  @CsvSource({"0, 1e-5", "1e-4, 1e-3"})
  void aNarrowPeakOnNothingIsSignal(double noise, double allowed) {
    Shape shape = Shape.of(40, 40, 40);
    double[] values = new double[(int) shape.size()];
    Arrays.setAll(values, i -> peak(i / 1600, 12) * peak(i / 40 % 40, 20) * peak(i % 40, 25));
    Tensor truth = Tensor.wrap(values, shape.lengths());
    Tensor found = solver.decompose(planted.noise(truth, noise)).lowRank();
    assertThat(Planted.error(truth, found)).isLessThan(allowed);
  }

  private static double peak(int index, int centre) {
    return Math.exp(-Math.pow((index - centre) / 5.0, 2));
  }

  @Test
  void noTermIsLeftLivingOnTheGaps() {
    int[] ranks = {1, 8, 8, 2};
    Tensor truth = planted.tuckerModel(Shape.of(24, 17, 10, 35), ranks, 69.4).toTensor();
    Decomposition<Tucker> result = solver.decompose(planted.hide(planted.spikes(truth, 0), 0.34));
    assertThat(result.model().ranks()).isEqualTo(ranks);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
  }

  @ParameterizedTest
  @CsvSource({
    // seed, shape, ranks, condition, outlier share, least and greatest spike, missing share
    "2,    40x50x60,   1x50x50,   1,  0.1,  -1,   1,   0",
    "2083, 9x6x5x9x15, 9x1x4x9x1, 14, 0.09, 0.5,  1,   0.21",
    "3,    69x98x36,   8x3x5,     1,  0.4,  0.05, 0.1, 0"
  })
  void losesNeitherFibresNorTheOffset(
      long seed,
      String shape,
      String ranks,
      double condition,
      double share,
      double low,
      double high,
      double missing) {
    var source = new Planted(seed);
    Tensor truth =
        source.tuckerModel(Shape.of(numbers(shape)), numbers(ranks), condition).toTensor();
    Tensor data = source.hide(source.spikes(truth, share, low, high), missing);
    Decomposition<Tucker> result = solver.decompose(data);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
    assertThat(result.diagnostics().doubtful()).isFalse();
  }

  @Test
  void aMatrixOfManyEqualDirectionsIsFoundWhole() {
    Tensor truth = new PlantedCp(1).correlated(Shape.of(800, 800), 48, 0).toTensor();
    Decomposition<Tucker> result = solver.decompose(planted.spikes(truth, 0.05));
    assertThat(result.model().ranks()).containsExactly(48, 48);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
  }

  @Test
  void zerosAndOnesAreFittedByTheirMean() {
    double[] chances = planted.tucker(CUBE, 3, 3, 3).toArray();
    Arrays.setAll(chances, i -> Math.clamp(0.5 + 0.12 * chances[i], 0, 1));
    var random = new SplittableRandom(1);
    double[] draws = Arrays.stream(chances).map(p -> random.nextDouble() < p ? 1 : 0).toArray();
    Tensor found = solver.decompose(Tensor.wrap(draws, CUBE.lengths())).lowRank();
    assertThat(Planted.error(Tensor.wrap(chances, CUBE.lengths()), found)).isLessThan(0.2);
  }

  @Test
  void heavyTailsInManyModesDoNotUnsettleTheScales() {
    Tensor truth = new PlantedCp(3).correlated(Shape.of(8, 8, 8, 8, 8, 8), 3, 0).toTensor();
    Decomposition<Tucker> result = solver.decompose(new Planted(3).spikes(truth, 0.1));
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
  }

  @Test
  void twoPeaksKeepTheirTopsAmongNoiseAndSpikes() {
    double[] values = new double[40 * 40 * 40];
    Arrays.setAll(
        values,
        i ->
            peak(i / 1600, 12) * peak(i / 40 % 40, 20) * peak(i % 40, 25)
                + 0.5 * peak(i / 1600, 28) * peak(i / 40 % 40, 10) * peak(i % 40, 18));
    Tensor truth = Tensor.wrap(values, 40, 40, 40);
    Tensor found = solver.decompose(planted.spikes(planted.noise(truth, 1e-3), 0.05)).lowRank();
    assertThat(Planted.error(truth, found)).isLessThan(3e-3);
  }

  @Test
  void aFitDrawnOffByAMajorityOfOneSignIsDoubtful() {
    Tensor data = planted.spikes(planted.tucker(CUBE, 3, 3, 3), 0.65, 0.05, 0.1);
    assertThat(solver.decompose(data).diagnostics().doubtful()).isTrue();
  }

  @Test
  void structureThatTooFewEntriesHideIsNotPassedOffAsNoise() {
    Tensor truth = planted.tuckerModel(Shape.of(262, 109), new int[] {36, 36}, 8).toTensor();
    Tensor data = planted.hide(planted.spikes(truth, 0.13, -0.1, 0.1), 0.18);
    assertThat(solver.decompose(data).diagnostics().doubtful()).isTrue();
  }

  @Test
  void whatHasNoStructureIsDoubtful() {
    Tensor noise = planted.noise(Tensor.zeros(CUBE, Precision.DOUBLE), 1);
    Tensor swamped = planted.spikes(planted.tucker(CUBE, 10, 10, 10), 0.85);
    assertThat(solver.decompose(noise).diagnostics().doubtful()).isTrue();
    assertThat(solver.decompose(swamped).diagnostics().doubtful()).isTrue();
  }

  @Test
  void aMajorityOfSmallOutliersIsNotTakenForNoise() {
    Tensor data = planted.spikes(planted.tucker(CUBE, 3, 3, 3), 0.65, -0.05, 0.05);
    assertThat(solver.decompose(data).diagnostics().doubtful()).isTrue();
  }

  @Test
  void aSliceWithNoEntriesCannotBeFilledInAndSaysSo() {
    Tensor data = planted.tucker(CUBE, 3, 3, 3);
    Box slice = Box.whole(CUBE).with(1, 7, 8);
    data.write(slice, planted.hide(data.crop(slice), 1).toBuffer(Precision.DOUBLE));
    assertThat(solver.decompose(data).diagnostics().warnings())
        .anyMatch(w -> w.contains("too few"));
  }

  @ParameterizedTest
  @CsvSource({"2x3x3", "3x4x5", "6x6x6"})
  void givenRanksAreKeptWhetherTooLowRightOrTooHigh(String ranks) {
    Tensor truth = planted.tucker(CUBE, 3, 4, 5);
    Decomposition<Tucker> result =
        solver.withRanks(numbers(ranks)).decompose(planted.spikes(truth, 0.1));
    assertThat(result.model().ranks()).isEqualTo(numbers(ranks));
    assertThat(result.diagnostics().converged()).isTrue();
    assertThat(Planted.error(truth, result.lowRank()))
        .isLessThan(ranks.startsWith("2") ? 0.9 : 1e-5);
  }

  @Test
  void aLooseToleranceEndsANoisyFitEarly() {
    Tensor data = planted.noise(planted.tucker(CUBE, 3, 3, 3), 0.3);
    assertThat(solver.withTolerance(0.02).decompose(data).diagnostics().iterations())
        .isLessThan(solver.decompose(data).diagnostics().iterations());
  }

  @Test
  void impossibleRanksAreRefused() {
    Tensor data = planted.tucker(Shape.of(9, 10, 11), 2, 2, 2);
    assertThatThrownBy(() -> solver.withRanks(2, 2).decompose(data))
        .isInstanceOf(BadInputException.class);
    assertThatThrownBy(() -> solver.withRanks(2, 2, 12).decompose(data))
        .isInstanceOf(BadInputException.class);
  }
}
