package dev.thresh.linalg.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.kernel.F64;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Each handle has its own holder class, so that it is a constant and is linked only if used. */
final class CblasF64 implements Cblas {
  static final Cblas INSTANCE = new CblasF64();

  private static final MemoryLayout INT = JAVA_INT;
  private static final MemoryLayout REAL = F64.LAYOUT;

  private static final class Gemm {
    static final MethodHandle HANDLE =
        link(
            "gemm",
            FunctionDescriptor.ofVoid(
                INT, INT, INT, INT, INT, INT, REAL, ADDRESS, INT, ADDRESS, INT, REAL, ADDRESS,
                INT));
  }

  private static final class Syrk {
    static final MethodHandle HANDLE =
        link(
            "syrk",
            FunctionDescriptor.ofVoid(
                INT, INT, INT, INT, INT, REAL, ADDRESS, INT, REAL, ADDRESS, INT));
  }

  private static final class Gemv {
    static final MethodHandle HANDLE =
        link(
            "gemv",
            FunctionDescriptor.ofVoid(
                INT, INT, INT, INT, REAL, ADDRESS, INT, ADDRESS, INT, REAL, ADDRESS, INT));
  }

  private static final class Dot {
    static final MethodHandle HANDLE =
        link("dot", FunctionDescriptor.of(REAL, INT, ADDRESS, INT, ADDRESS, INT));
  }

  @Override
  public void gemm(double alpha, Matrix a, Matrix b, double beta, Matrix c) {
    try {
      Gemm.HANDLE.invokeExact(
          ROW_MAJOR,
          layout(a),
          layout(b),
          c.rows(),
          c.columns(),
          a.columns(),
          F64.real(alpha),
          start(a),
          a.stride(),
          start(b),
          b.stride(),
          F64.real(beta),
          start(c),
          c.stride());
    } catch (Throwable e) {
      throw NativeCall.failure(e);
    }
  }

  @Override
  public void syrk(double alpha, Matrix a, double beta, Matrix c) {
    try {
      Syrk.HANDLE.invokeExact(
          ROW_MAJOR,
          LOWER,
          layout(a),
          a.rows(),
          a.columns(),
          F64.real(alpha),
          start(a),
          a.stride(),
          F64.real(beta),
          start(c),
          c.stride());
    } catch (Throwable e) {
      throw NativeCall.failure(e);
    }
  }

  @Override
  public void gemv(Matrix a, Buffer x, Buffer y) {
    Matrix stored = a.isTransposed() ? a.transpose() : a;
    try {
      Gemv.HANDLE.invokeExact(
          ROW_MAJOR,
          layout(a),
          stored.rows(),
          stored.columns(),
          F64.real(1),
          start(a),
          a.stride(),
          whole(x),
          1,
          F64.real(0),
          whole(y),
          1);
    } catch (Throwable e) {
      throw NativeCall.failure(e);
    }
  }

  @Override
  public double dot(Buffer x, Buffer y, int count) {
    try {
      return F64.dot(Dot.HANDLE, count, whole(x), whole(y));
    } catch (Throwable e) {
      throw NativeCall.failure(e);
    }
  }

  private static MethodHandle link(String name, FunctionDescriptor signature) {
    MemorySegment function = OpenBlas.find("cblas_" + F64.BLAS_PREFIX + name);
    return Linker.nativeLinker().downcallHandle(function, signature, Linker.Option.critical(true));
  }

  private static int layout(Matrix matrix) {
    return matrix.isTransposed() ? TRANSPOSED : AS_STORED;
  }

  private static MemorySegment start(Matrix matrix) {
    boolean empty = matrix.rows() == 0 || matrix.columns() == 0;
    return whole(matrix.buffer()).asSlice(empty ? 0 : matrix.index(0, 0) * REAL.byteSize());
  }

  /** Fails on a buffer of the other precision, which BLAS would read past its end. */
  private static MemorySegment whole(Buffer buffer) {
    return MemorySegment.ofArray(F64.array(buffer));
  }
}
