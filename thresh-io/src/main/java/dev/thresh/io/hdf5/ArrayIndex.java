package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import java.util.function.ObjLongConsumer;

/** Visits the entries of a fixed or an extensible array, with their numbers. */
final class ArrayIndex {
  private static final int CHECKSUM = Integer.BYTES;
  private static final int MAX_BITS = 32;

  private final Hdf5File file;
  private final ObjLongConsumer<Cursor> visit;

  /** A block's signature, version, client and the address of its header. */
  private final int prefix;

  private int entrySize;
  private long pageLength;

  ArrayIndex(Hdf5File file, ObjLongConsumer<Cursor> visit) {
    this.file = file;
    this.visit = visit;
    prefix = 6 + file.offsetSize;
  }

  void fixed(long address) {
    Cursor head = file.checked(address, 8 + file.lengthSize + file.offsetSize, "FAHD");
    head.skip(2);
    entrySize = Math.max(1, head.u8());
    pageLength = 1L << Math.min(head.u8(), MAX_BITS);
    long count = file.length(head);
    long block = file.address(head);
    if (block == Hdf5File.UNDEFINED) {
      return;
    }
    long pages = pages(count);
    long content = pages == 0 ? count * entrySize : Math.ceilDiv(pages, Byte.SIZE);
    Cursor data = body(block, "FADB", content);
    if (pages == 0) {
      entries(data, 0);
    } else {
      pages(block + prefix + content + CHECKSUM, data.bytes(content), 0, 0, count);
    }
  }

  /**
   * An index block holds the first entries, and points to super blocks. Super block k has 2^(k/2)
   * data blocks, each 2^((k+1)/2) times the smallest; those of the first few are listed directly.
   */
  void extensible(long address) {
    Cursor head = file.checked(address, 12 + 6L * file.lengthSize + file.offsetSize, "EAHD");
    head.skip(2);
    entrySize = Math.max(1, head.u8());
    int bits = Math.min(head.u8(), MAX_BITS);
    long number = head.u8();
    int smallest = head.u8();
    int fewestPointers = head.u8();
    pageLength = 1L << Math.min(head.u8(), MAX_BITS);
    head.skip(6L * file.lengthSize);
    long block = file.address(head);
    if (block == Hdf5File.UNDEFINED) {
      return;
    }
    int supers = 1 + bits - Hdf5File.log2(smallest);
    int direct = 2 * Hdf5File.log2(fewestPointers);
    long pointers = 2L * (fewestPointers - 1) + supers - direct;
    Cursor index = body(block, "EAIB", number * entrySize + pointers * file.offsetSize);
    entries(index.take(number * entrySize), 0);
    for (int k = 0; k < supers; k++) {
      var tier =
          new Tier(
              1L << (k / 2),
              (long) smallest << ((k + 1) / 2),
              number,
              Math.ceilDiv(bits, Byte.SIZE));
      if (k < direct) {
        dataBlocks(tier, index, new byte[0]);
      } else {
        superBlock(tier, file.address(index));
      }
      number += tier.blocks * tier.length;
    }
  }

  /**
   * The data blocks of a super block, each of which says in {@code offsetBytes} where it starts.
   */
  private record Tier(long blocks, long length, long first, int offsetBytes) {}

  private void superBlock(Tier tier, long address) {
    if (address != Hdf5File.UNDEFINED) {
      long bitmap = tier.blocks * Math.ceilDiv(pages(tier.length), Byte.SIZE);
      Cursor block =
          body(address, "EASB", tier.offsetBytes + bitmap + tier.blocks * file.offsetSize);
      block.skip(tier.offsetBytes);
      byte[] written = block.bytes(bitmap);
      dataBlocks(tier, block, written);
    }
  }

  private void dataBlocks(Tier tier, Cursor addresses, byte[] written) {
    long pages = pages(tier.length);
    for (long i = 0; i < tier.blocks; i++) {
      long address = file.address(addresses);
      long first = tier.first + i * tier.length;
      if (address != Hdf5File.UNDEFINED && pages > 0) {
        pages(
            address + prefix + tier.offsetBytes + CHECKSUM, written, i * pages, first, tier.length);
      } else if (address != Hdf5File.UNDEFINED) {
        Cursor data = body(address, "EADB", tier.offsetBytes + tier.length * entrySize);
        data.skip(tier.offsetBytes);
        entries(data, first);
      }
    }
  }

  /** How many pages a block of so many entries is cut into; 0 if it is not. */
  private long pages(long count) {
    return count > pageLength ? Math.ceilDiv(count, pageLength) : 0;
  }

  /** Visits the pages that a bitmap, highest bit first, marks as written. */
  private void pages(long address, byte[] written, long firstBit, long first, long count) {
    for (long page = 0; page < pages(count); page++) {
      int at = (int) ((firstBit + page) / Byte.SIZE);
      if (at < written.length && (written[at] & (0x80 >> ((firstBit + page) % Byte.SIZE))) != 0) {
        long size = Math.min(pageLength, count - page * pageLength) * entrySize;
        Cursor entries =
            file.checked(address + page * (pageLength * entrySize + CHECKSUM), size, "");
        entries(entries, first + page * pageLength);
      }
    }
  }

  private Cursor body(long address, String signature, long size) {
    Cursor block = file.checked(address, prefix + size, signature);
    block.skip(prefix - signature.length());
    return block;
  }

  private void entries(Cursor entries, long first) {
    for (long number = first; entries.remaining() > 0; number++) {
      visit.accept(entries.take(entrySize), number);
    }
  }
}
