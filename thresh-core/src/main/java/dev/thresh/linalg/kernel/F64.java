package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * The words that kernels are written in. The build copies each {@code SomethingF64} to {@code
 * SomethingF32}, replacing this class with {@link F32}, so a kernel names no floating-point type
 * for its arrays and scalars and uses {@code var}.
 *
 * <p>Selections are made with bit masks. The JIT vectorises neither those nor comparisons, but
 * masks do not suffer when the choice is unpredictable.
 */
public final class F64 {
  public static final ValueLayout LAYOUT = ValueLayout.JAVA_DOUBLE;
  public static final String BLAS_PREFIX = "d";

  /** The least positive number. */
  public static final double LEAST = Double.MIN_VALUE;

  /** The empty mask; subtracting masks from it counts them. */
  public static final long NONE = 0;

  private F64() {}

  public static double[] array(Buffer buffer) {
    return buffer.doubles();
  }

  public static double real(double value) {
    return value;
  }

  /** All ones if {@code |value| < bound} and zero otherwise, for NaN too. */
  public static long below(double value, double bound) {
    long magnitude = Double.doubleToRawLongBits(value) & Long.MAX_VALUE;
    return (magnitude - Double.doubleToRawLongBits(bound)) >> (Long.SIZE - 1);
  }

  /** All ones unless the value is NaN. */
  public static long known(double value) {
    long magnitude = Double.doubleToRawLongBits(value) & Long.MAX_VALUE;
    return (magnitude - 0x7ff0_0000_0000_0001L) >> (Long.SIZE - 1);
  }

  /** The value where the mask is all ones, and 0 where it is zero. */
  public static double keep(double value, long mask) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & mask);
  }

  /** The value where the mask is all ones, and the largest finite number where it is zero. */
  public static double orHuge(double value, long mask) {
    long huge = 0x7fef_ffff_ffff_ffffL;
    return Double.longBitsToDouble(((Double.doubleToRawLongBits(value) ^ huge) & mask) ^ huge);
  }

  public static double dot(MethodHandle blas, int count, MemorySegment x, MemorySegment y)
      throws Throwable {
    return (double) blas.invokeExact(count, x, 1, y, 1);
  }
}
