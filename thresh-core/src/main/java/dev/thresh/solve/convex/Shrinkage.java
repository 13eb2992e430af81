package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.tensor.Spectrum;
import org.jspecify.annotations.Nullable;

/**
 * Singular value shrinkage from the left vectors alone: {@code U diag(1 - threshold / values) U'}
 * times a matrix lowers each of its singular values by the threshold, stopping at 0. It applies to
 * any of the matrix's columns, so the right vectors are never formed. Immutable.
 */
final class Shrinkage {
  private final Matrix left;

  /** Null where the rank is so high that one square product costs less than two thin ones. */
  private final @Nullable Matrix right;

  /** Takes the vectors of the values above the threshold, and their {@link #shares}. */
  Shrinkage(Matrix vectors, double[] shares, Precision precision) {
    Matrix scaled = vectors.copy().scaleColumns(shares);
    boolean thin = 2 * shares.length < vectors.rows();
    left = (thin ? scaled : scaled.times(vectors.transpose())).copy(precision);
    right = thin ? vectors.copy(precision).transpose() : null;
  }

  /** What is left of each value above the threshold, the whole list so many times over. */
  static double[] shares(Spectrum spectrum, double threshold, int times) {
    int rank = spectrum.countAbove(threshold);
    double[] shares = new double[times * rank];
    for (int i = 0; i < shares.length; i++) {
      shares[i] = 1 - threshold / spectrum.values()[i % rank];
    }
    return shares;
  }

  /** Shrinks columns into {@code out}, with a work buffer at least as large as they are. */
  void apply(Matrix columns, Matrix out, Buffer work) {
    Matrix coordinates = columns;
    if (right != null) {
      coordinates = Matrix.of(work, right.rows(), columns.columns());
      Blas.gemm(1, right, columns, 0, coordinates);
    }
    Blas.gemm(1, left, coordinates, 0, out);
  }
}
