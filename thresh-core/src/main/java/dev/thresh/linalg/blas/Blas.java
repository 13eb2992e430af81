package dev.thresh.linalg.blas;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/**
 * Matrix products on OpenBLAS, on the calling thread. Arrays are passed without a copy, which holds
 * off the garbage collector: keep each call to the size of a tile or a factor. Thread-safe.
 */
public final class Blas {
  private static final LongAdder OPERATIONS = new LongAdder();

  private Blas() {}

  /** The floating-point operations of all matrix products so far in this JVM, for benchmarks. */
  public static long operations() {
    return OPERATIONS.sum();
  }

  /**
   * Loads OpenBLAS and links its calls now rather than at first use. That takes tens of
   * milliseconds, which another thread can spend while the input is read.
   */
  public static void load() {
    Matrix one = Matrix.identity(1);
    one.times(one).norm();
    gemv(one, one.buffer(), Buffer.zeros(Precision.DOUBLE, 1));
    syrk(1, Matrix.identity(1), 0, one);
    Lapack.qr(one);
  }

  /** Sets {@code c = alpha a b + beta c}; with {@code beta} 0, what {@code c} held is ignored. */
  public static void gemm(double alpha, Matrix a, Matrix b, double beta, Matrix c) {
    if (a.columns() != b.rows() || a.rows() != c.rows() || b.columns() != c.columns()) {
      throw new IllegalArgumentException("a " + a + " times a " + b + " is not a " + c);
    }
    if (c.isTransposed()) {
      gemm(alpha, b.transpose(), a.transpose(), beta, c.transpose());
    } else if (c.rows() > 0 && c.columns() > 0) {
      OPERATIONS.add(2L * c.rows() * c.columns() * a.columns());
      calls(c.buffer()).gemm(alpha, a, b, beta, c);
    }
  }

  /**
   * Sets the lower triangle of {@code c} to that of {@code alpha a a' + beta c}, at half the cost
   * of {@link #gemm}. {@link Lapack#eigen} reads no more than that triangle.
   */
  public static void syrk(double alpha, Matrix a, double beta, Matrix c) {
    if (a.rows() != c.rows() || c.rows() != c.columns() || c.isTransposed()) {
      throw new IllegalArgumentException("the Gram matrix of a " + a + " is not a " + c);
    }
    if (c.rows() > 0) {
      OPERATIONS.add((long) c.rows() * c.rows() * a.columns());
      calls(c.buffer()).syrk(alpha, a, beta, c);
    }
  }

  /** Sets {@code y = a x}, for vectors at the start of their buffers. */
  public static void gemv(Matrix a, Buffer x, Buffer y) {
    Objects.checkFromIndexSize(0, a.columns(), x.length());
    Objects.checkFromIndexSize(0, a.rows(), y.length());
    calls(y).gemv(a, x, y);
  }

  /** The inner product of the first {@code count} numbers of two buffers. */
  public static double dot(Buffer x, Buffer y, int count) {
    Objects.checkFromIndexSize(0, count, Math.min(x.length(), y.length()));
    return calls(x).dot(x, y, count);
  }

  private static Cblas calls(Buffer buffer) {
    return buffer.precision() == Precision.SINGLE ? CblasF32.INSTANCE : CblasF64.INSTANCE;
  }
}
