package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Unpacking;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Undoes the scale-offset filter, which stores each entry less the chunk's least in as few bits as
 * will do, after multiplying floats by a power of ten. All ones stand for the fill value.
 */
final class ScaleOffset {
  private static final int HEADER_BYTES = 21;

  /** Places among the filter's parameters. */
  private static final int DECIMALS = 1;

  private static final int IS_FLOAT = 3;
  private static final int SIZE = 4;
  private static final int IS_BIG_ENDIAN = 6;
  private static final int HAS_FILL = 7;
  private static final int FILL = 8;

  private ScaleOffset() {}

  static ByteBuffer undo(byte[] packed, int length, int[] given, int chunkBytes) {
    int[] parameters = Arrays.copyOf(given, FILL + 2);
    int size = Math.clamp(parameters[SIZE], 1, Long.BYTES);
    boolean floats = parameters[IS_FLOAT] == 1;
    if (!floats && parameters[DECIMALS] == size * Byte.SIZE) {
      // It was asked to keep every bit, and did nothing.
      return ByteBuffer.wrap(packed, 0, length);
    }
    Cursor in = Cursor.of(packed, ByteOrder.LITTLE_ENDIAN).take(length);
    Cursor header = in.take(HEADER_BYTES);
    int bits = (int) Math.min(header.u32(), (long) size * Byte.SIZE);
    long least = header.unsigned(Math.min(header.u8(), Long.BYTES));
    int count = chunkBytes / size;
    if ((long) count * bits > (long) in.remaining() * Byte.SIZE) {
      throw Unpacking.corrupt();
    }
    long fill =
        Integer.toUnsignedLong(parameters[FILL]) | (long) parameters[FILL + 1] << Integer.SIZE;
    double scale = Math.pow(10, parameters[DECIMALS]);
    byte[] entries = new byte[chunkBytes];
    for (int i = 0; i < count; i++) {
      long entry;
      if (bits == size * Byte.SIZE) {
        entry = in.unsigned(size);
      } else {
        long stored = field(packed, (long) HEADER_BYTES * Byte.SIZE + (long) i * bits, bits);
        boolean filled = parameters[HAS_FILL] == 1 && stored == (1L << bits) - 1;
        entry = filled ? fill : floats ? restored(stored, least, scale, size) : stored + least;
      }
      for (int k = 0; k < size; k++) {
        int place = parameters[IS_BIG_ENDIAN] == 1 ? size - 1 - k : k;
        entries[i * size + place] = (byte) (entry >> (k * Byte.SIZE));
      }
    }
    return ByteBuffer.wrap(entries);
  }

  /** The bits of {@code stored / scale + least}, worked out in the entry's own precision. */
  private static long restored(long stored, long least, double scale, int size) {
    return size == Float.BYTES
        ? Float.floatToRawIntBits(
            (float) stored / (float) scale + Float.intBitsToFloat((int) least))
        : Double.doubleToRawLongBits((double) stored / scale + Double.longBitsToDouble(least));
  }

  /** So many bits from a position, highest first. */
  private static long field(byte[] packed, long position, int bits) {
    long value = 0;
    for (long at = position, end = position + bits; at < end; ) {
      int left = Byte.SIZE - (int) (at % Byte.SIZE);
      int taken = (int) Math.min(left, end - at);
      value =
          value << taken
              | ((packed[(int) (at / Byte.SIZE)] >> (left - taken)) & ((1 << taken) - 1));
      at += taken;
    }
    return value;
  }
}
