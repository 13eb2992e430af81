package dev.thresh.io.format;

import dev.thresh.Workers;
import dev.thresh.io.ReadOptions;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;

/** Entries that lie back to back in a file, as its header describes them. */
public record RawArray(Shape shape, ElementType type, ByteOrder byteOrder, boolean columnMajor) {
  /** Deflate cannot shrink anything by more than this. */
  public static final int MAX_DEFLATION = 1032;

  public long bytes() {
    return shape.size() * type.bytes();
  }

  /** Refuses a header that promises more bytes than the file can give. */
  public void checkWithin(double available) {
    if ((double) bytes() > available) {
      throw Reading.damaged(
          "it is truncated: its %s %s entries need %s"
              .formatted(shape, type, Memory.describe((double) bytes())));
    }
  }

  /** A view of the file, or a copy if that is column-major. */
  public Tensor map(Path file, long offset, ReadOptions options) throws IOException {
    return view(Streams.map(file, options), offset, options);
  }

  /** The same for a file that is mapped already. */
  public Tensor view(MemorySegment file, long offset, ReadOptions options) {
    checkWithin((double) (file.byteSize() - offset));
    return arrange(Streams.within(file, offset, bytes()), options);
  }

  /** Room for the entries as they lie in the file, if there is room to arrange them too. */
  public MemorySegment allocate(ReadOptions options) {
    options.allocator().require((columnMajor ? 2.0 : 1.0) * bytes(), "reading it");
    return options.allocator().zeros(shape, type).memory();
  }

  /** Copies the entries from a stream that can give at most {@code available} bytes. */
  public Tensor read(InputStream in, double available, ReadOptions options) throws IOException {
    checkWithin(available);
    if (Transposition.suits(this)) {
      return new Transposition(this, options.allocator()).read(in, options.workers());
    }
    MemorySegment memory = allocate(options);
    Streams.fill(memory, in);
    return arrange(memory, options);
  }

  /** The row-major tensor of entries that lie in memory as they do in the file. */
  public Tensor arrange(MemorySegment memory, ReadOptions options) {
    if (!columnMajor) {
      return Tensor.wrap(memory, type, byteOrder, shape);
    }
    options.allocator().require((double) bytes(), "reading it");
    Tensor stored = Tensor.wrap(memory, type, byteOrder, reversed(shape));
    return reverse(stored, options.allocator(), options.workers());
  }

  /** A copy with its modes in the opposite order: row-major to column-major, and back. */
  public static Tensor reverse(Tensor tensor, Allocator allocator, Workers workers) {
    return tensor.permute(reversal(tensor.shape()), allocator, workers);
  }

  /** Copies a tensor, bit for bit, into a box of one of the same type and byte order. */
  public static void paste(Tensor part, Box box, Tensor whole) {
    paste(part.memory(), box, whole.memory(), whole.shape(), whole.type().bytes());
  }

  /** The same for entries of any size in bytes. */
  public static void paste(
      MemorySegment part, Box box, MemorySegment whole, Shape shape, long size) {
    box.forEachRun(
        shape,
        (offset, at, count) ->
            MemorySegment.copy(part, at * size, whole, offset * size, count * size));
  }

  public static Shape reversed(Shape shape) {
    return shape.permute(reversal(shape));
  }

  private static int[] reversal(Shape shape) {
    int[] modes = new int[shape.order()];
    Arrays.setAll(modes, k -> modes.length - 1 - k);
    return modes;
  }
}
