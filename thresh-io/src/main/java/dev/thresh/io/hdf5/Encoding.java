package dev.thresh.io.hdf5;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.io.format.Packer;
import dev.thresh.tensor.ElementType;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The bytes of the structures that {@link Hdf5Writer} writes, with addresses of eight bytes. */
final class Encoding {
  /** The most that a message's length can say. */
  static final int MAX_MESSAGE = 0xffff;

  /** A count, the address of a global heap, and an index in it. */
  static final int VARIABLE_BYTES = 16;

  private static final int VERSION_1 = 0x10;
  private static final int UTF8 = 1;

  private Encoding() {}

  private static Packer type(int code, int bits, long size) {
    return little().put(VERSION_1 | code, 1).put(bits, 3).put(size, 4);
  }

  static Packer little() {
    return new Packer(ByteOrder.LITTLE_ENDIAN);
  }

  static byte[] number(ElementType type, ByteOrder order) {
    int bits = type.bytes() * Byte.SIZE;
    int big = order == ByteOrder.BIG_ENDIAN ? 1 : 0;
    if (!type.isFloating()) {
      int sign = type.min() < 0 ? Datatype.SIGNED : 0;
      return type(Datatype.INTEGER, big | sign, type.bytes()).put(0, 2).put(bits, 2).toArray();
    }
    int exponent = Datatype.exponentBits(type.bytes());
    int mantissa = bits - 1 - exponent;
    // The mantissa's first bit is implied, and the sign is the highest.
    Packer head = type(Datatype.FLOAT, big | 0x20 | (bits - 1) << Byte.SIZE, type.bytes());
    head.put(0, 2).put(bits, 2).put(mantissa, 1).put(exponent, 1).put(0, 1).put(mantissa, 1);
    return head.put((1 << (exponent - 1)) - 1, 4).toArray();
  }

  static byte[] fixedText(int size) {
    return type(Datatype.STRING, UTF8 << 4, size).toArray();
  }

  static byte[] variableText() {
    return type(Datatype.VARIABLE, 1 | UTF8 << Byte.SIZE, VARIABLE_BYTES)
        .put(number(ElementType.UINT8, ByteOrder.LITTLE_ENDIAN))
        .toArray();
  }

  private static byte[] reference() {
    return type(Datatype.REFERENCE, 0, Long.BYTES).toArray();
  }

  static byte[] referenceList() {
    return type(Datatype.VARIABLE, 0, VARIABLE_BYTES).put(reference()).toArray();
  }

  /** A dataset and one of its modes, padded to 16 bytes: what a dimension scale lists. */
  static byte[] attachment() {
    Packer type = type(Datatype.COMPOUND, 2, 2 * Long.BYTES);
    member(type, "dataset", 0).put(reference());
    return member(type, "dimension", Long.BYTES)
        .put(number(ElementType.INT32, ByteOrder.LITTLE_ENDIAN))
        .toArray();
  }

  private static Packer member(Packer type, String name, int offset) {
    byte[] padded = Arrays.copyOf(name.getBytes(UTF_8), (name.length() / 8 + 1) * 8);
    // Version 1 has room for a member that is itself an array.
    return type.put(padded).put(offset, 4).put(new byte[28]);
  }

  static byte[] space(long... lengths) {
    Packer space =
        little().put(2, 1).put(lengths.length, 1).put(0, 1).put(Math.min(1, lengths.length), 1);
    for (long length : lengths) {
      space.put(length, Long.BYTES);
    }
    return space.toArray();
  }

  static byte[] attribute(String name, byte[] type, byte[] space, byte[] entries) {
    byte[] text = name.concat("\0").getBytes(UTF_8);
    Packer body = little().put(3, 2).put(text.length, 2).put(type.length, 2).put(space.length, 2);
    return body.put(UTF8, 1).put(text).put(type).put(space).put(entries).toArray();
  }

  /** A hard link that records its place in the order of creation, as netCDF needs. */
  static byte[] link(String name, int number, long address) {
    byte[] text = name.getBytes(UTF_8);
    Packer body = little().put(1, 1).put(0x15, 1).put(number, Long.BYTES).put(UTF8, 1);
    return body.put(text.length, 2).put(text).put(address, Long.BYTES).toArray();
  }

  static void message(Packer messages, int code, byte[] body) {
    messages.put(code, 1).put(body.length, 2).put(0, 1).put(body);
  }

  /** An object header of version 2, whose size takes four bytes. */
  static byte[] header(Packer messages) {
    Packer header = little().put("OHDR".getBytes(UTF_8)).put(2, 1).put(2, 1);
    return checked(header.put(messages.size(), 4).put(messages.toArray()));
  }

  static byte[] superblock(long end, long root) {
    Packer block = little().put(Hdf5File.SIGNATURE).put(2, 1).put(8, 1).put(8, 1).put(0, 1);
    return checked(block.put(0, 8).put(Hdf5File.UNDEFINED, 8).put(end, 8).put(root, 8));
  }

  private static byte[] checked(Packer structure) {
    return structure.put(Checksums.lookup3(structure.toArray()), 4).toArray();
  }
}
