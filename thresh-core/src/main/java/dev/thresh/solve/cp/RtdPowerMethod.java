package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Finds the leading components of a thresholded residual by the tensor power method, {@code v <-
 * T(I, v, v) / |T(I, v, v)|}. All the random restarts advance together, as columns of one gemm.
 */
final class RtdPowerMethod {
  /** Orthogonal components can all be found at once, and one that is missed costs a stage. */
  private static final int SYMMETRIC_RESTARTS = 24;

  /** Convergence is quadratic once it begins, so what has not begun by now is noise. */
  private static final int MOST_ITERATIONS = 12;

  private static final int FEWEST_ITERATIONS = 4;

  /** A restart has settled when successive components have this cosine. */
  private static final double SETTLED = 0.95;

  /** The search ends when this share of the restarts has settled. */
  private static final double QUORUM = 0.6;

  /** Below this cosine a restart is still wandering. */
  private static final double WANDERING = 0.5;

  /** Two restarts with a cosine above this have found the same component. */
  private static final double SAME = 0.2;

  /** The noise edge is a mean, so a component must clear it by a little. */
  private static final double EDGE_MARGIN = 1.05;

  private final RtdProblem problem;
  private final RandomGenerator random;

  /**
   * Distinct components, strongest first, with their weights in the thresholded residual.
   *
   * @param edge noise alone gives weights up to this
   */
  record Found(CpFactors components, double edge) {}

  RtdPowerMethod(RtdProblem problem, long seed) {
    this.problem = problem;
    random = new SplittableRandom(seed);
  }

  /** Searches the data, deflated by a model. */
  Found search(CpFactors model, RtdThreshold threshold) {
    int fewest = SYMMETRIC_RESTARTS;
    int restarts = Math.max(fewest, model.rank());
    Shape shape = problem.shape();
    CpFactors probes =
        allowed(
            CpFactors.of(shape.order(), k -> Matrix.gaussian(shape.length(k), restarts, random)));
    for (int iteration = 1; ; iteration++) {
      RtdProblem.Images images = problem.probe(model, threshold, probes);
      CpFactors next = allowed(images.contractions());
      Matrix cosines = CpGrams.between(probes, next).components();
      boolean settled = iteration >= FEWEST_ITERATIONS && settledShare(cosines) >= QUORUM;
      if (settled || iteration == MOST_ITERATIONS || !problem.run().hasIterationsLeft()) {
        double[] eigenvalues = probes.columnDots(0, images.contractions());
        CpFactors components = probes.withWeights(eigenvalues);
        double edge = EDGE_MARGIN * problem.noiseEdge() * images.level();
        return new Found(distinct(components, cosines), edge);
      }
      probes = next;
    }
  }

  /** Signs are left free even for a nonnegative model, since clipped probes die out. */
  private CpFactors allowed(CpFactors probes) {
    return RtdForm.constrain(probes).directions();
  }

  private static double settledShare(Matrix cosines) {
    int settled = 0;
    for (int j = 0; j < cosines.rows(); j++) {
      settled += Math.abs(cosines.get(j, j)) > SETTLED ? 1 : 0;
    }
    return (double) settled / cosines.rows();
  }

  /** Deflation among the restarts: each one taken removes those that lie along it. */
  private static CpFactors distinct(CpFactors components, Matrix steadiness) {
    double[] weights = components.weights();
    CpFactors units = components.directions();
    Matrix cosines = CpGrams.between(units, units).components();
    Integer[] order = new Integer[weights.length];
    Arrays.setAll(order, j -> j);
    Arrays.sort(order, (i, j) -> Double.compare(weights[j], weights[i]));
    List<Integer> taken = new ArrayList<>();
    for (int j : order) {
      boolean wanted =
          weights[j] > 0 && (taken.isEmpty() || Math.abs(steadiness.get(j, j)) > WANDERING);
      for (int earlier : taken) {
        wanted &= Math.abs(cosines.get(j, earlier)) < SAME;
      }
      if (wanted) {
        taken.add(j);
      }
    }
    return components.select(taken);
  }
}
