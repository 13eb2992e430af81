package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** The two checksums of HDF5. */
final class Checksums {
  private static final int[] MIX = {4, 6, 8, 16, 19, 4};
  private static final int[] FINAL = {14, 11, 25, 16, 4, 14, 24};
  private static final int BLOCK = 12;
  private static final int FLETCHER_MODULUS = 65535;

  private Checksums() {}

  /** Checks the checksum that comes next, which is of all that has been read. */
  static void verify(Cursor structure) {
    if (lookup3(structure.consumed()) != (int) structure.u32()) {
      throw Reading.damaged("the checksum of a header is wrong");
    }
  }

  /** Bob Jenkins' lookup3 {@code hashlittle}, which guards headers. They are never empty. */
  static int lookup3(byte[] bytes) {
    int seed = 0xdeadbeef + bytes.length;
    int[] state = {seed, seed, seed};
    for (int at = 0; at < bytes.length; at += BLOCK) {
      for (int i = 0; i < Math.min(BLOCK, bytes.length - at); i++) {
        state[i / 4] += (bytes[at + i] & 0xff) << (i % 4 * Byte.SIZE);
      }
      for (int step = 0; at + BLOCK < bytes.length && step < MIX.length; step++) {
        int before = state[(step + 2) % 3];
        state[step % 3] = (state[step % 3] - before) ^ Integer.rotateLeft(before, MIX[step]);
        state[(step + 2) % 3] += state[(step + 1) % 3];
      }
    }
    for (int step = 0; step < FINAL.length; step++) {
      int before = state[(step + 1) % 3];
      int own = (step + 2) % 3;
      state[own] = (state[own] ^ before) - Integer.rotateLeft(before, FINAL[step]);
    }
    return state[2];
  }

  /** Whether the four bytes after {@code length} are Fletcher's checksum of those before. */
  static boolean hasFletcher32(byte[] bytes, int length) {
    long sum = 0;
    long sums = 0;
    for (int from = 0; from < length; ) {
      // So many words cannot overflow the sums.
      int end = (int) Math.min(length, (long) from + Streams.CHUNK);
      for (; from < end; from += 2) {
        sum += (bytes[from] & 0xff) << Byte.SIZE | (from + 1 < end ? bytes[from + 1] & 0xff : 0);
        sums += sum;
      }
      sum %= FLETCHER_MODULUS;
      sums %= FLETCHER_MODULUS;
    }
    // HDF5 before 1.6.3 swapped the bytes of each half.
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      ByteBuffer stored = ByteBuffer.wrap(bytes).order(order);
      if (stored.getChar(length) % FLETCHER_MODULUS == sum
          && stored.getChar(length + 2) % FLETCHER_MODULUS == sums) {
        return true;
      }
    }
    return false;
  }
}
