package dev.thresh.sweep.summary;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.io.Serializable;
import java.util.ArrayList;

/**
 * A summary with one matrix a mode and one row an index, such as a factor's gradient. A block holds
 * only its own rows, so that a very long mode is not paid for once a block, and blocks with the
 * same rows add up as they merge, so that the total is the size of the factors.
 */
public final class ModeSums implements Serializable {
  private static final long serialVersionUID = 1;

  private record Part(int mode, int start, Matrix rows) implements Serializable {
    boolean matches(Part other) {
      return mode == other.mode && start == other.start && rows.rows() == other.rows.rows();
    }

    Part plus(Part next) {
      Matrix sum = rows.precision() == Precision.DOUBLE ? rows : rows.copy(Precision.DOUBLE);
      return new Part(mode, start, sum.add(1, next.rows));
    }
  }

  /** The first block's, in the order of the modes, and then those with other rows. */
  private final ArrayList<Part> parts = new ArrayList<>();

  /** Zeros for one block, with {@code columns[mode]} columns in each mode. */
  public ModeSums(Box block, int[] columns, Precision precision) {
    for (int mode = 0; mode < columns.length; mode++) {
      Matrix zeros = Matrix.zeros(precision, block.length(mode), columns[mode]);
      parts.add(new Part(mode, block.start(mode), zeros));
    }
  }

  /** The view to add into for the indices that a tile of this block has in a mode. */
  public Matrix rows(int mode, Box tile) {
    Part own = parts.get(mode);
    int from = tile.start(mode) - own.start;
    return own.rows.rows(from, from + tile.length(mode));
  }

  /** Takes in the sums of later blocks; returns this. */
  public ModeSums plus(ModeSums next) {
    for (Part part : next.parts) {
      int at = 0;
      while (at < parts.size() && !parts.get(at).matches(part)) {
        at++;
      }
      if (at == parts.size()) {
        parts.add(part);
      } else {
        parts.set(at, parts.get(at).plus(part));
      }
    }
    return this;
  }

  /** One mode's sums over all the blocks of a tensor, in double precision. */
  public Matrix total(int mode, Shape shape) {
    int columns = parts.get(mode).rows.columns();
    Matrix total = Matrix.zeros(Precision.DOUBLE, shape.length(mode), columns);
    for (Part part : parts) {
      if (part.mode == mode) {
        total.rows(part.start, part.start + part.rows.rows()).add(1, part.rows);
      }
    }
    return total;
  }
}
