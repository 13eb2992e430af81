package dev.thresh.solve.convex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.LaneBuffers;
import dev.thresh.memory.Pool;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Settings;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Shrinkage through panels, Gram matrices and subspace iteration, against a plain SVD. */
final class ShrinkageTest {
  private final Planted planted = new Planted(13);

  /** Shrinks fresh copies so many times with one norm, as iterations do, and returns the last. */
  private static Tensor shrink(
      Tensor data, int mode, double threshold, Precision precision, int times) {
    var problem =
        new ConvexProblem(
            data, 1, 1, 1, precision, Settings.defaults(), new Pool<>(LaneBuffers::new));
    var norm = new ModeNorm(problem, mode, 1);
    var step = new ShrinkStep(problem, List.of(norm), ShrinkStep.Blend.NONE);
    Tensor[] copy = new Tensor[1];
    for (int time = 0; time < times; time++) {
      copy[0] = Tensor.copyOf(data, ElementType.of(precision));
      step.run(copy, _ -> threshold, _ -> data);
    }
    return copy[0];
  }

  @Test
  void agreesInEveryModeOfAwkwardShapes() {
    int[][] shapes = {
      {37, 41, 43}, {3, 6007, 2}, {6007, 3, 2}, {2, 3, 6007}, {61, 211, 3}, {5, 1, 7, 3}, {11003, 4}
    };
    for (int[] lengths : shapes) {
      Tensor data = planted.noise(Tensor.zeros(Shape.of(lengths), Precision.DOUBLE), 1);
      for (int mode = 0; mode < lengths.length; mode++) {
        double[] values = Algebra.parallel().spectrum(data, mode).values();
        // One threshold for two thin products, and one for a square product.
        for (int kept : new int[] {values.length / 4, values.length - 1}) {
          double threshold = 0.99 * values[kept];
          Tensor expected = ConvexOracle.shrink(data, mode, threshold);

          assertThat(Planted.error(expected, shrink(data, mode, threshold, Precision.DOUBLE, 1)))
              .as("mode %d of %s", mode, data.shape())
              .isLessThan(1e-10);
        }
      }
    }
  }

  @Test
  void widensItsBlockUntilItHoldsTheRank() {
    Tensor data = planted.noise(planted.tucker(Shape.of(410, 420), 35, 35), 0.01);

    Tensor actual = shrink(data, 0, 1, Precision.DOUBLE, 1);

    assertThat(Planted.error(ConvexOracle.shrink(data, 0, 1), actual)).isLessThan(1e-6);
  }

  @Test
  void resolvesThresholdsBelowTheFloorOfSinglePrecisionGramMatrices() {
    Tensor data = planted.noise(planted.tucker(Shape.of(30, 400), 1, 1), 1e-4);
    double threshold = 5e-5 * Algebra.parallel().norm(data);

    Tensor actual = shrink(data, 0, threshold, Precision.SINGLE, 2);

    assertThat(Planted.error(ConvexOracle.shrink(data, 0, threshold), actual)).isLessThan(1e-6);
  }

  @Test
  void solvesLargeLowRankMatricesBySubspaceIteration() {
    Tensor truth = planted.tucker(Shape.of(430, 410), 6, 6);
    Tensor data = planted.spikes(truth, 0.1);

    Decomposition<Tucker> result = Snn.defaults().withEta(0.05).decompose(data);

    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
    assertThat(result.model().ranks()).containsExactly(6, 6);
    assertThat(ConvexOracle.parameter(result, "objective"))
        .isCloseTo(ConvexOracle.objective(data, truth, 0.05, 1), withinPercentage(1e-3));
  }
}
