package dev.thresh.apps.repair;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.BitSet;

/** The entries that the user marked as bad, repeated along the modes that the marks lack. */
final class KnownDamage {
  static final KnownDamage NONE = new KnownDamage(new BitSet(), 1, 1);

  private final BitSet marks;
  private final int size;
  private final int stride;

  private KnownDamage(BitSet marks, int size, int stride) {
    this.marks = marks;
    this.size = size;
    this.stride = stride;
  }

  /** Reads marks whose shape is that of one run of the data's modes. */
  static KnownDamage of(TensorSource damage, Shape data) {
    int stride = (int) data.stride(lastMode(damage.shape(), data));
    int size = (int) damage.shape().size();
    var marks = new BitSet(size);
    Buffer run = Buffer.zeros(damage.type().precision(), Canvas.RUN);
    for (long from = 0; from < size; from += Canvas.RUN) {
      int count = (int) Math.min(Canvas.RUN, size - from);
      damage.read(from, run, 0, count);
      for (int i = 0; i < count; i++) {
        // NaN, an empty cell of a table, is no mark.
        if (Math.abs(run.get(i)) > 0) {
          marks.set((int) from + i);
        }
      }
    }
    return new KnownDamage(marks, size, stride);
  }

  private static int lastMode(Shape damage, Shape data) {
    int last = -1;
    int fits = 0;
    for (int end = damage.order(); end <= data.order(); end++) {
      int[] run = Arrays.copyOfRange(data.lengths(), end - damage.order(), end);
      if (Arrays.equals(run, damage.lengths())) {
        last = end - 1;
        fits++;
      }
    }
    if (fits != 1) {
      throw new BadInputException(
          "the damage is %s, which fits the %s data in %s; give it the data's shape"
              .formatted(damage, data, fits == 0 ? "no way" : "several ways"));
    }
    return last;
  }

  /** Whether the entry at a row-major position is marked. */
  boolean covers(int position) {
    return !marks.isEmpty() && marks.get(position / stride % size);
  }
}
