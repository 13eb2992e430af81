package dev.thresh.sweep;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A summary with one matrix a mode and one row an index, such as a factor's gradient. A block holds
 * only its own rows, so that a very long mode is not paid for once a block.
 */
public final class ModeSums implements Serializable {
  private static final long serialVersionUID = 1;

  private record Part(Box block, List<Matrix> rows) implements Serializable {}

  private final ArrayList<Part> parts = new ArrayList<>();

  /** Zeros for one block, with {@code columns[mode]} columns in each mode. */
  public ModeSums(Box block, int[] columns, Precision precision) {
    List<Matrix> rows = new ArrayList<>();
    for (int mode = 0; mode < columns.length; mode++) {
      rows.add(Matrix.zeros(precision, block.length(mode), columns[mode]));
    }
    parts.add(new Part(block, rows));
  }

  /** The view to add into for the indices that a tile of this block has in a mode. */
  public Matrix rows(int mode, Box tile) {
    Part own = parts.getFirst();
    int from = tile.start(mode) - own.block.start(mode);
    return own.rows.get(mode).rows(from, from + tile.length(mode));
  }

  /** Takes in the sums of later blocks; returns this. */
  public ModeSums plus(ModeSums next) {
    parts.addAll(next.parts);
    return this;
  }

  /** One mode's sums over all the blocks of a tensor, in double precision. */
  public Matrix total(int mode, Shape shape) {
    int columns = parts.getFirst().rows.get(mode).columns();
    Matrix total = Matrix.zeros(Precision.DOUBLE, shape.length(mode), columns);
    for (Part part : parts) {
      total.rows(part.block.start(mode), part.block.end(mode)).add(1, part.rows.get(mode));
    }
    return total;
  }
}
