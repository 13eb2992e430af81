package dev.thresh.io.format;

import java.io.ByteArrayOutputStream;
import java.nio.ByteOrder;

/** Builds a header field by field, as a {@link Cursor} reads one. */
public final class Packer {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final ByteOrder order;

  public Packer(ByteOrder order) {
    this.order = order;
  }

  /** Adds the lowest {@code size} bytes of a number. */
  public Packer put(long value, int size) {
    for (int i = 0; i < size; i++) {
      int place = order == ByteOrder.BIG_ENDIAN ? size - 1 - i : i;
      bytes.write((int) (value >> (place * Byte.SIZE)));
    }
    return this;
  }

  public Packer put(byte[] more) {
    bytes.writeBytes(more);
    return this;
  }

  /** Adds zeros up to a multiple of a size. */
  public Packer align(int size) {
    return put(new byte[Math.floorMod(-size(), size)]);
  }

  public int size() {
    return bytes.size();
  }

  public byte[] toArray() {
    return bytes.toByteArray();
  }
}
