package dev.thresh.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Outlier;
import dev.thresh.model.Projection;
import dev.thresh.model.Scores;
import dev.thresh.model.Tucker;
import dev.thresh.noise.Noise;
import dev.thresh.solve.Solver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** What the noise model means for results: deviations, scores, doubts and projections. */
class MeasuredDataTest {
  private static final int DAYS = 50;
  private static final int STATIONS = 20;
  private static final int HOURS = 24;

  private final SplittableRandom random = new SplittableRandom(1);
  private final Planted planted = new Planted(1);

  /** Stations differ by a factor of 300, and the first hours are nearly empty. */
  private static double mean(int day, int station, int hour) {
    return (day % 7 < 5 ? 1 : 0.6)
        * Math.pow(1.35, station)
        * (0.2 + 3 * Math.pow(Math.sin(hour * Math.PI / HOURS), 4));
  }

  private Tensor counts(int days) {
    Tensor counts = Tensor.zeros(Shape.of(days, STATIONS, HOURS), Precision.DOUBLE);
    for (int at = 0; at < days * STATIONS * HOURS; at++) {
      int[] index = {at / HOURS / STATIONS, at / HOURS % STATIONS, at % HOURS};
      int count = 0;
      for (double time = random.nextExponential();
          time < mean(index[0], index[1], index[2]);
          time += random.nextExponential()) {
        count++;
      }
      counts.set(count, index);
    }
    return counts;
  }

  @Test
  void theNoiseOfCountsIsTheRootOfTheirMean() {
    Noise noise = RobustTucker.defaults().decompose(counts(DAYS)).model().calibration().noise();
    for (int station : new int[] {6, 12, 19}) {
      double level = mean(1, station, 12);
      assertThat(noise.deviation(level, 1, station, 12))
          .isCloseTo(Math.sqrt(level), withinPercentage(station < 19 ? 15 : 50));
    }
  }

  @Test
  void rareEventsAreNotTakenForRoundingErrors() {
    Shape shape = Shape.of(90, 90, 90);
    double[] rates = planted.tucker(shape, 2, 2, 2).toArray();
    Arrays.setAll(rates, i -> Math.clamp(0.12 + 0.03 * rates[i], 0, 1));
    double[] events =
        Arrays.stream(rates).map(rate -> random.nextDouble() < rate ? 1 : 0).toArray();
    Tensor found =
        RobustTucker.defaults().decompose(Tensor.wrap(events, shape.lengths())).lowRank();
    // The best constant is 24% off.
    assertThat(Planted.error(Tensor.wrap(rates, shape.lengths()), found)).isLessThan(0.15);
  }

  @Test
  void aQuietStationsSurgeLeadsAndABusyStationDoesNot() {
    Tensor data = counts(DAYS);
    data.set(80, 9, 2, 12);
    Scores scores = RobustTucker.defaults().decompose(data).scores();
    Outlier first = scores.largestOutliers().getFirst();
    assertThat(first.index()).containsExactly(9, 2, 12);
    assertThat(first.observed()).isEqualTo(80);
    assertThat(first.expected()).isCloseTo(mean(9, 2, 12), withinPercentage(15));
    assertThat(first.deviation())
        .isCloseTo((80 - mean(9, 2, 12)) / Math.sqrt(mean(9, 2, 12)), withinPercentage(30));
    assertThat(scores.largestOutliers()).hasSizeLessThan(20);
    assertThat(scores.score(1, STATIONS - 1)).isCloseTo(1, within(0.3));
  }

  @Test
  void aSpikeAtAnExtremeEntryGetsNoDirectionOfItsOwn() {
    for (int seed = 0; seed < 4; seed++) {
      var draws = new SplittableRandom(seed);
      List<Matrix> factors = new ArrayList<>();
      for (int length : new int[] {40, 50, 60}) {
        factors.add(Matrix.gaussian(length, 3, draws));
        double[] entries = factors.getLast().buffer().doubles();
        Arrays.setAll(entries, i -> Math.exp(1.5 * entries[i]));
      }
      double[] values = new Cp(new double[] {1, 1, 1}, factors).toTensor().toArray();
      Arrays.setAll(
          values,
          i -> values[i] + 0.5 * draws.nextGaussian() + (draws.nextDouble() < 0.03 ? 25 : 0));
      assertThat(RobustTucker.defaults().decompose(Tensor.wrap(values, 40, 50, 60)).model().ranks())
          .containsExactly(3, 3, 3);
    }
  }

  @Test
  void onlyTheLargestThousandOutliersAreListedInOrder() {
    Tensor truth = planted.tucker(Shape.of(60, 60, 60), 2, 2, 2);
    Decomposition<Tucker> result =
        RobustTucker.defaults().decompose(planted.spikes(planted.noise(truth, 0.01), 0.1));
    List<Outlier> outliers = result.scores().largestOutliers();
    assertThat(outliers)
        .hasSize(1000)
        .isSortedAccordingTo(Comparator.comparingDouble(each -> -Math.abs(each.deviation())));
    double largest = Arrays.stream(result.sparse().toArray()).map(Math::abs).max().orElseThrow();
    assertThat(Math.abs(outliers.getLast().observed() - outliers.getLast().expected()))
        .isGreaterThan(0.8 * largest);
  }

  @Test
  void theHeldOutErrorIsThatOfNewEntries() {
    Tensor data = planted.noise(planted.tucker(Shape.of(40, 45, 50), 3, 3, 3), 0.1);
    assertThat(RobustTucker.defaults().decompose(data).diagnostics().heldOutError())
        .isCloseTo(0.0675, withinPercentage(8));
  }

  @Test
  void projectedCountsAreJudgedByTheirOwnNoiseAndLevel() {
    Tucker model = RobustTucker.defaults().decompose(counts(DAYS)).model();
    Tensor week = counts(7);
    Box dead = Box.whole(week.shape()).with(0, 3, 4);
    week.write(dead, Buffer.zeros(Precision.DOUBLE, dead.count()));
    Projection projection = model.project(week, 0);
    for (int day = 0; day < 7; day++) {
      assertThat(projection.samples().get(day).anomaly())
          .isBetween(day == 3 ? 3 : 0.6, day == 3 ? 99 : 1.3);
    }
    assertThat(projection.diagnostics().outlierFraction()).isLessThan(0.003);
    assertThat(projection.lowRank().get(0, 0, 12)).isCloseTo(mean(0, 0, 12), withinPercentage(15));
  }

  @Test
  void aNoisyBandOfANewSampleIsNoOutlier() {
    double[] values = planted.tucker(Shape.of(60, 30, 20), 3, 3, 3).toArray();
    Arrays.setAll(values, i -> values[i] + (i % 20 < 5 ? 1 : 0.02) * random.nextGaussian());
    Tensor data = Tensor.wrap(values, 60, 30, 20);
    Tucker model = RobustTucker.defaults().decompose(data.slices(0, 50)).model();
    data.set(data.get(55, 3, 9) + 0.5, 55, 3, 9);
    Projection projection = model.project(data.slices(50, 60), 0);
    assertThat(projection.decomposition().scores().largestOutliers())
        .extracting(Outlier::index)
        .containsExactly(List.of(5, 3, 9));
  }

  @Test
  void groupsThatShareNoSliceAreDoubtedAndSoIsWhatIsProjected() {
    Tensor truth = planted.tucker(Shape.of(80, 60), 2, 2);
    double[] values = planted.noise(truth, 0.1).toArray();
    Arrays.setAll(values, i -> (i / 60 < 40) == (i % 60 < 30) ? values[i] : Double.NaN);
    Decomposition<Tucker> result = RobustTucker.defaults().decompose(Tensor.wrap(values, 80, 60));
    assertThat(result.diagnostics().doubts())
        .extracting(Doubt::kind)
        .contains(Doubt.Kind.UNSUPPORTED_FILL);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(3);
    assertThat(result.model().project(truth, 0).diagnostics().doubts())
        .extracting(Doubt::kind)
        .contains(Doubt.Kind.DOUBTFUL_MODEL);
  }

  @Test
  void oneSlightlyNoisyRowOfAnExactTableIsNoDoubt() {
    double[] values = planted.tucker(Shape.of(300, 60), 3, 3).toArray();
    Arrays.setAll(values, i -> values[i] + (i < 60 ? 1e-4 * random.nextGaussian() : 0));

    assertThat(
            RobustTucker.defaults().decompose(Tensor.wrap(values, 300, 60)).diagnostics().doubts())
        .isEmpty();
  }

  @Test
  void aTableOfSkewedNoiseComesToRest() {
    double[] values = new double[500 * 12];
    Arrays.setAll(values, _ -> random.nextExponential());

    Diagnostics found =
        RobustTucker.defaults().decompose(Tensor.wrap(values, 500, 12)).diagnostics();

    assertThat(found.iterations()).isLessThan(100);
    assertThat(found.doubts()).extracting(Doubt::kind).containsExactly(Doubt.Kind.NO_STRUCTURE);
  }

  @Test
  void iterationsThatRunOutInARestartLeaveTheFitUnfinished() {
    Tensor data = planted.hide(planted.tucker(Shape.of(20, 20, 20), 3, 3, 3), 0.5);
    RobustTucker solver = RobustTucker.defaults();
    int needed = solver.decompose(data).diagnostics().iterations();

    assertThat(solver.withMaxIterations(needed - 1).decompose(data).diagnostics().converged())
        .isFalse();
  }

  @Test
  void aMaskThatLeavesOnlyAConstantIsDoubted() {
    double[] values = new double[30 * 30];
    Arrays.setAll(values, i -> i % 7 < 3 ? Double.NaN : 5);
    assertThat(
            RobustTucker.defaults().decompose(Tensor.wrap(values, 30, 30)).diagnostics().doubts())
        .extracting(Doubt::kind)
        .contains(Doubt.Kind.NO_STRUCTURE);
  }

  @Test
  void aStepThatPromisesTooMuchIsNotTakenUntried() {
    var drawn = new Planted(689);
    Tensor truth = drawn.tuckerModel(Shape.of(20, 20, 20), new int[] {2, 2, 2}, 10).toTensor();
    Tensor fitted =
        RobustTucker.defaults().withThreads(1).decompose(drawn.hide(truth, 0.98)).lowRank();
    assertThat(Planted.error(truth, fitted)).isLessThan(3);
  }

  @Test
  void tooFewEntriesGiveBoundedValuesAndADoubt() {
    Tensor truth = planted.tucker(Shape.of(20, 20, 20), 2, 2, 2);
    Tensor data = planted.hide(truth, 0.98);
    for (Solver<?, ?> solver : List.of(RobustTucker.defaults(), RobustCp.defaults())) {
      Decomposition<?> result = solver.decompose(data);
      assertThat(result.diagnostics().doubtful()).isTrue();
      assertThat(Planted.error(truth, result.lowRank())).isLessThan(3);
    }
  }
}
