package dev.thresh.linalg;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** {@link F64} in single precision. */
final class F32 {
  static final ValueLayout LAYOUT = ValueLayout.JAVA_FLOAT;
  static final String BLAS_PREFIX = "s";
  static final float LEAST = Float.MIN_VALUE;
  static final int NONE = 0;

  private F32() {}

  static float[] array(Buffer buffer) {
    return buffer.floats();
  }

  static float real(double value) {
    return (float) value;
  }

  static int below(float value, float bound) {
    int magnitude = Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
    return (magnitude - Float.floatToRawIntBits(bound)) >> (Integer.SIZE - 1);
  }

  static int known(float value) {
    int magnitude = Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
    return (magnitude - 0x7f80_0001) >> (Integer.SIZE - 1);
  }

  static float keep(float value, int mask) {
    return Float.intBitsToFloat(Float.floatToRawIntBits(value) & mask);
  }

  static float orHuge(float value, int mask) {
    int huge = 0x7f7f_ffff;
    return Float.intBitsToFloat(((Float.floatToRawIntBits(value) ^ huge) & mask) ^ huge);
  }

  static float dot(MethodHandle blas, int count, MemorySegment x, MemorySegment y)
      throws Throwable {
    return (float) blas.invokeExact(count, x, 1, y, 1);
  }
}
