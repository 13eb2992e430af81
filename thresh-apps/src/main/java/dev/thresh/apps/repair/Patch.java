package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Pool;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** Writes the estimate over the bad entries of a copy of the data; the rest keep their bytes. */
final class Patch {
  /** A change of one level is within the rounding of the data, and is not made. */
  private static final double MIN_STEPS = 1.5;

  /** Entries converted at a time. */
  private static final int RUN = 1 << 12;

  final Tensor result;
  final AtomicLong replaced = new AtomicLong();
  final AtomicLong filled = new AtomicLong();

  private final Tensor data;
  private final Canvas canvas;
  private final Units units;
  private final double span;

  /** Makes the result, in the memory of the canvas's spare array if it is of that size. */
  Patch(Tensor data, Canvas canvas, Units units, double span) {
    this.data = data;
    this.canvas = canvas;
    this.units = units;
    this.span = span;
    ElementType type = data.type();
    MemorySegment memory =
        type.bytes() == Float.BYTES
            ? MemorySegment.ofArray(canvas.spare)
            : Tensor.zeros(data.shape(), type).memory();
    result = Tensor.wrap(memory.copyFrom(data.memory()), type, data.byteOrder(), data.shape());
    var workspaces = new Pool<>(Workspace::new);
    canvas.inParallel(
        canvas.grid.entries(), RUN, (from, to) -> workspaces.lend(space -> space.patch(from, to)));
  }

  private final class Workspace {
    private final Buffer values = Buffer.zeros(data.type().precision(), RUN);
    private final int[] changed = new int[RUN];
    private final int bytes = data.type().bytes();
    private final Tensor encoded =
        Tensor.wrap(
            MemorySegment.ofArray(new byte[RUN * bytes]),
            data.type(),
            data.byteOrder(),
            Shape.of(RUN));

    void patch(int from, int to) {
      data.read(from, values, 0, to - from);
      int count = 0;
      int missing = 0;
      for (int position = from; position < to; position++) {
        int entry = canvas.grid.entry(position);
        byte kind = canvas.kinds[entry];
        if (kind == Kind.UNKNOWN || kind == Kind.CORRUPTED) {
          Levels levels = units.at(position);
          double old = values.get(position - from);
          double value = restore(canvas.estimate[entry], levels);
          double least = kind == Kind.UNKNOWN ? 0 : MIN_STEPS * levels.step();
          if (Double.isNaN(old) || Math.abs(value - old) > least) {
            missing += Double.isNaN(old) ? 1 : 0;
            values.set(count, value);
            changed[count++] = position;
          }
        }
      }
      encoded.write(0, values, 0, count);
      for (int i = 0; i < count; i++) {
        MemorySegment.copy(
            encoded.memory(), (long) i * bytes, result.memory(), (long) changed[i] * bytes, bytes);
      }
      filled.addAndGet(missing);
      replaced.addAndGet(count - missing);
    }
  }

  /** Whole numbers stay whole, and data with no negative value gets none. */
  private double restore(float standard, Levels levels) {
    double value = levels.centre() + standard * span * levels.unit();
    double least = levels.min() >= 0 ? 0 : data.type().min();
    return Math.clamp(levels.whole() ? Math.rint(value) : value, least, data.type().max());
  }
}
