package dev.thresh.io.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.io.format.Reading;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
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
    byte[] above = new byte[length];
    byte[] row = new byte[length];
    for (int y = 0; y < height; y++) {
      System.arraycopy(samples, y * length, row, 0, length);
      subtractAndKeep(row, above);
      filtered[y * (length + 1)] = UP;
      System.arraycopy(row, 0, filtered, y * (length + 1) + 1, length);
    }
    return filtered;
  }

  private static void subtractAndKeep(byte[] row, byte[] above) {
    for (int i = 0; i < row.length; i++) {
      byte sample = row[i];
      row[i] = (byte) (sample - above[i]);
      above[i] = sample;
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
