package dev.thresh.io.matlab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.io.format.Format;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.tensor.ElementType;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** The tagged elements of one variable of a version 5 MAT file, inflated if need be. */
final class Mat5Input implements Closeable {
  static final int MATRIX = 14;

  private static final int COMPRESSED = 15;
  private static final int UINT16 = 4;
  private static final int UTF8 = 16;
  private static final int UTF16 = 17;
  private static final int UTF32 = 18;
  private static final int ALIGNMENT = 8;

  private static final Map<ElementType, Integer> TYPE_CODES =
      Map.of(
          ElementType.INT8, 1,
          ElementType.UINT8, 2,
          ElementType.INT16, 3,
          ElementType.UINT16, 4,
          ElementType.INT32, 5,
          ElementType.UINT32, 6,
          ElementType.FLOAT32, 7,
          ElementType.FLOAT64, 9,
          ElementType.INT64, 12,
          ElementType.UINT64, 13);

  /** The most for flags, lengths or names: those of a structure with 16,000 fields. */
  private static final int MAX_SMALL_ELEMENT = 1 << 20;

  /** What precedes an element's bytes. */
  record Tag(int code, long size) {
    ElementType type() {
      return Format.typeOf(TYPE_CODES, code)
          .orElseThrow(() -> Reading.damaged("its entries have the unknown type " + code));
    }

    /** That of an array of characters. */
    Charset charset(ByteOrder order) {
      boolean big = order == ByteOrder.BIG_ENDIAN;
      return switch (code) {
        case UTF8 -> UTF_8;
        case UTF32 -> big ? StandardCharsets.UTF_32BE : StandardCharsets.UTF_32LE;
        case UTF16, UINT16 -> big ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
        default -> ISO_8859_1;
      };
    }
  }

  private final ByteOrder order;
  private final Inflater inflater = new Inflater();
  private InputStream in;
  private long position;
  private Tag outer = new Tag(0, 0);

  Mat5Input(Path file, ByteOrder order) throws IOException {
    this.order = order;
    in = new BufferedInputStream(Files.newInputStream(file));
  }

  static int codeOf(ElementType type) {
    return TYPE_CODES.getOrDefault(type, 0);
  }

  static int padding(long size) {
    return Math.floorMod(-size, ALIGNMENT);
  }

  /** Goes to the variable at an offset in the file, and returns its matrix's tag. Call it once. */
  Tag enter(long offset) throws IOException {
    in.skipNBytes(offset);
    outer = tag();
    if (!isCompressed()) {
      return outer;
    }
    in = new InflaterInputStream(in, inflater, Streams.CHUNK);
    return tag();
  }

  boolean isCompressed() {
    return outer.code() == COMPRESSED;
  }

  /** The bytes that the variable takes in the file. */
  long storedBytes() {
    return ALIGNMENT + outer.size() + (isCompressed() ? 0 : padding(outer.size()));
  }

  /** The bytes read since the variable's start; in a plain file, also the distance from it. */
  long position() {
    return position;
  }

  /** The rest of the variable, for a caller who has no more use for {@link #position}. */
  InputStream stream() {
    return in;
  }

  void skipTo(long target) throws IOException {
    if (target < position) {
      throw Reading.damaged("an element is longer than the one that holds it");
    }
    in.skipNBytes(target - position);
    position = target;
  }

  Tag tag() throws IOException {
    int first = take(Integer.BYTES).getInt();
    // An element of up to four bytes has its size in the upper half of its type.
    int small = first >>> Short.SIZE;
    return small == 0
        ? new Tag(first, Integer.toUnsignedLong(take(Integer.BYTES).getInt()))
        : new Tag(Short.toUnsignedInt((short) first), small);
  }

  /** The bytes of an element that describes an array. */
  ByteBuffer element() throws IOException {
    long size = tag().size();
    if (size > MAX_SMALL_ELEMENT) {
      throw Reading.damaged("the header of an array is too long");
    }
    ByteBuffer bytes = take((int) size);
    skipTo(position + padding(position));
    return bytes;
  }

  /** The first integer of such an element. */
  int number() throws IOException {
    ByteBuffer bytes = element();
    if (bytes.limit() < Integer.BYTES) {
      throw Reading.damaged("the header of an array is too short");
    }
    return bytes.getInt();
  }

  @Override
  public void close() throws IOException {
    inflater.end();
    in.close();
  }

  ByteBuffer take(int count) throws IOException {
    position += count;
    return ByteBuffer.wrap(Streams.take(in, count)).order(order);
  }
}
