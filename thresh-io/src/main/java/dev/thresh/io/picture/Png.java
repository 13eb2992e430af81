package dev.thresh.io.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.io.format.Reading;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Checks PNG files, and encodes them without ImageIO's cost for each: masks come by thousands. */
public final class Png {
  private static final byte[] SIGNATURE = "\u0089PNG\r\n\032\n".getBytes(ISO_8859_1);

  /** By the number of channels less one: grey, grey and alpha, colour, colour and alpha. */
  private static final byte[] COLOUR_TYPES = {0, 4, 2, 6};

  private static final int HEADER_BYTES = 13;

  /** The filter that stores each row's difference from the row above. */
  private static final byte UP = 2;

  private static final int CHUNK = 1 << 14;

  /** A chunk's length, name and checksum. */
  private static final int CHUNK_OVERHEAD = 3 * Integer.BYTES;

  private Png() {}

  /** Samples of 16 bits are big-endian. */
  public static byte[] encode(byte[] samples, int width, int height, int channels, int bits) {
    var out = new ByteArrayOutputStream();
    out.writeBytes(SIGNATURE);
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).putInt(width).putInt(height);
    header.put((byte) bits).put(COLOUR_TYPES[channels - 1]);
    chunk(out, "IHDR", header.array(), HEADER_BYTES);
    byte[] packed = new byte[CHUNK];
    try (var deflater = new Deflater(Deflater.BEST_SPEED)) {
      deflater.setInput(filter(samples, height));
      deflater.finish();
      while (!deflater.finished()) {
        chunk(out, "IDAT", packed, deflater.deflate(packed));
      }
    }
    chunk(out, "IEND", packed, 0);
    return out.toByteArray();
  }

  /** Refuses a file with a wrong checksum, which ImageIO would decode to wrong pixels. */
  static void verify(byte[] file) {
    ByteBuffer bytes = ByteBuffer.wrap(file);
    var checksum = new CRC32();
    for (int at = SIGNATURE.length, length; ; at += length + CHUNK_OVERHEAD) {
      length = file.length - at < CHUNK_OVERHEAD ? -1 : bytes.getInt(at);
      if (length < 0 || length > file.length - at - CHUNK_OVERHEAD) {
        throw Reading.damaged("it is truncated");
      }
      int name = at + Integer.BYTES;
      checksum.reset();
      checksum.update(file, name, Integer.BYTES + length);
      // Chunks whose name starts in lower case do not affect the samples.
      boolean critical = Character.isUpperCase(file[name]);
      if (critical && (int) checksum.getValue() != bytes.getInt(name + Integer.BYTES + length)) {
        throw Reading.damaged("a checksum is wrong");
      }
      if (new String(file, name, Integer.BYTES, ISO_8859_1).equals("IEND")) {
        return;
      }
    }
  }

  private static byte[] filter(byte[] samples, int height) {
    int length = samples.length / height;
    byte[] filtered = new byte[samples.length + height];
    filtered[0] = UP;
    System.arraycopy(samples, 0, filtered, 1, length);
    for (int y = 1; y < height; y++) {
      int row = y * length;
      filtered[row + y] = UP;
      // Most of a mask's row is as the one above, and the JDK compares many bytes at a time.
      int same = Arrays.mismatch(samples, row - length, row, samples, row, row + length);
      if (same >= 0) {
        subtract(samples, row + same, row + length, length, filtered, y + 1);
      }
    }
    return filtered;
  }

  private static void subtract(byte[] samples, int from, int to, int back, byte[] into, int shift) {
    for (int i = from; i < to; i++) {
      into[i + shift] = (byte) (samples[i] - samples[i - back]);
    }
  }

  private static void chunk(ByteArrayOutputStream out, String name, byte[] data, int length) {
    byte[] type = name.getBytes(ISO_8859_1);
    var checksum = new CRC32();
    checksum.update(type);
    checksum.update(data, 0, length);
    out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
    out.writeBytes(type);
    out.write(data, 0, length);
    out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt((int) checksum.getValue()).array());
  }
}
