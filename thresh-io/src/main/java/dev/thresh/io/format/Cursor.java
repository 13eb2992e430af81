package dev.thresh.io.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads the fields of a header in turn. To read past its end is to find the file damaged. */
public final class Cursor {
  private final byte[] bytes;
  private final ByteOrder order;
  private final int start;
  private final int end;
  private int at;

  private Cursor(byte[] bytes, ByteOrder order, int start, int end) {
    this.bytes = bytes;
    this.order = order;
    this.start = start;
    this.end = end;
    at = start;
  }

  /** Over an array. */
  public static Cursor of(byte[] bytes, ByteOrder order) {
    return new Cursor(bytes, order, 0, bytes.length);
  }

  /** Over a copy of part of a file, since an array is much the faster to read in a young JVM. */
  public static Cursor of(MemorySegment file, long from, long count, ByteOrder order) {
    MemorySegment part = Streams.within(file, from, count);
    if (count > Buffer.MAX_LENGTH) {
      throw Reading.damaged("a header is too long");
    }
    if (count > Streams.CHUNK) {
      Memory.require((double) count, "reading it");
    }
    return of(part.toArray(JAVA_BYTE), order);
  }

  /** How many bytes have been read. */
  public int position() {
    return at - start;
  }

  public int remaining() {
    return end - at;
  }

  /** An integer of up to eight bytes; negative only if it fills them. */
  public long unsigned(int size) {
    int from = advance(size);
    long value = 0;
    for (int i = 0; i < size; i++) {
      int next = order == ByteOrder.BIG_ENDIAN ? i : size - 1 - i;
      value = value << Byte.SIZE | (bytes[from + next] & 0xff);
    }
    return value;
  }

  public int u8() {
    return bytes[advance(1)] & 0xff;
  }

  public int u16() {
    return (int) unsigned(Short.BYTES);
  }

  public long u32() {
    return unsigned(Integer.BYTES);
  }

  public void skip(long count) {
    advance(count);
  }

  /** The next bytes, as a cursor of their own. */
  public Cursor take(long count) {
    int from = advance(count);
    return new Cursor(bytes, order, from, at);
  }

  /** What is left, as a cursor that moves on its own. */
  public Cursor fork() {
    return new Cursor(bytes, order, at, end);
  }

  /** A copy of the next bytes. */
  public byte[] bytes(long count) {
    int from = advance(count);
    return Arrays.copyOfRange(bytes, from, at);
  }

  /** A copy of the bytes that have been read. */
  public byte[] consumed() {
    return Arrays.copyOfRange(bytes, start, at);
  }

  /** A field of UTF-8, up to its first NUL. */
  public String text(long count) {
    int from = advance(count);
    int length = 0;
    while (length < count && bytes[from + length] != 0) {
      length++;
    }
    return new String(bytes, from, length, UTF_8);
  }

  private int advance(long count) {
    if (count < 0 || count > end - at) {
      throw Reading.damaged("it is truncated, or a header is malformed");
    }
    at += (int) count;
    return at - (int) count;
  }
}
