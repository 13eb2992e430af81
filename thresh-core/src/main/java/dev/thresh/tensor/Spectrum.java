package dev.thresh.tensor;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;

/**
 * The singular values of a matrix, in descending order, and its left singular vectors as columns.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Spectrum(double[] values, Matrix vectors) {
  /** Clear of what a Gram matrix resolves, and of the rounding in single-precision data. */
  private static final double RANK_FLOOR = 1e-6;

  /** The spectrum of any matrix that has this Gram matrix, of which the lower triangle is read. */
  public static Spectrum ofGram(Matrix gram) {
    Lapack.Eigen eigen = Lapack.eigen(gram);
    double[] values = new double[gram.rows()];
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.sqrt(Math.max(0, eigen.values()[i]));
    }
    return new Spectrum(values, eigen.vectors());
  }

  /** How many values exceed a threshold. */
  public int countAbove(double threshold) {
    int count = 0;
    while (count < values.length && values[count] > threshold) {
      count++;
    }
    return count;
  }

  /** How many values exceed 1e-6 of the largest. */
  public int rank() {
    return countAbove(RANK_FLOOR * values[0]);
  }
}
