package dev.thresh.solve.convex;

import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Spectrum;
import org.jspecify.annotations.Nullable;

/**
 * Singular value shrinkage from the left vectors alone: {@code U diag(1 - threshold / values) U'}
 * times a matrix lowers each of its singular values by the threshold, stopping at 0. It applies to
 * any of the matrix's columns, so the right vectors are never formed. Immutable.
 */
final class Shrinkage {
  private final int rank;
  private final Matrix left;

  /** Null where the rank is so high that one square product costs less than two thin ones. */
  private final @Nullable Matrix right;

  /** From a spectrum that has at least every value above the threshold. */
  Shrinkage(Spectrum spectrum, double threshold, Precision precision) {
    rank = spectrum.countAbove(threshold);
    double[] kept = new double[rank];
    for (int i = 0; i < rank; i++) {
      kept[i] = 1 - threshold / spectrum.values()[i];
    }
    // A column of zeros stands in for rank 0.
    Matrix vectors =
        rank > 0
            ? spectrum.vectors().columns(0, rank)
            : Matrix.zeros(Precision.DOUBLE, spectrum.vectors().rows(), 1);
    Matrix scaled = rank > 0 ? vectors.copy().scaleColumns(kept) : vectors;
    boolean thin = 2 * rank < vectors.rows();
    left = (thin ? scaled : scaled.times(vectors.transpose())).copy(precision);
    right = thin ? vectors.copy(precision).transpose() : null;
  }

  /** How many singular values survive. */
  int rank() {
    return rank;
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
