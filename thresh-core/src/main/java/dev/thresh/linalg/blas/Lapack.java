package dev.thresh.linalg.blas;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.NativeCall.Work;
import org.jspecify.annotations.Nullable;

/**
 * Dense factorisations, always in double precision and on the calling thread. Arguments may have
 * either precision, must be finite and are not changed. Thread-safe.
 */
public final class Lapack {
  /** LAPACK's blocked routines want about this many workspace columns. */
  private static final int BLOCK = 64;

  /** With so many rows to a column, moving a matrix costs more than factorising it. */
  private static final int VERY_TALL = 30;

  /** The least share of a column's square that must lie outside the span of those before it. */
  private static final double INDEPENDENT = 1e-6;

  private Lapack() {}

  /** Eigenvalues in descending order, and their eigenvectors as columns. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Eigen(double[] values, Matrix vectors) {}

  /** {@code q r}, with orthonormal columns in {@code q} and {@code r} upper triangular. */
  public record Qr(Matrix q, Matrix r) {}

  /** {@code left diag(values) right'}, thin, with the values in descending order. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Svd(Matrix left, double[] values, Matrix right) {}

  /** The eigendecomposition of a symmetric matrix, of which only the lower triangle is read. */
  public static Eigen eigen(Matrix symmetric) {
    int n = symmetric.rows();
    require(n == symmetric.columns(), "square", symmetric);
    // Negating turns LAPACK's ascending order into a descending one.
    Buffer vectors = byColumns(symmetric);
    vectors.scale(-1, n * n);
    double[] values = new double[n];
    int work = Math.toIntExact(1 + (6 + BLOCK + 2L * n) * n);
    int integers = 3 + 5 * n;
    run(
        "dsyevd",
        "V",
        "L",
        n,
        vectors.doubles(),
        n,
        values,
        new Work(work),
        work,
        new Work(integers),
        integers);
    Buffer.wrap(values).scale(-1, n);
    return new Eigen(values, fromColumns(vectors, n, n));
  }

  /** The thin QR factorisation. {@code q} is orthonormal even if the columns are dependent. */
  public static Qr qr(Matrix tall) {
    Qr rough = tall.rows() >= VERY_TALL * Math.max(BLOCK, tall.columns()) ? byCholesky(tall) : null;
    Qr exact = rough == null ? null : byCholesky(rough.q);
    return rough == null || exact == null
        ? byReflections(tall)
        : new Qr(exact.q, exact.r.times(rough.r));
  }

  /** Two products and no transposition, but it squares the condition number. Null if too large. */
  private static @Nullable Qr byCholesky(Matrix tall) {
    int n = tall.columns();
    Matrix wide = tall.precision() == Precision.DOUBLE ? tall : tall.copy(Precision.DOUBLE);
    Matrix gram = wide.transpose().gram();
    Matrix r = gram.copy();
    boolean sound = NativeCall.lapack("dpotrf", "L", n, r.buffer().doubles(), n) == 0;
    for (int row = 0; row < n; row++) {
      sound &= Math.pow(r.get(row, row), 2) > INDEPENDENT * gram.get(row, row);
      for (int column = 0; column < row; column++) {
        r.set(row, column, 0);
      }
    }
    if (!sound) {
      return null;
    }
    Matrix inverse = r.copy();
    run("dtrtri", "L", "N", n, inverse.buffer().doubles(), n);
    return new Qr(wide.times(inverse), r);
  }

  private static Qr byReflections(Matrix tall) {
    int m = tall.rows();
    int n = tall.columns();
    require(m >= n, "tall", tall);
    Buffer packed = byColumns(tall);
    double[] reflectors = new double[n];
    int work = BLOCK * n;
    run("dgeqrf", m, n, packed.doubles(), m, reflectors, new Work(work), work);
    Matrix r = Matrix.zeros(Precision.DOUBLE, n, n);
    for (int column = 0; column < n; column++) {
      for (int row = 0; row <= column; row++) {
        r.set(row, column, packed.get(column * m + row));
      }
    }
    run("dorgqr", m, n, n, packed.doubles(), m, reflectors, new Work(work), work);
    return new Qr(fromColumns(packed, m, n), r);
  }

  /** The thin singular value decomposition. */
  public static Svd svd(Matrix matrix) {
    int m = matrix.rows();
    int n = matrix.columns();
    int k = Math.min(m, n);
    require(true, "filled", matrix);
    double[] values = new double[k];
    double[] left = new double[m * k];
    double[] right = new double[k * n];
    int work = Math.toIntExact((4L * k + 7 + 2 * BLOCK) * k + Math.max(m, n));
    double[] columns = byColumns(matrix).doubles();
    run(
        "dgesdd",
        "S",
        m,
        n,
        columns,
        m,
        values,
        left,
        m,
        right,
        k,
        new Work(work),
        work,
        new Work(8L * k));
    return new Svd(
        fromColumns(Buffer.wrap(left), m, k), values, Matrix.of(Buffer.wrap(right), n, k));
  }

  /**
   * Solves {@code a x = b} for a symmetric positive definite {@code a}, of which only the lower
   * triangle is read.
   *
   * @throws ArithmeticException if {@code a} is not positive definite
   */
  public static Matrix solvePositive(Matrix a, Matrix b) {
    int n = a.rows();
    require(n == a.columns() && n == b.rows(), "square and as tall as the " + b, a);
    Buffer x = byColumns(b);
    run("dposv", "L", n, b.columns(), byColumns(a).doubles(), n, x.doubles(), n);
    return fromColumns(x, n, b.columns());
  }

  private static Buffer byColumns(Matrix matrix) {
    return matrix.transpose().copy(Precision.DOUBLE).buffer();
  }

  private static Matrix fromColumns(Buffer buffer, int height, int width) {
    return Matrix.of(buffer, width, height).transpose().copy();
  }

  private static void require(boolean holds, String kind, Matrix matrix) {
    if (!holds || matrix.rows() == 0 || matrix.columns() == 0) {
      throw new IllegalArgumentException("a " + matrix + " is empty or not " + kind);
    }
  }

  static void run(String routine, Object... arguments) {
    int info = NativeCall.lapack(routine, arguments);
    if (info != 0) {
      throw new ArithmeticException("LAPACK's " + routine + " failed with code " + info);
    }
  }
}
