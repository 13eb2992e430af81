package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.List;

/** The chunks of an array that have been written, by any of the six ways of listing them. */
final class ChunkIndex {
  private static final int SINGLE = 1;
  private static final int IMPLICIT = 2;
  private static final int FIXED_ARRAY = 3;
  private static final int EXTENSIBLE_ARRAY = 4;
  private static final int B_TREE = 5;
  private static final int UNFILTERED_EDGES = 1;
  private static final int FILTERED_SINGLE = 2;

  /** Leaves room in an array for what a filter adds. */
  private static final int MAX_CHUNK_BYTES = 1_900_000_000;

  /**
   * One stored chunk.
   *
   * @param skippedFilters a bit for each filter that was not applied to it
   * @param inside the part of the array that it holds, which at an edge is less than {@code whole}
   */
  record Chunk(long address, long size, int skippedFilters, Shape whole, Box inside) {}

  private final Hdf5File file;
  private final Dataspace space;
  private final Shape shape;
  private final int flags;
  private final long chunkBytes;
  private final List<Chunk> chunks = new ArrayList<>();
  private long covered;

  /** Reads the rest of a layout message; before version 3, its order came earlier. */
  ChunkIndex(Hdf5File file, Dataspace space, long entry, Cursor layout, int version, int oldOrder) {
    this.file = file;
    this.space = space;
    flags = version > 3 ? layout.u8() : 0;
    // The size of an entry counts as one more mode.
    int order = (version < 3 ? oldOrder : layout.u8()) - 1;
    long tree = version > 3 ? Hdf5File.UNDEFINED : file.address(layout);
    int width = version > 3 ? layout.u8() : Integer.BYTES;
    long[] lengths = new long[space.lengths().length];
    for (int mode = 0; mode < lengths.length; mode++) {
      lengths[mode] = layout.unsigned(width);
    }
    if (order != lengths.length || (version >= 3 && layout.unsigned(width) != entry)) {
      throw Reading.damaged("its chunks do not match its array");
    }
    shape = Shape.of(lengths);
    if ((double) shape.size() * (double) entry > MAX_CHUNK_BYTES) {
      throw Unsupported.hdf5("chunks of more than 1.9 GB");
    }
    chunkBytes = shape.size() * entry;
    if (version > 3) {
      list(layout);
    } else if (tree != Hdf5File.UNDEFINED) {
      BTrees.version1(file, tree, Long.BYTES * (order + 2), this::addOld);
    }
  }

  List<Chunk> chunks() {
    return chunks;
  }

  int chunkBytes() {
    return (int) chunkBytes;
  }

  boolean isComplete() {
    return covered == space.size();
  }

  private void list(Cursor layout) {
    int kind = layout.u8();
    boolean filtered = kind == SINGLE && (flags & FILTERED_SINGLE) != 0;
    long size = filtered ? file.length(layout) : chunkBytes;
    int skipped = filtered ? (int) layout.u32() : 0;
    // These parameters are repeated in the index's own header.
    layout.skip(kind == FIXED_ARRAY ? 1 : kind == EXTENSIBLE_ARRAY ? 5 : kind == B_TREE ? 6 : 0);
    long address = file.address(layout);
    if (address == Hdf5File.UNDEFINED) {
      return;
    }
    switch (kind) {
      case SINGLE -> add(new long[shape.order()], address, size, skipped);
      case IMPLICIT -> listImplicit(address);
      case FIXED_ARRAY -> new ArrayIndex(file, this::addNumbered).fixed(address);
      case EXTENSIBLE_ARRAY -> new ArrayIndex(file, this::addNumbered).extensible(address);
      case B_TREE -> BTrees.version2(file, address, this::addKeyed);
      default -> throw Unsupported.hdf5("a chunk index newer than HDF5 2.2");
    }
  }

  private void listImplicit(long address) {
    double count = 1;
    for (int mode = 0; mode < shape.order(); mode++) {
      count *= (double) mostChunks(mode);
    }
    Streams.within(file.bytes(), address, (long) (count * (double) chunkBytes));
    for (long number = 0; number < (long) count; number++) {
      add(place(number), address + number * chunkBytes, chunkBytes, 0);
    }
  }

  private void addOld(Cursor record) {
    long size = record.u32();
    int skipped = (int) record.u32();
    long[] place = new long[shape.order()];
    for (int mode = 0; mode < place.length; mode++) {
      place[mode] = record.unsigned(Long.BYTES) / shape.length(mode);
    }
    record.skip(Long.BYTES);
    add(place, file.address(record), size, skipped);
  }

  private void addKeyed(Cursor record) {
    Cursor entry = record.take(record.remaining() - (long) Long.BYTES * shape.order());
    long[] place = new long[shape.order()];
    for (int mode = 0; mode < place.length; mode++) {
      place[mode] = record.unsigned(Long.BYTES);
    }
    addEntry(place, entry);
  }

  private void addNumbered(Cursor entry, long number) {
    addEntry(place(number), entry);
  }

  /** An address and, if there are filters, a size of whatever width is left, and their mask. */
  private void addEntry(long[] place, Cursor entry) {
    long address = file.address(entry);
    boolean filtered = entry.remaining() > Integer.BYTES;
    long size = filtered ? entry.unsigned(entry.remaining() - Integer.BYTES) : chunkBytes;
    add(place, address, size, filtered ? (int) entry.u32() : 0);
  }

  /**
   * Chunks are numbered in row-major order over the extent that the array may grow to, not the one
   * that it has, with an unlimited mode as the slowest.
   */
  private long[] place(long number) {
    long[] place = new long[shape.order()];
    int slowest = 0;
    for (int mode = 0; mode < place.length; mode++) {
      slowest = space.limits()[mode] == Hdf5File.UNDEFINED ? mode : slowest;
    }
    long rest = number;
    for (int mode = place.length - 1; mode >= 0; mode--) {
      if (mode != slowest) {
        place[mode] = rest % mostChunks(mode);
        rest /= mostChunks(mode);
      }
    }
    place[slowest] = rest;
    return place;
  }

  private long mostChunks(int mode) {
    return Math.max(1, Math.ceilDiv(space.limits()[mode], shape.length(mode)));
  }

  private void add(long[] place, long address, long size, int skipped) {
    int[] start = new int[place.length];
    int[] lengths = new int[place.length];
    for (int mode = 0; mode < place.length; mode++) {
      long length = space.lengths()[mode];
      if (address == Hdf5File.UNDEFINED
          || Long.compareUnsigned(place[mode], Math.ceilDiv(length, shape.length(mode))) >= 0) {
        return;
      }
      start[mode] = (int) place[mode] * shape.length(mode);
      lengths[mode] = (int) Math.min(shape.length(mode), length - start[mode]);
    }
    Shape inside = Shape.of(lengths);
    boolean raw = (flags & UNFILTERED_EDGES) != 0 && !inside.equals(shape);
    chunks.add(new Chunk(address, size, raw ? -1 : skipped, shape, Box.at(start, inside)));
    covered += inside.size();
  }
}
