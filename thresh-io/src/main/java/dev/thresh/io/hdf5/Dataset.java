package dev.thresh.io.hdf5;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.format.Values;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One array of an HDF5 file, mapped or read chunk by chunk, so that it may exceed 2 GB. */
public final class Dataset {
  static final int CONTIGUOUS = 1;
  private static final int COMPACT = 0;
  private static final int CHUNKED = 2;
  private static final int FILL_DEFINED = 0x20;

  /** The most that is read of an array that only describes another. */
  private static final int MAX_DESCRIPTION_BYTES = 1 << 28;

  private final Hdf5File file;
  private final Node node;
  private final Datatype type;
  private final Dataspace space;

  Dataset(Hdf5File file, Node node) {
    this.file = file;
    this.node = node;
    type = Datatype.read(required(node, Message.DATATYPE));
    space = Dataspace.read(file, required(node, Message.DATASPACE));
  }

  private static Cursor required(Node node, int code) {
    Cursor message = node.message(code);
    if (message == null) {
      throw Reading.damaged("an array has no type or no shape");
    }
    return message;
  }

  /** As h5py has them. */
  public long[] lengths() {
    return space.lengths().clone();
  }

  /** Whether it holds numbers, even of a kind that {@link #read} refuses. */
  public boolean isNumeric() {
    return type.kind() == Datatype.Kind.NUMBER || type.kind() == Datatype.Kind.COMPLEX;
  }

  /** Whether each entry is a single byte of text. */
  public boolean holdsCharacters() {
    return type.kind() == Datatype.Kind.TEXT && type.size() == 1;
  }

  /**
   * The numbers, with the fill value wherever none was written.
   *
   * @param reversed whether to take the modes in the opposite order, as MATLAB does
   */
  public Tensor read(boolean reversed, ReadOptions options) {
    ElementType number = type.number();
    if (number == null) {
      throw type.kind() == Datatype.Kind.COMPLEX
          ? Unsupported.complex("abs")
          : Unsupported.hdf5("numbers of an unusual width");
    }
    Shape shape = Shape.of(space.lengths().length == 0 ? new long[] {1} : space.lengths());
    var array =
        new RawArray(reversed ? RawArray.reversed(shape) : shape, number, type.order(), reversed);
    MemorySegment entries =
        entries(array.bytes(), () -> array.allocate(options), options.workers());
    if (entries == null) {
      throw new BadInputException("nothing was ever written to its array");
    }
    return array.arrange(entries, options);
  }

  /** A small array of numbers, text or references, as a vector; null if it is none of those. */
  public @Nullable Values values() {
    if (space.size() == 0 || (double) space.size() * (double) type.size() > MAX_DESCRIPTION_BYTES) {
      return null;
    }
    int bytes = (int) (space.size() * type.size());
    Memory.require(3.0 * bytes, "reading it");
    Supplier<MemorySegment> room = () -> MemorySegment.ofArray(new byte[bytes]);
    MemorySegment entries = bytes == 0 ? null : entries(bytes, room, new Workers(1));
    Cursor content =
        Cursor.of(entries == null ? fill(room.get()) : entries, 0, bytes, ByteOrder.LITTLE_ENDIAN);
    return holdsCharacters() && space.lengths().length > 1
        ? Values.Texts.split(content, space.lengths()[space.lengths().length - 1])
        : type.decode(file, content, space.size());
  }

  /** The entries as they are stored, in row-major order; null if none was ever written. */
  private @Nullable MemorySegment entries(
      long bytes, Supplier<MemorySegment> room, Workers workers) {
    if (node.message(Message.EXTERNAL_FILES) != null) {
      throw Unsupported.hdf5("data in external files");
    }
    Cursor layout = required(node, Message.LAYOUT);
    int version = layout.u8();
    int oldOrder = version < 3 ? layout.u8() : 0;
    int storage = layout.u8();
    layout.skip(version < 3 ? 5 : 0);
    if (version > 5 || storage > CHUNKED) {
      throw Unsupported.hdf5(version > 5 ? "a layout newer than HDF5 2.2" : "a virtual dataset");
    }
    if (storage == COMPACT) {
      layout.skip(version < 3 ? Integer.BYTES * (oldOrder + 1L) : Short.BYTES);
      return MemorySegment.ofArray(layout.bytes(bytes));
    }
    if (storage == CONTIGUOUS) {
      long address = file.address(layout);
      return address == Hdf5File.UNDEFINED ? null : Streams.within(file.bytes(), address, bytes);
    }
    var index = new ChunkIndex(file, space, type.size(), layout, version, oldOrder);
    if (index.chunks().isEmpty()) {
      return null;
    }
    var filters = new Filters(node.message(Message.FILTERS), index.chunkBytes());
    Memory.require(3.0 * index.chunkBytes() * workers.threads(), "reading it");
    MemorySegment memory = index.isComplete() ? room.get() : fill(room.get());
    workers.forEach(index.chunks().size(), i -> place(index.chunks().get(i), filters, memory));
    return memory;
  }

  /** Copies the part of a chunk that lies inside the array. */
  private void place(ChunkIndex.Chunk chunk, Filters filters, MemorySegment memory) {
    MemorySegment stored = Streams.within(file.bytes(), chunk.address(), chunk.size());
    MemorySegment entries = filters.undo(stored, chunk.skippedFilters());
    Shape shape = chunk.whole();
    Box inside = chunk.inside();
    long size = type.size();
    if (!inside.shape().equals(shape)) {
      MemorySegment whole = entries;
      var part = MemorySegment.ofArray(new byte[(int) (inside.count() * size)]);
      Box.whole(inside.shape())
          .forEachRun(
              shape,
              (offset, at, count) ->
                  MemorySegment.copy(whole, offset * size, part, at * size, count * size));
      entries = part;
    }
    RawArray.paste(entries, inside, memory, Shape.of(space.lengths()), size);
  }

  private MemorySegment fill(MemorySegment zeros) {
    byte[] value = fillValue();
    if (value.length == type.size() && !Arrays.equals(value, new byte[value.length])) {
      MemorySegment.copy(value, 0, zeros, JAVA_BYTE, 0, value.length);
      for (long done = value.length; done < zeros.byteSize(); done *= 2) {
        MemorySegment.copy(zeros, 0, zeros, done, Math.min(done, zeros.byteSize() - done));
      }
    }
    return zeros;
  }

  private byte[] fillValue() {
    Cursor message = node.message(Message.FILL_VALUE);
    if (message == null) {
      message = node.message(Message.OLD_FILL_VALUE);
      return message == null ? new byte[0] : message.bytes(message.u32());
    }
    boolean flagged = message.u8() >= 3;
    message.skip(flagged ? 0 : 2);
    boolean defined = (message.u8() & (flagged ? FILL_DEFINED : 0xff)) != 0;
    return defined ? message.bytes(Math.max(0, (int) message.u32())) : new byte[0];
  }
}
