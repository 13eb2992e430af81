package dev.thresh.cli.report;

import dev.thresh.linalg.Buffer;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.zip.Deflater;

/**
 * How the page holds cells: every input, then every low-rank value, then a byte for each cell's
 * {@link Specimen#state}, all in a zlib stream.
 *
 * @param bytes whether a value is a byte, the low-rank one less the input modulo 256. Otherwise it
 *     is the little-endian float (value - centre) / scale
 */
record CellFormat(boolean bytes, double centre, double scale) {
  static final CellFormat BYTES = new CellFormat(true, 0, 1);

  /** An offset of more ranges than this would take too many of a float's digits. */
  private static final int MOST_OFFSET = 1000;

  private static final ValueLayout.OfFloat FLOAT =
      ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  /** The scale is a power of two, so that whole numbers and floats read back exactly. */
  static CellFormat floats(Shades shades) {
    double range = shades.high() - shades.low();
    double centre = Math.abs(shades.low()) > MOST_OFFSET * range ? shades.low() : 0;
    return new CellFormat(false, centre, Math.scalb(1.0, Math.getExponent(range)));
  }

  static int bytesPerCell(boolean bytes) {
    return 1 + 2 * (bytes ? 1 : Float.BYTES);
  }

  /** Stored as they are: measured values hardly compress, and trying would be felt. */
  byte[] encode(Specimen specimen) {
    int count = specimen.input().length();
    byte[] cells = new byte[count * bytesPerCell(bytes)];
    if (bytes) {
      for (int i = 0; i < count; i++) {
        cells[i] = (byte) (int) specimen.input().get(i);
        int expected = (int) (specimen.lowRank().get(i) + 0.5);
        cells[count + i] = (byte) (Math.max(0, Math.min(0xff, expected)) - cells[i]);
      }
    } else {
      put(specimen.input(), cells, 0);
      put(specimen.lowRank(), cells, count * Float.BYTES);
    }
    for (int i = 0, states = cells.length - count; i < count; i++) {
      cells[states + i] = (byte) specimen.state(i);
    }
    return deflate(cells, Deflater.NO_COMPRESSION);
  }

  private void put(Buffer values, byte[] cells, int offset) {
    float[] floats = new float[values.length()];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) ((values.get(i) - centre) / scale);
    }
    MemorySegment.copy(floats, 0, MemorySegment.ofArray(cells), FLOAT, offset, floats.length);
  }

  static byte[] deflate(byte[] cells, int level) {
    byte[] chunk = new byte[1 << 16];
    var out = new ByteArrayOutputStream(cells.length + cells.length / 1000 + 64);
    try (var deflater = new Deflater(level)) {
      deflater.setInput(cells);
      deflater.finish();
      while (!deflater.finished()) {
        out.write(chunk, 0, deflater.deflate(chunk));
      }
    }
    return out.toByteArray();
  }
}
