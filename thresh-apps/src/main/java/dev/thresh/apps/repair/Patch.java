package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Pool;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Writes the estimate over the bad entries of a copy of the data; the rest keep their bytes. */
final class Patch {
  /** A change of one level is within the rounding of the data, and is not made. */
  private static final double MIN_STEPS = 1.5;

  /** Entries converted at a time. */
  private static final int RUN = 1 << 12;

  final Tensor result;
  final @Nullable Tensor uncertainty;
  final AtomicLong replaced = new AtomicLong();
  final AtomicLong filled = new AtomicLong();

  private final float[] deviations;
  private final Tensor data;
  private final Box counted;
  private final boolean denoised;
  private final Canvas canvas;

  /** Makes the result, in the memory of the canvas's spare array if it is of that size. */
  Patch(Tensor data, Canvas canvas, Box counted, boolean denoised) {
    this.counted = counted;
    this.denoised = denoised;
    this.data = data;
    this.canvas = canvas;
    deviations = new float[canvas.spread.length];
    uncertainty =
        deviations.length == 0 ? null : Tensor.wrap(Buffer.wrap(deviations), data.shape());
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
      int damaged = 0;
      for (int position = from; position < to; position++) {
        int entry = canvas.grid.entry(position);
        byte kind = canvas.kinds[entry];
        boolean bad = kind == Kind.UNKNOWN || kind == Kind.CORRUPTED;
        // A wild value that was found sound is cut off in the canvas, and has no better estimate.
        if (bad || (denoised && kind != Kind.WILD)) {
          Levels levels = canvas.units.at(position);
          double old = values.get(position - from);
          double value = restore(canvas.estimate[entry], levels);

          if (Double.isNaN(old) || Math.abs(value - old) > leastChange(kind, levels)) {
            if (bad && isCounted(position)) {
              missing += Double.isNaN(old) ? 1 : 0;
              damaged += Double.isNaN(old) ? 0 : 1;
            }
            values.set(count, value);
            if (deviations.length > 0) {
              deviations[position] =
                  Canvas.narrow(canvas.spread[entry] * canvas.span * levels.unit());
            }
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
      replaced.addAndGet(damaged);
    }
  }

  private double leastChange(byte kind, Levels levels) {
    return kind == Kind.UNKNOWN || denoised ? 0 : MIN_STEPS * levels.step();
  }

  private boolean isCounted(int position) {
    Shape shape = data.shape();
    for (int mode = 0; mode < shape.order() && counted.shape().size() < shape.size(); mode++) {
      long index = position / shape.stride(mode) % shape.length(mode);
      if (index < counted.start(mode) || index >= counted.end(mode)) {
        return false;
      }
    }
    return true;
  }

  /** Whole numbers stay whole, and data with no negative value gets none. */
  private double restore(float standard, Levels levels) {
    double value = levels.centre() + standard * canvas.span * levels.unit();
    double least = levels.min() >= 0 ? 0 : data.type().min();
    return Math.clamp(levels.whole() ? Math.rint(value) : value, least, data.type().max());
  }
}
