package dev.thresh.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Progress;
import dev.thresh.model.StopReason;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What every solver must do. A subclass names the solver and the problems that it is made for. */
abstract class SolverContract {
  /** The relative error allowed where recovery is exact, a few times the loosest tolerance. */
  private static final double EXACT = 2e-5;

  abstract Solver<?, ?> solver();

  /** A low-rank tensor with three modes of about this length, which the solver can represent. */
  Tensor truth(int length) {
    return new Planted(1).tucker(Shape.of(length - 2, length, length + 3), 2, 3, 2);
  }

  /** Adds the outliers that the solver is made for, of up to so many times the largest entry. */
  Tensor corrupt(Tensor truth, double size) {
    return new Planted(2).spikes(truth, 0.05, -size, size);
  }

  /** Makes entries missing in a way that the solver accepts. */
  Tensor hide(Tensor data) {
    return new Planted(3).hide(data, 0.2);
  }

  /** Whether it separates outliers at all. */
  boolean isRobust() {
    return true;
  }

  /** Whether it treats all modes alike. */
  boolean ignoresModeOrder() {
    return true;
  }

  /** Whether it takes tensors of this shape; it must refuse the others. */
  boolean accepts(Shape shape) {
    return true;
  }

  private Tensor truth() {
    return truth(24);
  }

  private Tensor data() {
    return corrupt(truth(), 1);
  }

  private static Tensor scaled(Tensor tensor, double factor) {
    return Tensor.copyOf(tensor.scaled(factor), ElementType.FLOAT64);
  }

  private static Tensor filled(Shape shape, double value) {
    double[] values = new double[(int) shape.size()];
    Arrays.fill(values, value);
    return Tensor.wrap(values, shape.lengths());
  }

  @Test
  void recoversBothParts() {
    Decomposition<?> result = solver().decompose(data());

    assertThat(Planted.error(truth(), result.lowRank())).isLessThan(EXACT);
    assertThat(Planted.error(truth(), result.model().toTensor())).isLessThan(EXACT);
    assertThat(result.diagnostics().converged()).isTrue();
    assertThat(result.diagnostics().doubtful()).isFalse();
    double[] data = data().toArray();
    double[] truth = truth().toArray();
    double[] sparse = result.sparse().toArray();
    for (int i = 0; i < data.length; i++) {
      assertThat(sparse[i]).isCloseTo(data[i] - truth[i], within(data[i] == truth[i] ? 0 : 1e-3));
    }
  }

  @Test
  void doesNotDependOnTheUnits() {
    Tensor expected = solver().decompose(data()).lowRank();
    for (double unit : new double[] {1e-150, 255, 1e150}) {
      Decomposition<?> result = solver().decompose(scaled(data(), unit));

      assertThat(Planted.error(expected, scaled(result.lowRank(), 1 / unit))).isLessThan(1e-6);
      Tensor model = scaled(result.model().toTensor(), 1 / unit);
      assertThat(Planted.error(expected, model)).isLessThan(EXACT);
    }
  }

  @Test
  void doesNotDependOnTheOrderOfModes() {
    assumeTrue(ignoresModeOrder());
    Tensor expected = solver().decompose(data()).lowRank().permute(2, 0, 1);

    Tensor actual = solver().decompose(data().permute(2, 0, 1)).lowRank();

    assertThat(Planted.error(expected, actual)).isLessThan(EXACT);
  }

  @Test
  void fillsMissingEntriesAndNeverCallsThemOutliers() {
    Tensor data = hide(data());

    Decomposition<?> result = solver().decompose(data);

    assertThat(Planted.error(truth(), result.lowRank())).isLessThan(EXACT);
    double[] values = data.toArray();
    double[] sparse = result.sparse().toArray();
    for (int i = 0; i < values.length; i++) {
      assertThat(Double.isNaN(values[i]) ? sparse[i] : 0).isZero();
    }
  }

  @Test
  void treatsMaskedEntriesAsMissing() {
    Tensor data = hide(data());
    double[] values = data.toArray();
    double[] observed = new double[values.length];
    Arrays.setAll(observed, i -> Double.isNaN(values[i]) ? 0 : 1);
    Arrays.setAll(values, i -> Double.isNaN(values[i]) ? 77 : values[i]);
    int[] lengths = data.shape().lengths();

    var masked = Tensor.wrap(values, lengths).masked(Tensor.wrap(observed, lengths));

    assertThat(solver().decompose(masked).lowRank().toArray())
        .isEqualTo(solver().decompose(data).lowRank().toArray());
  }

  @Test
  void isNotMovedByHugeOrInfiniteOutliers() {
    assumeTrue(isRobust());
    Tensor data = corrupt(truth(), 1e9);
    data.set(Double.NEGATIVE_INFINITY, 3, 3, 3);

    Decomposition<?> result = solver().decompose(data);

    assertThat(Planted.error(truth(), result.lowRank())).isLessThan(EXACT);
    assertThat(result.sparse().get(3, 3, 3)).isEqualTo(Double.NEGATIVE_INFINITY);
  }

  @Test
  void worksInSinglePrecision() {
    Decomposition<?> result = solver().decompose(Tensor.copyOf(data(), ElementType.FLOAT32));

    assertThat(result.lowRank().type()).isEqualTo(ElementType.FLOAT32);
    assertThat(result.diagnostics().converged()).isTrue();
    assertThat(Planted.error(truth(), result.lowRank())).isLessThan(1e-3);
  }

  @Test
  void returnsZerosAndConstantsAsTheyAre() {
    for (double value : new double[] {0, -3}) {
      Tensor data = filled(Shape.of(9, 9, 9), value);

      Decomposition<?> result = solver().decompose(data);

      assertThat(result.lowRank().toArray()).containsExactly(data.toArray(), within(1e-4));
      assertThat(result.sparse().toArray()).containsOnly(0);
      assertThat(result.diagnostics().converged()).isTrue();
    }
  }

  @Test
  void takesTinyAndDegenerateShapesOrRefusesThem() {
    int[][] shapes = {
      {1, 1},
      {1, 7},
      {7, 1},
      {2, 2},
      {1, 1, 1},
      {2, 2, 2},
      {12, 1, 9},
      {1, 12, 9},
      {12, 9, 1},
      {2, 40, 3},
      {1, 1, 6},
      {3, 2, 1, 4},
      {3, 3, 3, 3, 3, 3}
    };
    for (int[] lengths : shapes) {
      Shape shape = Shape.of(lengths);
      Tensor data = filled(shape, 2);
      if (!accepts(shape)) {
        assertThatThrownBy(() -> solver().decompose(data)).isInstanceOf(BadInputException.class);
        continue;
      }

      Decomposition<?> result = solver().decompose(data);

      assertThat(result.model().shape()).isEqualTo(shape);
      assertThat(result.model().ranks()).as("ranks of %s", shape).containsOnly(1);
      assertThat(result.lowRank().toArray())
          .as("low-rank part of %s", shape)
          .containsExactly(data.toArray(), within(1e-3));
    }
  }

  @Test
  void refusesWhatHasNoLowRankPart() {
    Tensor list = filled(Shape.of(9), 1);
    Tensor missing = filled(Shape.of(4, 4, 4), Double.NaN);

    assertThatThrownBy(() -> solver().decompose(list)).isInstanceOf(BadInputException.class);
    assertThatThrownBy(() -> solver().decompose(missing)).isInstanceOf(BadInputException.class);
  }

  @Test
  void givesTheSameBitsOnAnyNumberOfThreads() {
    // Large enough to be cut into several blocks and lanes.
    Tensor data = hide(corrupt(truth(60), 1));
    Solver<?, ?> brief = solver().withMaxIterations(4).withPrecision(Precision.SINGLE);

    Decomposition<?> one = brief.withThreads(1).decompose(data);
    Decomposition<?> three = brief.withThreads(3).decompose(data);

    assertThat(Arrays.mismatch(three.lowRank().toArray(), one.lowRank().toArray())).isNegative();
    assertThat(Arrays.mismatch(three.sparse().toArray(), one.sparse().toArray())).isNegative();
    double[] model = one.model().toTensor().toArray();
    assertThat(Arrays.mismatch(three.model().toTensor().toArray(), model)).isNegative();
  }

  @Test
  void servesTwoCallersAtOnce() {
    Solver<?, ?> shared = solver();

    var other = CompletableFuture.supplyAsync(() -> shared.decompose(data()).lowRank().toArray());
    double[] own = shared.decompose(data()).lowRank().toArray();

    assertThat(other.join()).isEqualTo(own);
  }

  @Test
  void leavesItsInputUntouched() {
    Tensor data = hide(data());
    double[] before = data.toArray();

    Decomposition<?> result = solver().decompose(data);
    result.writeTo(filled(data.shape(), 0), filled(data.shape(), 0));

    assertThat(data.toArray()).isEqualTo(before);
  }

  @Test
  void stopsAtOnceWhenInterrupted() {
    List<Progress> seen = new ArrayList<>();
    Solver<?, ?> interrupting =
        solver()
            .withListener(progress -> {
              seen.add(progress);
              Thread.currentThread().interrupt();
            });
    Tensor data = hide(data());
    try {
      assertThatThrownBy(() -> interrupting.decompose(data))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(seen).hasSize(1);
  }

  @Test
  void reportsEachIterationAndAnEarlyEnd() {
    List<Progress> seen = new ArrayList<>();

    var diagnostics =
        solver().withMaxIterations(2).withListener(seen::add).decompose(hide(data())).diagnostics();

    assertThat(seen).extracting(Progress::iteration).containsExactly(1, 2);
    assertThat(diagnostics.history()).isEqualTo(seen);
    assertThat(diagnostics.stopReason()).isEqualTo(StopReason.ITERATION_LIMIT);
    assertThat(diagnostics.warnings()).isNotEmpty();
  }
}
