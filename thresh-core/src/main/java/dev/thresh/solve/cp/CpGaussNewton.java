package dev.thresh.solve.cp;

import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Gauss-Newton equations of a CP fit, solved by conjugate gradients without touching the data.
 *
 * <p>The entries' weights are approximated by a product of one weight an index. Scaling each row of
 * the factors by the root of its weight then leaves the equations of an unweighted fit, whose
 * matrix is applied through Gram matrices alone.
 */
final class CpGaussNewton {
  /** The equations are approximate, so solving them further buys nothing. */
  private static final int MOST_ITERATIONS = 25;

  private static final double SQUARED_TOLERANCE = 1e-5;

  /** Bounds the step of a row that rests on almost no inliers, as a share of the mean weight. */
  private static final double LEAST_WEIGHT = 1e-3;

  /** An entry below this share of its row's support would be left behind by the row's step. */
  private static final double LAGGING = 0.5;

  /** Its step is lengthened by no more than the inverse of this. */
  private static final double LEAST_LAG = 0.02;

  private final CpFactors unscaling;
  private final CpFactors factors;
  private final @Nullable CpFactors free;
  private final List<Matrix> normals = new ArrayList<>();
  private final List<Matrix> inverses = new ArrayList<>();
  private final Matrix[][] couplings;

  CpGaussNewton(CpFit fit, double damping, boolean nonnegative) {
    CpFactors roots = rowRoots(fit);
    unscaling = unscaling(fit, roots);
    factors = fit.model().times(roots);
    free = nonnegative ? freeEntries(fit) : null;
    CpGrams grams = CpGrams.between(factors, factors);
    int order = factors.order();
    couplings = new Matrix[order][order];
    for (int k = 0; k < order; k++) {
      normals.add(grams.normal(k, damping));
      inverses.add(grams.inverseNormal(k, damping));
      for (int other = 0; other < k; other++) {
        couplings[k][other] = grams.without(k, other);
        couplings[other][k] = couplings[k][other];
      }
    }
  }

  CpFactors solve(CpFactors gradient) {
    CpFactors residual = restricted(gradient.times(unscaling));
    CpFactors direction = precondition(residual);
    CpFactors solution = residual.plus(-1, residual);
    double size = residual.dot(direction);
    double enough = SQUARED_TOLERANCE * size;
    for (int iteration = 0; iteration < MOST_ITERATIONS && size > enough; iteration++) {
      CpFactors image = apply(direction);
      double curvature = direction.dot(image);
      if (!(curvature > 0)) {
        break;
      }
      solution = solution.plus(size / curvature, direction);
      residual = residual.plus(-size / curvature, image);
      CpFactors preconditioned = precondition(residual);
      double next = residual.dot(preconditioned);
      direction = preconditioned.plus(next / size, direction);
      size = next;
    }
    return solution.times(unscaling);
  }

  private CpFactors apply(CpFactors step) {
    List<Matrix> overlaps = CpGrams.between(step, factors).modes();
    return restricted(
        CpFactors.of(
            step.order(),
            k -> {
              Matrix mixing = Matrix.zeros(Precision.DOUBLE, step.rank(), step.rank());
              for (int other = 0; other < step.order(); other++) {
                if (other != k) {
                  mixing.add(1, CpGrams.multiply(overlaps.get(other).copy(), couplings[k][other]));
                }
              }
              Matrix image = step.mode(k).times(normals.get(k));
              Blas.gemm(1, factors.mode(k), mixing, 1, image);
              return image;
            }));
  }

  /** The step of alternating least squares, in every mode at once. */
  private CpFactors precondition(CpFactors residual) {
    return restricted(CpFactors.of(residual.order(), k -> residual.mode(k).times(inverses.get(k))));
  }

  private CpFactors restricted(CpFactors step) {
    return free == null ? step : step.times(free);
  }

  /** 0 for the entries that are at their bound and pressed against it, and 1 for the others. */
  private static CpFactors freeEntries(CpFit fit) {
    CpFactors free = fit.model().copy();
    for (int k = 0; k < free.order(); k++) {
      double[] values = free.values(k);
      double[] gradient = fit.gradient().values(k);
      for (int at = 0; at < values.length; at++) {
        values[at] = values[at] > 0 || gradient[at] > 0 ? 1 : 0;
      }
    }
    return free;
  }

  /** The root of each row's weight, repeated along the row. */
  private static CpFactors rowRoots(CpFit fit) {
    int rank = fit.rank();
    double mean = Math.max(Double.MIN_NORMAL, mean(fit.componentSupport(), 0, rank));
    // Every mode's support holds the mean weight, which the product must hold only once.
    double share = Math.pow(mean, 1.0 / fit.model().order() - 1);
    CpFactors weights = fit.support().copy();
    for (int k = 0; k < weights.order(); k++) {
      double[] values = weights.values(k);
      for (int row = 0; row < values.length; row += rank) {
        double weight = share * Math.max(LEAST_WEIGHT * mean, mean(values, row, rank));
        Arrays.fill(values, row, row + rank, Math.sqrt(weight));
      }
    }
    return weights;
  }

  /** The inverse roots, and more for an entry that has far less support than its row. */
  private static CpFactors unscaling(CpFit fit, CpFactors roots) {
    int rank = fit.rank();
    CpFactors unscaling = roots.copy();
    for (int k = 0; k < roots.order(); k++) {
      double[] values = unscaling.values(k);
      double[] support = fit.support().values(k);
      for (int row = 0; row < values.length; row += rank) {
        double usual = LAGGING * mean(support, row, rank);
        for (int at = row; at < row + rank; at++) {
          double lag = support[at] < usual ? Math.max(LEAST_LAG, support[at] / usual) : 1;
          values[at] = 1 / (values[at] * Math.sqrt(lag));
        }
      }
    }
    return unscaling;
  }

  private static double mean(double[] values, int from, int count) {
    double sum = 0;
    for (int at = from; at < from + count; at++) {
      sum += values[at];
    }
    return sum / count;
  }
}
