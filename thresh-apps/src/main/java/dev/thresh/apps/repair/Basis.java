package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;

/**
 * An orthonormal basis of a stretch of an axis, in single precision.
 *
 * @param vectors the vectors as columns
 * @param inverse the vectors as rows, since OpenBLAS is slow with two transposed factors
 * @param squares the squares of the entries of that
 * @param pooling column k estimates coefficient k's variance from the squares of those like it
 */
record Basis(Matrix vectors, Matrix inverse, Matrix squares, Matrix pooling) {
  /** Pooling vectors whose energies differ by more would leak a noisy band into its neighbours. */
  private static final double ALIKE = 4;

  private static final int LEARNED_RADIUS = 2;

  /** The discrete cosine basis. */
  static Basis cosines(int length) {
    return of(cosineVectors(length), new double[length], 1);
  }

  static Matrix cosineVectors(int length) {
    Matrix cosines = Matrix.zeros(Precision.DOUBLE, length, length);
    for (int i = 0; i < length; i++) {
      for (int k = 0; k < length; k++) {
        double norm = Math.sqrt((k == 0 ? 1.0 : 2.0) / length);
        cosines.set(i, k, norm * Math.cos(Math.PI * k * (i + 0.5) / length));
      }
    }
    return cosines;
  }

  /** The basis of independent samples, which all share their variances. */
  static Basis samples(int length) {
    return of(Matrix.identity(length), new double[length], length);
  }

  /** A learned basis, whose vectors are pooled only with neighbours of about the same energy. */
  static Basis learned(Lapack.Eigen eigen) {
    return of(eigen.vectors(), eigen.values(), LEARNED_RADIUS);
  }

  /** Pools each vector with those within a radius that have about its energy. */
  static Basis of(Matrix vectors, double[] energies, int radius) {
    int length = energies.length;
    Matrix inverse = vectors.transpose().copy(Precision.SINGLE);
    Matrix squares = Matrix.zeros(Precision.SINGLE, length, length);
    Matrix pooling = Matrix.zeros(Precision.SINGLE, length, length);
    for (int k = 0; k < length; k++) {
      int from = Math.max(0, k - radius);
      int to = Math.min(length - 1, k + radius);
      while (from < k && energies[from] > ALIKE * energies[k]) {
        from++;
      }
      while (to > k && energies[k] > ALIKE * energies[to]) {
        to--;
      }
      for (int i = 0; i < length; i++) {
        squares.set(k, i, inverse.get(k, i) * inverse.get(k, i));
        pooling.set(i, k, i >= from && i <= to ? 1.0 / (to - from + 1) : 0);
      }
    }
    return new Basis(vectors.copy(Precision.SINGLE), inverse, squares, pooling);
  }
}
