package dev.thresh.io.hdf5;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unsupported;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A mapped HDF5 file: its superblock, and the structures at its addresses. Not thread-safe. */
public final class Hdf5File {
  static final byte[] SIGNATURE = "\u0089HDF\r\n\032\n".getBytes(ISO_8859_1);

  /** The address of what was never written. */
  static final long UNDEFINED = -1;

  /** More than any superblock, or the fixed part of any other header. */
  private static final int HEAD_BYTES = 256;

  private static final int SMALLEST_USER_BLOCK = 512;

  final int offsetSize;
  final int lengthSize;

  /** From the superblock on, which is where addresses count from. */
  private final MemorySegment bytes;

  private final long root;
  private final Map<Long, Map<Long, Cursor>> globalHeaps = new HashMap<>();

  /** Finds the superblock, which is at the start or after a user's block. */
  public Hdf5File(MemorySegment file) {
    long base = 0;
    for (; !isSigned(file, base); base = Math.max(SMALLEST_USER_BLOCK, 2 * base)) {
      if (base > file.byteSize()) {
        throw Unsupported.notHdf5(file);
      }
    }
    bytes = file.asSlice(base);
    Cursor block = head(0, "");
    block.skip(SIGNATURE.length);
    int version = block.u8();
    block.skip(version < 2 ? 4 : 0);
    offsetSize = block.u8();
    lengthSize = block.u8();
    if (version > 3 || !List.of(2, 4, 8).containsAll(List.of(offsetSize, lengthSize))) {
      throw Reading.damaged("its superblock is of no known kind");
    }
    // Flags and the sizes of B-tree nodes, the base address, and one more that is of no use here.
    block.skip((version == 0 ? 9 : version == 1 ? 13 : 1) + 2L * offsetSize);
    if (address(block) > file.byteSize()) {
      throw Reading.damaged("it is truncated");
    }
    block.skip(version < 2 ? offsetSize + lengthSize : 0);
    root = address(block);
  }

  private static boolean isSigned(MemorySegment file, long at) {
    return at + SIGNATURE.length <= file.byteSize()
        && Arrays.equals(file.asSlice(at, SIGNATURE.length).toArray(JAVA_BYTE), SIGNATURE);
  }

  /** The top group. */
  public Node root() {
    return node(root);
  }

  /** The object that a link or a reference points to. */
  public Node node(long address) {
    return new Node(this, address);
  }

  MemorySegment bytes() {
    return bytes;
  }

  /** A structure of a known size, after its signature. */
  Cursor block(long address, long size, String signature) {
    Cursor block = Cursor.of(bytes, address, size, ByteOrder.LITTLE_ENDIAN);
    if (!block.text(signature.length()).equals(signature)) {
      throw Reading.damaged("a header (" + signature + ") is not where it should be");
    }
    return block;
  }

  /** The same for one that ends with a checksum, which {@code size} and the result leave out. */
  Cursor checked(long address, long size, String signature) {
    Cursor block = block(address, size + Integer.BYTES, signature);
    Cursor content = block.take(size - signature.length());
    Checksums.verify(block);
    return content;
  }

  /** The start of a structure, which tells its size. */
  Cursor head(long address, String signature) {
    return block(address, Math.min(HEAD_BYTES, bytes.byteSize() - address), signature);
  }

  long address(Cursor in) {
    return orUndefined(in, offsetSize);
  }

  /** A size or a count; {@link #UNDEFINED} for one that is unlimited. */
  long length(Cursor in) {
    return orUndefined(in, lengthSize);
  }

  private static long orUndefined(Cursor in, int size) {
    long value = in.unsigned(size);
    return value == -1L >>> (Long.SIZE - size * Byte.SIZE) ? UNDEFINED : value;
  }

  /** The content of the variable-length entry that comes next, which lies in a global heap. */
  Cursor variable(Cursor entry) {
    long count = entry.u32();
    long address = address(entry);
    long index = entry.u32();
    if (count == 0) {
      return entry.take(0);
    }
    Cursor object = globalHeaps.computeIfAbsent(address, this::globalHeap).get(index);
    if (object == null) {
      throw Reading.damaged("a string is not in its heap");
    }
    return object.fork();
  }

  private Map<Long, Cursor> globalHeap(long address) {
    Cursor head = head(address, "GCOL");
    head.skip(4);
    Cursor heap = block(address, length(head), "GCOL");
    heap.skip(4 + Long.BYTES);
    Map<Long, Cursor> objects = new HashMap<>();
    // Object 0 is the free space, and comes last.
    for (long index; heap.remaining() >= 2 * Long.BYTES && (index = heap.u16()) != 0; ) {
      heap.skip(6);
      long size = length(heap.take(Long.BYTES));
      objects.put(index, heap.take(size));
      heap.skip(Math.floorMod(-size, Long.BYTES));
    }
    return objects;
  }

  /** The base-2 logarithm, rounded down. */
  static int log2(long value) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
  }
}
