package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The entries that the user marked as bad. */
final class KnownDamage {

  private final BitSet marks;

  private KnownDamage(BitSet marks) {
    this.marks = marks;
  }

  /** Reads a box of marks that have the data's shape, if there are any. */
  static KnownDamage of(@Nullable TensorSource damage, Box box) {
    var marks = new BitSet();
    if (damage != null) {
      Buffer run = Buffer.zeros(damage.type().precision(), Canvas.RUN);
      int position = 0;
      for (Box tile : box.tiles(box.rowTile(Canvas.RUN))) {
        damage.read(tile, run);
        for (int i = 0; i < tile.count(); i++, position++) {
          // NaN, an empty cell of a table, is no mark.
          if (Math.abs(run.get(i)) > 0) {
            marks.set(position);
          }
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
