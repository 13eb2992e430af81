package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unsupported;
import java.util.ArrayList;
import java.util.List;

/** Where an object keeps its links or attributes once they are many: a table of doubling blocks. */
final class FractalHeap {
  private static final int HUGE = 1;
  private static final int TINY = 2;

  private final Hdf5File file;
  private final long hugeTree;
  private final int width;
  private final long firstBlock;
  private final long largestDirect;
  private final int offsetBytes;
  private final long root;
  private final boolean rootIsDirect;

  FractalHeap(Hdf5File file, long address) {
    this.file = file;
    Cursor head = file.head(address, "FRHP");
    head.skip(3);
    if (head.u16() != 0) {
      throw Unsupported.hdf5("compressed groups");
    }
    head.skip(5 + file.lengthSize);
    hugeTree = file.address(head);
    head.skip(9L * file.lengthSize + file.offsetSize);
    width = head.u16();
    firstBlock = file.length(head);
    largestDirect = file.length(head);
    offsetBytes = Math.ceilDiv(head.u16(), Byte.SIZE);
    head.skip(2);
    root = file.address(head);
    rootIsDirect = head.u16() == 0;
    Checksums.verify(head);
    if (width == 0 || firstBlock <= 0 || firstBlock > Math.min(largestDirect, Integer.MAX_VALUE)) {
      throw Reading.damaged("a heap is malformed");
    }
  }

  Cursor object(Cursor id) {
    int first = id.u8();
    return switch (first >> 4) {
      case TINY -> id.take(first % 16 + 1);
      case HUGE -> huge(id.unsigned(Math.min(id.remaining(), file.lengthSize)));
      default -> file.block(locate(id.unsigned(offsetBytes)), id.unsigned(id.remaining()), "");
    };
  }

  private long locate(long offset) {
    long block = root;
    long inside = offset;
    for (boolean direct = rootIsDirect; !direct && inside >= 0; ) {
      // The first two rows have blocks of the first size, and each later row doubles it.
      int row = Hdf5File.log2(inside / (width * firstBlock)) + 1;
      long size = firstBlock << Math.max(0, row - 1);
      inside -= row == 0 ? 0 : width * size;
      long entry = (long) row * width + inside / size;
      long entries = block + 5 + file.offsetSize + offsetBytes;
      block = file.address(file.block(entries + entry * file.offsetSize, file.offsetSize, ""));
      inside %= size;
      direct = size <= largestDirect;
    }
    return block + inside;
  }

  private Cursor huge(long id) {
    List<Cursor> found = new ArrayList<>();
    BTrees.version2(
        file,
        hugeTree,
        record -> {
          long address = file.address(record);
          long size = file.length(record);
          if (file.length(record) == id) {
            found.add(file.block(address, size, ""));
          }
        });
    if (found.isEmpty()) {
      throw Reading.damaged("an attribute is not in its heap");
    }
    return found.getFirst();
  }
}
