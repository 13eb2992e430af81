package dev.thresh.tensor;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A dense array of any order, stored row-major (the last index varies fastest) in a Java array,
 * native memory or a mapped file. It may hold more than 2^31 entries. NaN stands for a missing
 * entry. Values written to an integer type are rounded and clamped to its range, and NaN becomes 0.
 *
 * <p>Threads may share a tensor as long as none writes an entry that another uses. {@link Algebra}
 * has the mathematics.
 */
public final class Tensor implements TensorSource, TensorSink {
  /** Entries copied at a time: small enough for the second-level cache. */
  private static final int CHUNK = 1 << 15;

  private final Shape shape;
  private final Elements elements;

  private Tensor(Shape shape, Elements elements) {
    if (elements.memory().byteSize() != shape.size() * elements.type().bytes()) {
      throw new BadInputException(
          "%d entries do not make a %s tensor"
              .formatted(elements.memory().byteSize() / elements.type().bytes(), shape));
    }
    this.shape = shape;
    this.elements = elements;
  }

  /**
   * A new tensor of zeros, which the garbage collector frees.
   *
   * @throws BadInputException if it does not fit in memory
   */
  public static Tensor zeros(Shape shape, ElementType type) {
    long bytes = shape.size() * type.bytes();
    try {
      if (Memory.fits((double) bytes)) {
        return wrap(allocate(shape.size(), type), type, ByteOrder.nativeOrder(), shape);
      }
    } catch (OutOfMemoryError _) {
      // The one allocation failed whole, so the heap is as it was.
    }
    throw Memory.refusal((double) bytes, "a " + shape + " " + type + " tensor");
  }

  private static MemorySegment allocate(long entries, ElementType type) {
    long bytes = entries * type.bytes();
    if (type == ElementType.of(type.precision()) && entries <= Buffer.MAX_LENGTH) {
      return Buffer.zeros(type.precision(), entries).segment();
    }
    return bytes <= Buffer.MAX_LENGTH
        ? MemorySegment.ofArray(new byte[(int) bytes])
        : Arena.ofAuto().allocate(bytes, Long.BYTES);
  }

  /** A new floating-point tensor of zeros. */
  public static Tensor zeros(Shape shape, Precision precision) {
    return zeros(shape, ElementType.of(precision));
  }

  /** A view of a row-major array. */
  public static Tensor wrap(double[] values, int... lengths) {
    return wrap(Buffer.wrap(values), Shape.of(lengths));
  }

  /** A view of a row-major array. */
  public static Tensor wrap(float[] values, int... lengths) {
    return wrap(Buffer.wrap(values), Shape.of(lengths));
  }

  /** A view of a whole row-major buffer. */
  public static Tensor wrap(Buffer values, Shape shape) {
    return wrap(
        values.segment(), ElementType.of(values.precision()), ByteOrder.nativeOrder(), shape);
  }

  /** A view of row-major memory of exactly the right size, such as a mapped file. */
  public static Tensor wrap(MemorySegment memory, ElementType type, ByteOrder order, Shape shape) {
    return new Tensor(shape, Elements.of(memory, type, order));
  }

  /** A copy of a matrix. */
  public static Tensor copyOf(Matrix matrix) {
    return wrap(matrix.copy().buffer(), Shape.of(matrix.rows(), matrix.columns()));
  }

  /**
   * A copy of nested arrays of numbers, such as a {@code double[][][]}, in their element type.
   *
   * @throws BadInputException if they are ragged, or hold anything but numbers
   */
  public static Tensor copyOf(Object[] nested) {
    return NestedArrays.read(nested);
  }

  /** A copy of any source, converted to a type. */
  public static Tensor copyOf(TensorSource source, ElementType type) {
    Tensor copy = zeros(source.shape(), type);
    copy(source, copy, Workers.all());
    return copy;
  }

  /** Copies all the entries of a source into a sink with as many. */
  public static void copy(TensorSource source, TensorSink sink, Workers workers) {
    long size = source.shape().size();
    long share = Math.max(CHUNK, Math.ceilDiv(size, 4L * workers.threads()));
    workers.forEach(
        (int) Math.ceilDiv(size, share),
        part -> {
          Buffer chunk = Buffer.zeros(source.type().precision(), Math.min(CHUNK, size));
          long end = Math.min(size, (part + 1) * share);
          for (long offset = part * share; offset < end; offset += CHUNK) {
            int count = (int) Math.min(CHUNK, end - offset);
            source.read(offset, chunk, 0, count);
            sink.write(offset, chunk, 0, count);
          }
        });
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public ElementType type() {
    return elements.type();
  }

  /** The stored bytes themselves, in {@link #byteOrder}. */
  public MemorySegment memory() {
    return elements.memory();
  }

  /** The order of the bytes of each entry in {@link #memory}. */
  public ByteOrder byteOrder() {
    return elements.byteOrder();
  }

  /** One entry. Reading boxes or runs is much faster for many. */
  public double get(int... index) {
    double[] value = new double[1];
    read(shape.offset(index), Buffer.wrap(value), 0, 1);
    return value[0];
  }

  /** Sets one entry. */
  public void set(double value, int... index) {
    write(shape.offset(index), Buffer.wrap(new double[] {value}), 0, 1);
  }

  /** The entries themselves, if they are a whole Java array of this precision. */
  @Nullable Buffer array(Precision precision) {
    Buffer array = elements.array();
    return array != null && array.precision() == precision ? array : null;
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    elements.read(offset, into, at, count);
  }

  @Override
  public void write(long offset, Buffer from, int at, int count) {
    elements.write(offset, from, at, count);
  }

  /** A row-major copy of the entries, of which there must be fewer than 2^31. */
  public Buffer toBuffer(Precision precision) {
    Buffer copy = Buffer.zeros(precision, shape.size());
    read(0, copy, 0, copy.length());
    return copy;
  }

  /** The same as a {@code double[]}. */
  public double[] toArray() {
    return toBuffer(Precision.DOUBLE).doubles();
  }

  /**
   * The same as nested arrays, such as {@code toArray(double[][][].class)} for three modes.
   *
   * @throws BadInputException if their depth is not the number of modes
   */
  public <A> A toArray(Class<A> nested) {
    return nested.cast(NestedArrays.write(this, nested));
  }

  /** A view of the same entries in another shape of the same size. */
  public Tensor reshape(Shape other) {
    return new Tensor(other, elements);
  }

  /** A view of indices {@code from} up to, but not including, {@code to} of mode 0. */
  public Tensor slices(int from, int to) {
    long slice = shape.stride(0) * type().bytes();
    MemorySegment part = memory().asSlice(from * slice, (to - from) * slice);
    return wrap(part, type(), byteOrder(), shape.with(0, to - from));
  }

  /** A copy of a box, in the same type. */
  public Tensor crop(Box box) {
    Tensor part = zeros(box.shape(), type());
    Tensor ordered = wrap(part.memory(), type(), byteOrder(), box.shape());
    long size = type().bytes();
    long written = 0;
    for (Box tile : box.tiles(box.rowTile(Buffer.MAX_LENGTH))) {
      long base = written;
      tile.forEachRun(
          shape,
          (offset, at, count) ->
              MemorySegment.copy(
                  memory(), offset * size, part.memory(), (base + at) * size, count * size));
      written += tile.count();
    }
    return ordered;
  }

  /** A copy, bit for bit, whose mode {@code k} is this one's mode {@code modes[k]}. */
  public Tensor permute(int... modes) {
    return permute(modes, Allocator.memory(), Workers.all());
  }

  /** The same, choosing where the copy lives and how many threads make it. */
  public Tensor permute(int[] modes, Allocator allocator, Workers workers) {
    Shape permuted = shape.permute(modes);
    Tensor copy = wrap(allocator.zeros(permuted, type()).memory(), type(), byteOrder(), permuted);
    new Permutation(this, copy, modes).run(workers);
    return copy;
  }

  @Override
  public String toString() {
    return shape + " " + type() + " tensor";
  }
}
