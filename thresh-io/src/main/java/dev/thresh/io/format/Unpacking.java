package dev.thresh.io.format;

import dev.thresh.BadInputException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Decompresses blocks whose size is known. None ever makes more than that, whatever the data. */
public final class Unpacking {
  private static final int CLEAR = 256;
  private static final int END = 257;
  private static final int FIRST_FREE = 258;
  private static final int MIN_BITS = 9;
  private static final int MAX_BITS = 12;

  private Unpacking() {}

  /** A zlib stream. */
  public static byte[] inflate(ByteBuffer packed, int size) {
    byte[] bytes = new byte[size];
    try (var inflater = new Inflater()) {
      inflater.setInput(packed);
      return whole(bytes, inflater.inflate(bytes));
    } catch (DataFormatException e) {
      throw corrupt();
    }
  }

  /** A zlib stream of unknown size, to its end, so that its checksum is verified. */
  public static ByteBuffer inflateAll(ByteBuffer packed, int room) {
    byte[] bytes = new byte[room];
    try (var inflater = new Inflater()) {
      inflater.setInput(packed);
      int made = inflater.inflate(bytes);
      if (!inflater.finished()) {
        throw corrupt();
      }
      return ByteBuffer.wrap(bytes, 0, made);
    } catch (DataFormatException e) {
      throw corrupt();
    }
  }

  /** Marc Lehmann's LZF, in the first {@code length} bytes: literal runs and back references. */
  public static ByteBuffer lzf(byte[] packed, int length, int room) {
    byte[] bytes = new byte[room];
    int made = 0;
    for (int at = 0; at + 1 < length; ) {
      int control = packed[at++] & 0xff;
      int count = control >> 5;
      if (count == 0) {
        count = control + 1;
        if (count > Math.min(length - at, room - made)) {
          throw corrupt();
        }
        System.arraycopy(packed, at, bytes, made, count);
        at += count;
        made += count;
        continue;
      }
      count += 2 + (count == 7 ? packed[at++] & 0xff : 0);
      int from = at < length ? made - 1 - (control % 32 << Byte.SIZE | (packed[at++] & 0xff)) : -1;
      if (from < 0 || count > room - made) {
        throw corrupt();
      }
      // Byte by byte, since a reference may overlap what it puts out.
      for (int end = made + count; made < end; ) {
        bytes[made++] = bytes[from++];
      }
    }
    return ByteBuffer.wrap(bytes, 0, made);
  }

  /** Apple's run lengths. */
  public static byte[] packBits(byte[] packed, int size) {
    byte[] bytes = new byte[size];
    int made = 0;
    for (int at = 0; at + 1 < packed.length && made < size; ) {
      int control = packed[at++];
      int length = control == Byte.MIN_VALUE ? 0 : Math.min(Math.abs(control) + 1, size - made);
      if (control >= 0) {
        length = Math.min(length, packed.length - at);
        System.arraycopy(packed, at, bytes, made, length);
        at += length;
      } else if (length > 0) {
        Arrays.fill(bytes, made, made + length, packed[at++]);
      }
      made += length;
    }
    return whole(bytes, made);
  }

  /**
   * TIFF's LZW. Each string of the table is one that was put out plus the byte after it, so the
   * table need only hold where in the output each code's string began.
   */
  public static byte[] lzw(byte[] packed, int size) {
    byte[] bytes = new byte[size];
    int[] starts = new int[(1 << MAX_BITS) + 1];
    int made = 0;
    int next = FIRST_FREE;
    int window = 0;
    for (int at = 0, held = 0; made < size && at < packed.length; ) {
      window = window << Byte.SIZE | Byte.toUnsignedInt(packed[at++]);
      held += Byte.SIZE;
      int bits = Math.clamp(Integer.SIZE - Integer.numberOfLeadingZeros(next), MIN_BITS, MAX_BITS);
      if (held < bits) {
        continue;
      }
      held -= bits;
      int code = window >>> held & (1 << bits) - 1;
      if (code == CLEAR) {
        next = FIRST_FREE;
        continue;
      }
      if (code == END || code >= next) {
        throw corrupt();
      }
      if (next < starts.length) {
        starts[next++] = made;
      }
      if (code < CLEAR) {
        bytes[made++] = (byte) code;
        continue;
      }
      // Byte by byte, since the string may end with the first byte that it puts out.
      for (int from = starts[code]; from <= starts[code + 1] && made < size; from++) {
        bytes[made++] = bytes[from];
      }
    }
    return whole(bytes, made);
  }

  /** The bytes, if all of them were made. */
  static byte[] whole(byte[] bytes, int made) {
    if (made < bytes.length) {
      throw corrupt();
    }
    return bytes;
  }

  /** The refusal of data that does not decompress as it should. */
  public static BadInputException corrupt() {
    return Reading.damaged("its compressed data is corrupt");
  }
}
