package dev.thresh.tensor;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.thresh.linalg.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Converts runs of stored entries to and from working numbers. Entries move in bulk through a small
 * array of their own type, which swaps their bytes if need be and leaves loops that vectorise.
 *
 * @param array the memory itself, if it is a whole array of this type. Most runs are short, and a
 *     plain array copy costs a fraction of a segment's until the JIT has finished.
 */
record Elements(
    MemorySegment memory, ElementType type, ByteOrder byteOrder, @Nullable Buffer array) {
  /** Staging arrays of this length stay in the first-level cache. */
  static final int STAGE = 2048;

  static Elements of(MemorySegment memory, ElementType type, ByteOrder byteOrder) {
    Object base = memory.heapBase().orElse(null);
    Buffer array =
        base instanceof float[] floats
            ? Buffer.wrap(floats)
            : base instanceof double[] doubles ? Buffer.wrap(doubles) : null;
    boolean plain =
        array != null
            && type == ElementType.of(array.precision())
            && byteOrder == ByteOrder.nativeOrder()
            && memory.byteSize() == (long) array.length() * type.bytes();
    return new Elements(memory, type, byteOrder, plain ? array : null);
  }

  void read(long offset, Buffer into, int at, int count) {
    if (array != null) {
      array.copyTo(Math.toIntExact(offset), into, at, count);
      return;
    }
    if (type == ElementType.of(into.precision())) {
      load(offset, into.segment().asSlice((long) at * type.bytes()), count);
      return;
    }
    double[] stage = new double[Math.min(count, STAGE)];
    for (int done = 0; done < count; done += STAGE) {
      int length = Math.min(STAGE, count - done);
      decode(offset + done, stage, length);
      Buffer.wrap(stage).copyTo(0, into, at + done, length);
    }
  }

  void write(long offset, Buffer from, int at, int count) {
    if (array != null) {
      from.copyTo(at, array, Math.toIntExact(offset), count);
      return;
    }
    if (type == ElementType.of(from.precision())) {
      store(offset, from.segment().asSlice((long) at * type.bytes()), count);
      return;
    }
    double[] stage = new double[Math.min(count, STAGE)];
    for (int done = 0; done < count; done += STAGE) {
      int length = Math.min(STAGE, count - done);
      from.copyTo(at + done, Buffer.wrap(stage), 0, length);
      encode(offset + done, stage, length);
    }
  }

  private void decode(long offset, double[] values, int count) {
    switch (type) {
      case BOOL, INT8, UINT8 -> decodeBytes(offset, values, count);
      case INT16, UINT16, FLOAT16 -> decodeShorts(offset, values, count);
      case INT32, UINT32 -> decodeInts(offset, values, count);
      case INT64, UINT64 -> decodeLongs(offset, values, count);
      case FLOAT32 -> {
        Buffer raw = Buffer.wrap(new float[count]);
        load(offset, raw.segment(), count);
        raw.copyTo(0, Buffer.wrap(values), 0, count);
      }
      case FLOAT64 -> load(offset, MemorySegment.ofArray(values), count);
    }
  }

  private void decodeBytes(long offset, double[] values, int count) {
    byte[] raw = new byte[count];
    load(offset, MemorySegment.ofArray(raw), count);
    int mask = type == ElementType.INT8 ? -1 : 0xff;
    for (int i = 0; i < count; i++) {
      values[i] = raw[i] & mask;
    }
  }

  private void decodeShorts(long offset, double[] values, int count) {
    short[] raw = new short[count];
    load(offset, MemorySegment.ofArray(raw), count);
    int mask = type == ElementType.INT16 ? -1 : 0xffff;
    boolean half = type == ElementType.FLOAT16;
    for (int i = 0; i < count; i++) {
      values[i] = half ? Float.float16ToFloat(raw[i]) : (double) (raw[i] & mask);
    }
  }

  private void decodeInts(long offset, double[] values, int count) {
    int[] raw = new int[count];
    load(offset, MemorySegment.ofArray(raw), count);
    long mask = type == ElementType.INT32 ? -1 : 0xffff_ffffL;
    for (int i = 0; i < count; i++) {
      values[i] = (double) (raw[i] & mask);
    }
  }

  private void decodeLongs(long offset, double[] values, int count) {
    long[] raw = new long[count];
    load(offset, MemorySegment.ofArray(raw), count);
    double wrap = type == ElementType.INT64 ? 0 : 0x1p64;
    for (int i = 0; i < count; i++) {
      values[i] = (double) raw[i] + (raw[i] < 0 ? wrap : 0);
    }
  }

  private void encode(long offset, double[] values, int count) {
    if (type == ElementType.FLOAT64) {
      store(offset, MemorySegment.ofArray(values), count);
    } else if (type == ElementType.FLOAT32) {
      Buffer raw = Buffer.wrap(new float[count]);
      Buffer.wrap(values).copyTo(0, raw, 0, count);
      store(offset, raw.segment(), count);
    } else {
      MemorySegment raw = MemorySegment.ofArray(new byte[count * type.bytes()]);
      for (int i = 0; i < count; i++) {
        long bits = bits(values[i]);
        switch (type.bytes()) {
          case 1 -> raw.setAtIndex(JAVA_BYTE, i, (byte) bits);
          case 2 -> raw.setAtIndex(JAVA_SHORT_UNALIGNED, i, (short) bits);
          case 4 -> raw.setAtIndex(JAVA_INT_UNALIGNED, i, (int) bits);
          default -> raw.setAtIndex(JAVA_LONG_UNALIGNED, i, bits);
        }
      }
      store(offset, raw, count);
    }
  }

  private long bits(double value) {
    if (type == ElementType.FLOAT16) {
      return Float.floatToFloat16((float) value);
    }
    double whole = Math.rint(Math.min(Math.max(value, type.min()), type.max()));
    boolean topBit = type == ElementType.UINT64 && whole >= 0x1p63;
    return topBit ? (long) (whole - 0x1p63) | Long.MIN_VALUE : (long) whole;
  }

  private void load(long offset, MemorySegment into, int count) {
    ValueLayout layout = layout();
    MemorySegment.copy(memory, stored(layout), offset * type.bytes(), into, layout, 0, count);
  }

  private void store(long offset, MemorySegment from, int count) {
    ValueLayout layout = layout();
    MemorySegment.copy(from, layout, 0, memory, stored(layout), offset * type.bytes(), count);
  }

  private ValueLayout stored(ValueLayout layout) {
    return byteOrder == layout.order() ? layout : layout.withOrder(byteOrder);
  }

  private ValueLayout layout() {
    return switch (type.bytes()) {
      case 1 -> JAVA_BYTE;
      case 2 -> JAVA_SHORT_UNALIGNED;
      case 4 -> JAVA_FLOAT_UNALIGNED;
      default -> JAVA_DOUBLE_UNALIGNED;
    };
  }
}
