package dev.thresh.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectorTest {
  private static final Shape SHAPE = Shape.of(20, 24, 28);
  private static final int SAMPLE = 24 * 28;

  private final Planted planted = new Planted(1);
  private final Tucker model = planted.tuckerModel(SHAPE, new int[] {4, 3, 5}, 3);
  private final Tensor unseen = unseen(model, 0, 9).toTensor();

  /** Other samples of the same population, as large as the model's own. */
  private static Tucker unseen(Tucker model, int mode, int count) {
    List<Matrix> factors = new ArrayList<>();
    for (int k = 0; k < model.shape().order(); k++) {
      factors.add(model.factor(k));
    }
    Matrix fresh = Matrix.gaussian(count, model.ranks()[mode], new SplittableRandom(count));
    fresh.buffer().scale(1 / Math.sqrt(model.shape().length(mode)), fresh.buffer().length());
    factors.set(mode, fresh);
    return new Tucker(model.core(), factors);
  }

  @Property(tries = 20, seed = "1")
  void recoversCoefficientsAndOutliersAlongAnyMode(
      @ForAll @IntRange(max = 2) int mode, @ForAll @IntRange(min = 1, max = 150) int count) {
    Tucker truth = unseen(model, mode, count);
    Tensor data = planted.hide(planted.spikes(truth.toTensor(), 0.25), 0.3);

    Projection projection = model.project(data, mode);

    assertThat(projection.coefficients().add(-1, truth.factor(mode)).norm()).isLessThan(1e-9);
    double[] given = data.toArray();
    double[] clean = truth.toTensor().toArray();
    double[] spikes = new double[given.length];
    Arrays.setAll(spikes, i -> Double.isNaN(given[i]) ? 0 : given[i] - clean[i]);
    assertThat(projection.sparse().toArray()).containsExactly(spikes, within(1e-4));
    assertThat(projection.diagnostics().warnings()).isEmpty();
    assertThat(projection.diagnostics().iterations()).isBetween(1, 50);
  }

  @Test
  void cpCoefficientsKeepTheMeaningOfItsCorrelatedComponents() {
    var random = new SplittableRandom(9);
    double[] weights = {50, 3, 0.2};
    Matrix rows = Matrix.gaussian(15, 3, random);
    rows.columns(1, 2).add(3, rows.columns(0, 1));
    Matrix depth = Matrix.gaussian(17, 3, random);
    Matrix fresh = Matrix.gaussian(7, 3, random);
    var cp = new Cp(weights, List.of(rows, Matrix.gaussian(10, 3, random), depth));
    Tensor clean = new Cp(weights, List.of(rows, fresh, depth)).toTensor();

    Projection projection = cp.project(planted.hide(planted.spikes(clean, 0.2), 0.2), 1);

    assertThat(projection.coefficients().add(-1, fresh).norm()).isLessThan(1e-7);
    assertThat(projection.decomposition().model()).isInstanceOf(Cp.class);
  }

  @ParameterizedTest
  @CsvSource({"0.55, -1, 1, 0", "0.3, -1e12, 1e12, 0", "0.35, 0.5, 1, 0", "0.2, -1, 1, 0.85"})
  void isExactUnderHeavyDamage(double share, double low, double high, double missing) {
    Tensor data = planted.hide(planted.spikes(unseen, share, low, high), missing);
    assertThat(Planted.error(unseen, model.project(data, 0).lowRank())).isLessThan(1e-9);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 3, Double.POSITIVE_INFINITY})
  void seesThroughBlockOfOneValue(double value) {
    double[] covered = unseen.toArray();
    Arrays.fill(covered, 0, SAMPLE / 3, value);
    Projection projection = model.project(Tensor.wrap(covered, unseen.shape().lengths()), 0);
    assertThat(Planted.error(unseen, projection.lowRank())).isLessThan(1e-9);
    assertThat(projection.samples().getFirst().outliers()).isEqualTo(SAMPLE / 3);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-40, 1e6})
  void unitsOfTheSamplesDoNotMatter(double factor) {
    Tensor data = planted.hide(planted.spikes(unseen, 0.2), 0.5);
    Tensor low = model.project(data.scaled(factor), 0).lowRank();
    assertThat(Planted.error(unseen, Tensor.copyOf(low.scaled(1 / factor), low.type())))
        .isLessThan(1e-9);
  }

  @Test
  void entriesThatAreAlwaysZeroDoNotPassForTheInliers() {
    Matrix basis = Matrix.zeros(Precision.DOUBLE, 2000, 3);
    Matrix.gaussian(300, 3, new SplittableRandom(2)).copyTo(basis.rows(0, 300));
    Matrix truth = Matrix.gaussian(1, 3, new SplittableRandom(3));
    Matrix sample = truth.times(basis.transpose());
    sample.rows(0, 1).columns(0, 300).add(0.01, Matrix.gaussian(1, 300, new SplittableRandom(4)));

    Projection projection = Projector.of(basis).project(Tensor.copyOf(sample));

    assertThat(projection.coefficients().add(-1, truth).norm()).isLessThan(0.005);
    assertThat(projection.samples().getFirst().noiseLevel()).isCloseTo(0.01, within(0.003));
  }

  @Test
  void noiseIsMeasuredAndLeftOutOfTheSparsePart() {
    Projection projection = model.project(planted.spikes(planted.noise(unseen, 0.05), 0.1), 0);
    assertThat(projection.diagnostics().noiseLevel()).isCloseTo(0.05, within(0.01));
    assertThat(projection.diagnostics().outlierFraction()).isBetween(0.08, 0.11);
    assertThat(Planted.error(unseen, projection.lowRank())).isLessThan(0.01);
  }

  @Test
  void noiseIsNotAmplifiedWhereGapsHideMostOfSomeDirection() {
    Matrix powers = Matrix.zeros(Precision.DOUBLE, 200, 6);
    for (int i = 0; i < 200 * 6; i++) {
      powers.set(i / 6, i % 6, Math.pow(Math.floorDiv(i, 6) / 100.0 - 1, i % 6));
    }
    Matrix days = Matrix.gaussian(50, 6, new SplittableRandom(5));
    var curves = new Tucker(Tensor.copyOf(Matrix.identity(6)), List.of(days, powers));
    Tensor truth = curves.toTensor();
    double[] mornings = planted.noise(truth, 0.05).toArray();
    Arrays.setAll(mornings, i -> i % 200 < 80 ? mornings[i] : Double.NaN);

    Tensor guess = curves.project(Tensor.wrap(mornings, 50, 200), 0).lowRank();

    // Least squares on the mornings alone misses by some tens of times the data.
    assertThat(Planted.error(truth, guess)).isLessThan(0.8);
  }

  @Test
  void foreignSampleScoresHighestEvenAlone() {
    double[] values = planted.spikes(unseen, 0.05).toArray();
    Matrix foreign = Matrix.gaussian(1, SAMPLE, new SplittableRandom(6));
    System.arraycopy(foreign.buffer().doubles(), 0, values, 4 * SAMPLE, SAMPLE);

    List<SampleFit> fits = model.project(Tensor.wrap(values, 9, 24, 28), 0).samples();
    Projection alone = model.project(Tensor.wrap(foreign.buffer().doubles(), 24, 28), 0);

    assertThat(fits).filteredOn(fit -> fit.anomaly() > 0.5).containsExactly(fits.get(4));
    assertThat(alone.samples().getFirst().anomaly()).isCloseTo(fits.get(4).anomaly(), within(1e-9));
    assertThat(alone.diagnostics().doubtful()).isTrue();
  }

  @Test
  void samplesPastTheBreakdownPointAreDoubted() {
    Model fitted = RobustTucker.defaults().decompose(model.toTensor()).model();
    double[] values = unseen.toArray();
    double size = 2 * Math.sqrt(Arrays.stream(values).map(x -> x * x).average().orElseThrow());
    var random = new SplittableRandom(1);
    Arrays.setAll(
        values, i -> values[i] + (random.nextDouble() < 0.8 ? random.nextDouble(-size, size) : 0));
    Projection projection = fitted.project(Tensor.wrap(values, 9, 24, 28), 0);
    assertThat(Planted.error(unseen, projection.lowRank())).isGreaterThan(0.01);
    assertThat(projection.diagnostics().doubtful()).isTrue();
  }

  @Test
  void emptySampleIsDoubtedAndSpoilsNoOther() {
    double[] values = unseen.toArray();
    Arrays.fill(values, 0, SAMPLE, Double.NaN);
    Projection projection = model.project(Tensor.wrap(values, 9, 24, 28), 0);
    assertThat(projection.samples().getFirst().determined()).isFalse();
    assertThat(projection.diagnostics().doubtful()).isTrue();
    assertThat(projection.lowRank().slices(0, 1).toArray()).containsOnly(0);
    assertThat(Planted.error(unseen.slices(1, 9), projection.lowRank().slices(1, 9)))
        .isLessThan(1e-9);
  }

  @Test
  void modelOfZerosLeavesEverythingToTheSparsePart() {
    var zeros =
        new Tucker(
            Tensor.wrap(new double[1], 1, 1),
            List.of(model.factor(0).columns(0, 1), model.factor(1).columns(0, 1)));
    double[] spike = new double[24];
    spike[3] = 7;
    Projection projection = zeros.project(Tensor.wrap(spike, 1, 24), 0);
    assertThat(projection.sparse().toArray()).containsExactly(spike);
  }

  @Test
  void threadsDoNotChangeTheResult() {
    Tensor data = planted.spikes(planted.noise(unseen(model, 0, 300).toTensor(), 0.1), 0.2);
    Projector projector = Projector.of(model, 0);
    assertThat(projector.withThreads(1).project(data).lowRank().toArray())
        .containsExactly(projector.withThreads(3).project(data).lowRank().toArray());
  }

  @Test
  void fewIterationsInSinglePrecisionComeClose() {
    Matrix basis = Matrix.gaussian(3000, 8, new SplittableRandom(7));
    Matrix truth = Matrix.gaussian(20, 8, new SplittableRandom(8));
    Tensor clean = Tensor.copyOf(truth.times(basis.transpose()));
    Tensor data = planted.spikes(planted.noise(clean, 0.2), 0.3);
    Projector quick =
        Projector.of(basis)
            .withPrecision(Precision.SINGLE)
            .withNoiseLevel(0.2)
            .withMaxIterations(5);

    Matrix found = quick.coefficients(Matrix.of(data.toBuffer(Precision.SINGLE), 20, 3000));

    assertThat(found.add(-1, truth).norm() / truth.norm()).isLessThan(0.02);
  }

  @Test
  void refusesOtherShapesAndModes() {
    assertThatThrownBy(() -> model.project(unseen, 1))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("9x24x28")
        .hasMessageContaining("20x24x28");
    assertThatThrownBy(() -> model.project(unseen, 3)).hasMessageContaining("0 to 2");
    assertThatThrownBy(() -> model.project(planted.hide(unseen, 1), 0))
        .hasMessageContaining("every entry is missing");
  }

  @Test
  void boxOfModelIsThatBoxOfItsTensor() {
    Box box = Box.whole(SHAPE).with(0, 3, 11).with(2, 27, 28);
    Tensor part = Tensor.zeros(box.shape(), Precision.DOUBLE);
    model.writeTo(box, part, Precision.DOUBLE, Workers.all());
    assertThat(Planted.error(model.toTensor().crop(box), part)).isLessThan(1e-14);
  }
}
