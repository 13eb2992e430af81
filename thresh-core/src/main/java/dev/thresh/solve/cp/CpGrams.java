package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;
import java.util.List;

/**
 * Each mode's inner products between the columns of two sets of factors. Their entry-wise products
 * are the inner products of Khatri-Rao products, which are therefore never formed.
 */
record CpGrams(List<Matrix> modes) {
  /** Lets a singular Gram matrix be inverted; a little above its rounding error. */
  private static final double RIDGE = 1e-13;

  static CpGrams between(CpFactors left, CpFactors right) {
    return new CpGrams(
        CpFactors.of(left.order(), k -> left.mode(k).transpose().times(right.mode(k))).modes());
  }

  /** The entry-wise product over all modes but the listed ones. */
  Matrix without(int... skipped) {
    long mask = 0;
    for (int k : skipped) {
      mask |= 1L << k;
    }
    Matrix product = modes.getFirst().copy();
    product.buffer().fill(1, product.buffer().length());
    for (int k = 0; k < modes.size(); k++) {
      if ((mask >> k & 1) == 0) {
        multiply(product, modes.get(k));
      }
    }
    return product;
  }

  /** The inner products between whole components. */
  Matrix components() {
    return without();
  }

  /** The inner product of the two tensors. */
  double innerProduct() {
    double sum = 0;
    for (double value : components().buffer().doubles()) {
      sum += value;
    }
    return sum;
  }

  /** The matrix of one mode's normal equations, with its diagonal raised by a share of itself. */
  Matrix normal(int k, double damping) {
    Matrix normal = without(k);
    for (int j = 0; j < normal.rows(); j++) {
      double diagonal = normal.get(j, j);
      normal.set(j, j, diagonal > Double.MIN_NORMAL ? diagonal * (1 + damping + RIDGE) : 1);
    }
    return normal;
  }

  Matrix inverseNormal(int k, double damping) {
    Matrix normal = normal(k, damping);
    return Lapack.solvePositive(normal, Matrix.identity(normal.rows()));
  }

  /** Multiplies one whole matrix by another, entry by entry and in place; returns it. */
  static Matrix multiply(Matrix target, Matrix other) {
    double[] values = target.buffer().doubles();
    double[] factors = other.buffer().doubles();
    for (int i = 0; i < values.length; i++) {
      values[i] *= factors[i];
    }
    return target;
  }
}
