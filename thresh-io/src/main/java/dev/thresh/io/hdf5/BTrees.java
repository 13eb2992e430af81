package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Visits every record of a B-tree. No key is ever searched for. */
final class BTrees {
  /** The signature, version and type of a node of version 2. */
  private static final int PREFIX = 6;

  private static final int MAX_DEPTH = 32;

  private final Hdf5File file;
  private final Set<Long> seen = new HashSet<>();

  private BTrees(Hdf5File file) {
    this.file = file;
  }

  /** Version 1, whose records are a key and then an address. */
  static void version1(Hdf5File file, long address, int keySize, Consumer<Cursor> visit) {
    new BTrees(file).node1(address, keySize, MAX_DEPTH, visit);
  }

  private void node1(long address, int keySize, int above, Consumer<Cursor> visit) {
    Cursor head = file.block(address, Long.BYTES, "TREE");
    head.skip(1);
    int level = head.u8();
    long count = head.u16();
    enter(address, level < above);
    int size = keySize + file.offsetSize;
    Cursor node = file.block(address + Long.BYTES + 2L * file.offsetSize, count * size, "");
    for (int i = 0; i < count; i++) {
      if (level == 0) {
        visit.accept(node.take(size));
      } else {
        node.skip(keySize);
        node1(file.address(node), keySize, level, visit);
      }
    }
  }

  /** Version 2. */
  static void version2(Hdf5File file, long address, Consumer<Cursor> visit) {
    Cursor head = file.checked(address, 18 + file.offsetSize + file.lengthSize, "BTHD");
    head.skip(2);
    long room = head.u32() - PREFIX - Integer.BYTES;
    int recordSize = head.u16();
    int depth = head.u16();
    head.skip(2);
    if (recordSize == 0 || depth > MAX_DEPTH || room < recordSize) {
      throw Reading.damaged("an index is malformed");
    }
    // A pointer counts its child's records, and those below it, in as few bytes as the most need.
    long most = room / recordSize;
    int countSize = Hdf5File.log2(most) / Byte.SIZE + 1;
    int[] pointerSizes = new int[depth + 1];
    for (int level = 1; level <= depth; level++) {
      int totalSize = level == 1 ? 0 : Hdf5File.log2(most) / Byte.SIZE + 1;
      pointerSizes[level] = file.offsetSize + countSize + totalSize;
      long records = (room - pointerSizes[level]) / (recordSize + pointerSizes[level]);
      most = (records + 1) * most + records;
    }
    long root = file.address(head);
    if (root != Hdf5File.UNDEFINED) {
      var sizes = new Sizes(recordSize, countSize, pointerSizes);
      new BTrees(file).node2(root, head.u16(), depth, sizes, visit);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Sizes(int record, int count, int[] pointers) {}

  private void node2(long address, long count, int level, Sizes sizes, Consumer<Cursor> visit) {
    enter(address, true);
    long size = PREFIX + count * sizes.record + (count + 1) * sizes.pointers[level];
    Cursor node = file.checked(address, size, level == 0 ? "BTLF" : "BTIN");
    node.skip(2);
    for (int i = 0; i < count; i++) {
      visit.accept(node.take(sizes.record));
    }
    for (int i = 0; level > 0 && i <= count; i++) {
      Cursor pointer = node.take(sizes.pointers[level]);
      node2(file.address(pointer), pointer.unsigned(sizes.count), level - 1, sizes, visit);
    }
  }

  private void enter(long address, boolean descends) {
    if (!descends || !seen.add(address)) {
      throw Reading.damaged("an index forms a loop");
    }
  }
}
