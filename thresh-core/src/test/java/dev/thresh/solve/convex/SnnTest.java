package dev.thresh.solve.convex;

import static dev.thresh.solve.convex.ConvexOracle.objective;
import static dev.thresh.solve.convex.ConvexOracle.parameter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.BadInputException;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Solver;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

final class SnnTest {
  private static final double ETA = 0.07;

  private final Planted planted = new Planted(7);
  private final Tensor truth = planted.tucker(Shape.of(14, 16, 18), 2, 3, 2);
  private final Tensor noisy = planted.noise(planted.spikes(truth, 0.1), 0.05);

  @Test
  void reachesTheMinimumAndProvesIt() {
    Tensor data = planted.hide(noisy, 0.1);
    double[] weights = {0.5, 0.2, 0.3};

    Decomposition<Tucker> result = Snn.defaults().withEta(ETA).withWeights(weights).decompose(data);

    double reached = objective(data, result.lowRank(), ETA, weights);
    assertThat(parameter(result, "objective")).isCloseTo(reached, withinPercentage(1e-5));
    assertThat(parameter(result, "duality_gap")).isLessThan(1e-4);
    assertThat(objective(data, truth, ETA, weights)).isGreaterThan(reached);
    assertThat(result.diagnostics().iterations()).isLessThan(300);
  }

  /** A penalty that went on adapting drove many such problems round in circles. */
  @Test
  void convergesOnSmallNoisyProblems() {
    for (int length = 3; length < 15; length++) {
      Tensor data = planted.noise(planted.tucker(Shape.of(length, 9, 5), 2, 2, 2), 0.1);

      var result = Snn.defaults().decompose(planted.hide(planted.spikes(data, 0.1), 0.2));

      assertThat(result.diagnostics().converged()).isTrue();
      assertThat(parameter(result, "duality_gap")).isLessThan(1e-4);
    }
  }

  @Test
  void neverUnderstatesTheGap() {
    Snn snn = Snn.defaults().withEta(ETA);
    double least = parameter(snn.decompose(noisy), "objective");
    for (int iterations : new int[] {1, 3, 6, 12, 24}) {
      Decomposition<Tucker> early = snn.withMaxIterations(iterations).decompose(noisy);

      double excess = 1 - least / parameter(early, "objective");

      assertThat(parameter(early, "duality_gap")).isGreaterThanOrEqualTo(excess);
    }
  }

  @Test
  void withOneWeightIsPursuitOnThatUnfolding() {
    Tensor unfolding = Tensor.copyOf(Algebra.parallel().unfold(noisy, 1));

    Tensor low = Snn.defaults().withEta(ETA).withWeights(0, 1, 0).decompose(noisy).lowRank();

    Tensor expected = Snn.defaults().withEta(ETA).decompose(unfolding).lowRank();
    assertThat(Planted.error(expected, Tensor.copyOf(Algebra.parallel().unfold(low, 1))))
        .isLessThan(1e-6);
  }

  @Test
  void leavesExactlyTheNoiseThatItIsAllowed() {
    double bound = 0.05 * Math.sqrt((double) noisy.shape().size());

    Decomposition<Tucker> result = Snn.defaults().withNoiseBound(bound).decompose(noisy);

    double[] noise = noisy.toArray();
    double[] low = result.lowRank().toArray();
    double[] sparse = result.sparse().toArray();
    Arrays.setAll(noise, i -> noise[i] - low[i] - sparse[i]);
    assertThat(Algebra.parallel().norm(Tensor.wrap(noise, noise.length)))
        .isCloseTo(bound, withinPercentage(0.01));
    assertThat(parameter(result, "duality_gap")).isLessThan(1e-4);
    assertThat(result.diagnostics().noiseLevel()).isCloseTo(0.05, withinPercentage(0.01));
  }

  @Test
  void withoutOutliersIsSingularValueShrinkage() {
    Tensor data = planted.noise(planted.tucker(Shape.of(20, 30), 3, 3), 0.1);
    Tensor expected = ConvexOracle.shrink(data, 0, 1);
    double bound = Planted.error(data, expected) * Algebra.parallel().norm(data);

    Tensor low = Snn.defaults().withEta(10).withNoiseBound(bound).decompose(data).lowRank();

    assertThat(Planted.error(expected, low)).isLessThan(1e-5);
  }

  @Test
  void refusesBoundsThatLeaveNothingToFit() {
    assertThatThrownBy(() -> Snn.defaults().withNoiseBound(1e4).decompose(noisy))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("all the data noise");
  }

  @Test
  void allocatesOrderPlusOneCopies() {
    var entries = new AtomicLong();
    Allocator counting =
        (shape, type) -> {
          entries.addAndGet(shape.size());
          return Tensor.zeros(shape, type);
        };

    Snn.defaults().withEta(ETA).withAllocator(counting).decompose(noisy);

    assertThat(entries.get()).isEqualTo(4 * noisy.shape().size());
  }

  @Test
  void doubtsResultsThatExplainNothing() {
    Tensor noise = planted.noise(Tensor.zeros(truth.shape(), ElementType.FLOAT64), 1);
    Snn snn = Snn.defaults().withTolerance(1e-3);

    assertThat(snn.decompose(noise).diagnostics().doubtful()).isTrue();
    assertThat(snn.withEta(10).decompose(noisy).diagnostics().doubtful()).isTrue();
    assertThat(snn.withEta(1e-4).decompose(noisy).diagnostics().doubtful()).isTrue();
    assertThat(snn.decompose(noisy).diagnostics().doubtful()).isFalse();
  }

  @Test
  void convexMethodsResolveSmallVariationAboutLargeOffsets() {
    Tensor clean = planted.tucker(Shape.of(24, 26, 28), 2, 2, 2);
    double[] shifted =
        Arrays.stream(planted.spikes(clean, 0.05).toArray()).map(x -> x + 1000).toArray();
    Tensor data = Tensor.copyOf(Tensor.wrap(shifted, 24, 26, 28), ElementType.FLOAT32);
    for (Solver<Tucker, ?> solver : List.of(Snn.defaults(), Rstd.defaults())) {
      Decomposition<Tucker> result = solver.decompose(data);

      double[] low = Arrays.stream(result.lowRank().toArray()).map(x -> x - 1000).toArray();
      assertThat(Planted.error(clean, Tensor.wrap(low, 24, 26, 28))).isLessThan(0.01);
      assertThat(result.model().ranks()).containsExactly(3, 3, 3);
    }
  }

  @Test
  void convexMethodsReachPeaksFarAboveTheTypicalEntry() {
    int n = 30;
    double[] values = new double[n * n * n];
    Arrays.setAll(values, i -> bell(i % n) * bell(i / n % n) * bell(i / n / n));
    Tensor bump = Tensor.wrap(values, n, n, n);
    Tensor data = planted.spikes(bump, 0.01);
    for (Solver<Tucker, ?> solver : List.of(Snn.defaults(), Rstd.defaults())) {
      Decomposition<Tucker> result = solver.decompose(data);

      assertThat(Planted.error(bump, result.lowRank())).isLessThan(0.02);
      assertThat(result.diagnostics().iterations()).isLessThan(250);
    }
  }

  private static double bell(int index) {
    return Math.exp(-Math.pow((index - 14.5) / 4, 2));
  }

  @Test
  void isNotHeldUpByRoundingWhereNoiseMeetsTheThreshold() {
    var damage = new Planted(4);
    Tensor truth = damage.tucker(Shape.of(25, 21, 24), 4, 4, 4);
    for (double noise : new double[] {1e-3, 2e-3, 4e-3, 8e-3}) {
      Tensor data = Tensor.copyOf(damage.noise(truth, noise), ElementType.FLOAT32);

      Decomposition<Tucker> result = Snn.defaults().withMaxIterations(200).decompose(data);

      assertThat(result.diagnostics().converged()).as("noise of %s", noise).isTrue();
    }
  }

  @Test
  void doubtsAnswersThatHaveLostTheirPeaks() {
    Tensor truth = new PlantedCp(1).correlated(Shape.of(8, 8, 8, 8, 8), 3, 0).toTensor();
    Tensor data = Tensor.copyOf(new Planted(1).spikes(truth, 0.1), ElementType.FLOAT32);

    Decomposition<Tucker> result = Snn.defaults().decompose(data);

    assertThat(Planted.error(truth, result.lowRank())).isGreaterThan(0.2);
    assertThat(result.diagnostics().doubtful()).isTrue();
    assertThat(result.diagnostics().warnings()).anyMatch(warning -> warning.contains("peaks"));
  }
}
