package dev.thresh.linalg.blas;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.NativeCall.Work;

/**
 * Factorisations of complex matrices, each given and returned <em>stacked</em>: a real matrix with
 * the real part above the imaginary part. Otherwise as {@link Lapack}. For this library's solvers;
 * not stable API.
 */
public final class ComplexLapack {
  /** LAPACK's blocked routines want about this many workspace columns. */
  private static final int BLOCK = 64;

  private ComplexLapack() {}

  /** The eigendecomposition of a Hermitian matrix, of which only the lower triangle is read. */
  public static Lapack.Eigen eigen(Matrix hermitian) {
    int n = hermitian.columns();
    if (n == 0 || hermitian.rows() != 2 * n) {
      throw new IllegalArgumentException("a " + hermitian + " is no stacked square matrix");
    }
    double[] vectors = interleaved(hermitian);
    // Negating turns LAPACK's ascending order into a descending one.
    Buffer.wrap(vectors).scale(-1, vectors.length);
    double[] values = new double[n];
    int work = Math.toIntExact((2L + 2 * BLOCK + n) * n + (BLOCK + 1) * BLOCK);
    int reals = Math.toIntExact(1 + (5 + 2L * n) * n);
    int integers = 3 + 5 * n;
    Lapack.run(
        "zheevd",
        "V",
        "L",
        n,
        vectors,
        n,
        values,
        new Work(2L * work),
        work,
        new Work(reals),
        reals,
        new Work(integers),
        integers);
    Buffer.wrap(values).scale(-1, n);
    return new Lapack.Eigen(values, stacked(vectors, n, n, false));
  }

  /** Orthonormal columns that span those of a tall matrix, even if these are dependent. */
  public static Matrix orthonormal(Matrix tall) {
    int m = tall.rows() / 2;
    int n = tall.columns();
    double[] packed = interleaved(tall);
    double[] reflectors = new double[2 * n];
    int work = BLOCK * n;
    Lapack.run("zgeqrf", m, n, packed, m, reflectors, new Work(2L * work), work);
    Lapack.run("zungqr", m, n, n, packed, m, reflectors, new Work(2L * work), work);
    return stacked(packed, m, n, false);
  }

  /** The thin decomposition {@code left diag(values) right*} of a matrix that is not empty. */
  public static Lapack.Svd svd(Matrix matrix) {
    int m = matrix.rows() / 2;
    int n = matrix.columns();
    int k = Math.min(m, n);
    double[] values = new double[k];
    double[] left = new double[2 * m * k];
    double[] right = new double[2 * k * n];
    int work = Math.toIntExact((k + 3L + 2 * BLOCK) * k + Math.max(m, n));
    long reals = (5L * k + 7 + 2L * Math.max(m, n)) * k;
    Lapack.run(
        "zgesdd",
        "S",
        m,
        n,
        interleaved(matrix),
        m,
        values,
        left,
        m,
        right,
        k,
        new Work(2L * work),
        work,
        new Work(reals),
        new Work(8L * k));
    return new Lapack.Svd(stacked(left, m, k, false), values, stacked(right, n, k, true));
  }

  /** LAPACK's layout: by columns, with the two parts of each entry side by side. */
  private static double[] interleaved(Matrix stacked) {
    int rows = stacked.rows() / 2;
    int columns = stacked.columns();
    double[] parts = stacked.copy(Precision.DOUBLE).buffer().doubles();
    double[] entries = new double[parts.length];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        int at = 2 * (column * rows + row);
        entries[at] = parts[row * columns + column];
        entries[at + 1] = parts[(rows + row) * columns + column];
      }
    }
    return entries;
  }

  private static Matrix stacked(double[] entries, int rows, int columns, boolean fromAdjoint) {
    double[] parts = new double[entries.length];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        int at = 2 * (fromAdjoint ? row * columns + column : column * rows + row);
        parts[row * columns + column] = entries[at];
        parts[(rows + row) * columns + column] = fromAdjoint ? -entries[at + 1] : entries[at + 1];
      }
    }
    return Matrix.of(Buffer.wrap(parts), 2 * rows, columns);
  }
}
