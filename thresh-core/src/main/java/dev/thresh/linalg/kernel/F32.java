package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** {@link F64} in single precision. */
public final class F32 {
  public static final ValueLayout LAYOUT = ValueLayout.JAVA_FLOAT;
  public static final String BLAS_PREFIX = "s";
  public static final float LEAST = Float.MIN_VALUE;
  public static final int NONE = 0;

  private F32() {}

  public static float[] array(Buffer buffer) {
    return buffer.floats();
  }

  public static float real(double value) {
    return (float) value;
  }

  public static int below(float value, float bound) {
    int magnitude = Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
    return (magnitude - Float.floatToRawIntBits(bound)) >> (Integer.SIZE - 1);
  }

  public static int known(float value) {
    int magnitude = Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
    return (magnitude - 0x7f80_0001) >> (Integer.SIZE - 1);
  }

  public static float keep(float value, int mask) {
    return Float.intBitsToFloat(Float.floatToRawIntBits(value) & mask);
  }

  public static float orHuge(float value, int mask) {
    int huge = 0x7f7f_ffff;
    return Float.intBitsToFloat(((Float.floatToRawIntBits(value) ^ huge) & mask) ^ huge);
  }

  public static float dot(MethodHandle blas, int count, MemorySegment x, MemorySegment y)
      throws Throwable {
    return (float) blas.invokeExact(count, x, 1, y, 1);
  }
}
