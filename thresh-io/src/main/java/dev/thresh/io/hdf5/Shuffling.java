package dev.thresh.io.hdf5;

/** Undoes the two transpositions that help a chunk to compress. */
final class Shuffling {
  private Shuffling() {}

  /** From the first byte of every entry, then the second and so on, then any odd bytes. */
  static byte[] undoBytes(byte[] planes, int length, int size) {
    byte[] entries = new byte[length];
    int count = size > 0 ? length / size : 0;
    for (int plane = 0; count > 0 && plane < size; plane++) {
      scatter(planes, plane * count, count, entries, plane, size);
    }
    System.arraycopy(planes, count * size, entries, count * size, length - count * size);
    return entries;
  }

  private static void scatter(byte[] from, int start, int count, byte[] into, int at, int step) {
    for (int i = 0; i < count; i++) {
      into[at + i * step] = from[start + i];
    }
  }

  /** From the lowest bit of every entry, then the next and so on; entries come in eights. */
  static byte[] undoBits(byte[] planes, int size) {
    byte[] entries = new byte[planes.length];
    int eights = planes.length / size / Byte.SIZE;
    for (int place = 0; place < size; place++) {
      for (int group = 0; group < eights; group++) {
        long square = 0;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
          square |=
              (planes[(place * Byte.SIZE + bit) * eights + group] & 0xffL) << (bit * Byte.SIZE);
        }
        square = transposed(square);
        for (int i = 0; i < Byte.SIZE; i++) {
          entries[(group * Byte.SIZE + i) * size + place] = (byte) (square >>> (i * Byte.SIZE));
        }
      }
    }
    return entries;
  }

  /** An 8 x 8 matrix of bits, transposed by swapping blocks of 1, 2 and then 4. */
  private static long transposed(long square) {
    long ones = swapped(square, 7, 0x00aa00aa00aa00aaL);
    return swapped(swapped(ones, 14, 0x0000cccc0000ccccL), 28, 0x00000000f0f0f0f0L);
  }

  private static long swapped(long bits, int distance, long mask) {
    long differing = (bits ^ (bits >>> distance)) & mask;
    return bits ^ differing ^ (differing << distance);
  }
}
