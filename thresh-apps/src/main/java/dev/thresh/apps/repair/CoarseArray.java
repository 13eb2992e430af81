package dev.thresh.apps.repair;

import java.util.Arrays;

/** Numbers kept in two bytes each (bfloat16): the range of a float, to 0.4%. */
final class CoarseArray {
  private static final int HALF_STEP = 1 << (Short.SIZE - 1);

  private final short[] bits;

  CoarseArray(int length) {
    bits = new short[length];
  }

  private static float widen(short value) {
    return Float.intBitsToFloat(value << Short.SIZE);
  }

  private static short narrow(float value) {
    return (short) ((Float.floatToRawIntBits(value) + HALF_STEP) >> Short.SIZE);
  }

  float get(int index) {
    return widen(bits[index]);
  }

  void fill(float value) {
    Arrays.fill(bits, narrow(value));
  }

  /** Copies a run to the start of an array. */
  void read(int from, float[] into, int count) {
    short[] source = bits;
    for (int i = 0; i < count; i++) {
      into[i] = widen(source[from + i]);
    }
  }

  /** Overwrites a run with the start of an array. */
  void write(int from, float[] values, int count) {
    short[] target = bits;
    for (int i = 0; i < count; i++) {
      target[from + i] = narrow(values[i]);
    }
  }

  /** Adds a run, which may wrap around the end, to the start of an array. */
  void addTo(int from, float[] sums, int count) {
    short[] source = bits;
    int straight = Math.min(count, source.length - from);
    for (int i = 0; i < straight; i++) {
      sums[i] += widen(source[from + i]);
    }
    for (int i = straight; i < count; i++) {
      sums[i] += widen(source[(i - straight) % source.length]);
    }
  }

  void copyTo(int from, CoarseArray target, int at, int count) {
    System.arraycopy(bits, from, target.bits, at, count);
  }
}
