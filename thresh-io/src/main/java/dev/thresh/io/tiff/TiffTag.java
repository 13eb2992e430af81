package dev.thresh.io.tiff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Packer;
import dev.thresh.io.format.Streams;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** One entry of a directory, with {@code count} values of a type, in a byte order. */
@SuppressWarnings("ArrayRecordComponent")
record TiffTag(int id, int type, int count, byte[] values, ByteOrder order) {
  /** Whole numbers of two, four or eight bytes. */
  static TiffTag of(int id, int size, long... numbers) {
    var values = new Packer(ByteOrder.BIG_ENDIAN);
    for (long number : numbers) {
      values.put(number, size);
    }
    int type =
        size == Short.BYTES
            ? TIFF.TYPE_SHORT
            : size == Integer.BYTES ? TIFF.TYPE_LONG : TIFF.TYPE_LONG8;
    return new TiffTag(id, type, numbers.length, values.toArray(), ByteOrder.BIG_ENDIAN);
  }

  static TiffTag of(int id, String text) {
    byte[] values = text.concat("\0").getBytes(UTF_8);
    return new TiffTag(id, TIFF.TYPE_ASCII, values.length, values, ByteOrder.BIG_ENDIAN);
  }

  /** A positive number, as the nearest fraction with a power of two below it. */
  static TiffTag fraction(int id, double value) {
    long below = 1L << Math.clamp(30 - Math.getExponent(value), 0, 30);
    byte[] values = of(id, Integer.BYTES, Math.round(value * (double) below), below).values;
    return new TiffTag(id, TIFF.TYPE_RATIONAL, 1, values, ByteOrder.BIG_ENDIAN);
  }

  /** Up to the first NUL. */
  String text() {
    return Cursor.of(values, order).text(values.length);
  }

  byte[] valuesIn(ByteOrder wanted) {
    boolean fraction = type == TIFF.TYPE_RATIONAL || type == TIFF.TYPE_SRATIONAL;
    int size = fraction ? Integer.BYTES : values.length / Math.max(1, count);
    byte[] copy = new byte[values.length];
    Streams.reorder(
        MemorySegment.ofArray(values),
        order,
        MemorySegment.ofArray(copy),
        wanted,
        Math.max(1, size));
    return copy;
  }

  /** Its type, count and values as text, a byte to a character. */
  String encode() {
    var bytes = new Packer(ByteOrder.BIG_ENDIAN).put(type, Short.BYTES).put(count, Integer.BYTES);
    return new String(bytes.put(valuesIn(ByteOrder.BIG_ENDIAN)).toArray(), ISO_8859_1);
  }

  static TiffTag decode(int id, String text) {
    Cursor in = Cursor.of(text.getBytes(ISO_8859_1), ByteOrder.BIG_ENDIAN);
    return new TiffTag(
        id, in.u16(), (int) in.u32(), in.bytes(in.remaining()), ByteOrder.BIG_ENDIAN);
  }
}
