package dev.thresh.sweep.summary;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sums a few quantities over each slice of each mode of one block. Not thread-safe. */
public final class SliceAdder {
  private final ModeSums sums;
  private final Precision precision;
  private Buffer ones;

  /** Starts at zero, with one column of the sums for each quantity. */
  public SliceAdder(Box block, int quantities, Precision precision) {
    int[] columns = new int[block.shape().order()];
    Arrays.fill(columns, quantities);
    sums = new ModeSums(block, columns, precision);
    this.precision = precision;
    ones = Buffer.zeros(precision, 0);
  }

  /** Adds a tile of one quantity. */
  public void add(int quantity, Box tile, Buffer values) {
    add(quantity, tile, values, null);
  }

  /**
   * The same with each entry times its weight, less the factor of the slice that it is added to.
   */
  public void add(int quantity, Box tile, Buffer values, @Nullable Separable weights) {
    add(quantity, tile, values, weights, 0, tile.shape().order());
  }

  /** Adds a tile of ones. */
  public void addOnes(int quantity, Box tile) {
    for (int mode = 0; mode < tile.shape().order(); mode++) {
      int length = tile.length(mode);
      Matrix column = sums.rows(mode, tile).columns(quantity, quantity + 1);
      column.add((double) tile.count() / length, Matrix.of(ones(length), length, 1));
    }
  }

  /** The sums so far. */
  public ModeSums sums() {
    return sums;
  }

  /** Row and column sums of a near-square view leave two small problems: two passes in all. */
  private void add(
      int quantity, Box tile, Buffer values, @Nullable Separable weights, int from, int to) {
    int count = (int) tile.shape().size(from, to);
    if (to - from == 1) {
      sums.rows(from, tile).columns(quantity, quantity + 1).add(1, Matrix.of(values, count, 1));
      return;
    }
    int middle = tile.shape().squarestSplit(from, to);
    int rows = (int) tile.shape().size(from, middle);
    Matrix view = Matrix.of(values, rows, count / rows);
    Buffer across =
        weights == null ? ones(count / rows) : weights.over(tile, middle, to, precision);
    add(quantity, tile, times(view, across), weights, from, middle);
    Buffer down = weights == null ? ones(rows) : weights.over(tile, from, middle, precision);
    add(quantity, tile, times(view.transpose(), down), weights, middle, to);
  }

  private Buffer ones(int length) {
    if (ones.length() < length) {
      ones = Buffer.zeros(precision, length);
      ones.fill(1, length);
    }
    return ones;
  }

  private Buffer times(Matrix matrix, Buffer vector) {
    Buffer totals = Buffer.zeros(precision, matrix.rows());
    Blas.gemv(matrix, vector, totals);
    return totals;
  }
}
