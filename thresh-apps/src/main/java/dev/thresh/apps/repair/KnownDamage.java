package dev.thresh.apps.repair;

import dev.thresh.io.Masks;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.BitSet;

/** The entries that the user marked as bad, repeated along the modes that the marks lack. */
final class KnownDamage {
  static final KnownDamage NONE = new KnownDamage(new BitSet());

  private final BitSet marks;

  private KnownDamage(BitSet marks) {
    this.marks = marks;
  }

  static KnownDamage of(TensorSource given, Shape data) {
    TensorSource damage = Masks.fit(given, data);
    int size = (int) data.size();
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
    return new KnownDamage(marks);
  }

  /** Whether the entry at a row-major position is marked. */
  boolean covers(int position) {
    return marks.get(position);
  }
}
