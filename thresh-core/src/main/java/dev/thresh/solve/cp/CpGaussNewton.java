package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Gauss-Newton equations of an unweighted CP fit, solved by conjugate gradients through Gram
 * matrices alone. A step's column is the change of a unit column times the component's weight.
 */
final class CpGaussNewton {
  /** The equations are approximate, so solving them further buys nothing. */
  private static final int MOST_ITERATIONS = 25;

  private static final double SQUARED_TOLERANCE = 1e-6;

  private final CpFactors units;

  /** 1 for the entries that are in the equations, and 0 for those at a bound. */
  private final @Nullable CpFactors free;

  private final List<Matrix> normals;
  private final List<Matrix> inverses;
  private final Matrix[][] couplings;

  /** With a damping for each component. */
  CpGaussNewton(CpFactors units, double[] damping) {
    this.units = units;
    free = null;
    normals = new ArrayList<>();
    inverses = new ArrayList<>();
    CpGrams grams = CpGrams.between(units, units);
    int order = units.order();
    couplings = new Matrix[order][order];
    Matrix identity = Matrix.identity(units.rank());
    for (int k = 0; k < order; k++) {
      normals.add(grams.normal(k, 0).add(1, identity.copy().scaleColumns(damping)));
      inverses.add(Lapack.solvePositive(normals.getLast(), identity));
      for (int other = 0; other < k; other++) {
        couplings[k][other] = grams.without(k, other);
        couplings[other][k] = couplings[k][other];
      }
    }
  }

  private CpGaussNewton(CpGaussNewton same, CpFactors free) {
    units = same.units;
    normals = same.normals;
    inverses = same.inverses;
    couplings = same.couplings;
    this.free = free;
  }

  /**
   * The equations without the entries that are 0 in some columns, which just follow their slope.
   */
  CpGaussNewton binding(CpFactors columns) {
    CpFactors flags = columns.copy();
    for (int k = 0; k < flags.order(); k++) {
      double[] values = flags.values(k);
      Arrays.setAll(values, at -> Math.signum(values[at]));
    }
    return new CpGaussNewton(this, restricted(flags));
  }

  CpFactors solve(CpFactors gradient) {
    CpFactors residual = restricted(gradient);
    CpFactors direction = precondition(residual);
    CpFactors solution = gradient.plus(-1, residual);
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
    return solution;
  }

  private CpFactors apply(CpFactors step) {
    List<Matrix> overlaps = CpGrams.between(step, units).modes();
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
              Blas.gemm(1, units.mode(k), mixing, 1, image);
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
}
