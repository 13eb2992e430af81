package dev.thresh.sweep;

import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import java.util.Arrays;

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
    add(quantity, tile, values, 0, tile.shape().order());
  }

  /** The sums so far. */
  public ModeSums sums() {
    return sums;
  }

  /** Row and column sums of a near-square view leave two small problems: two passes in all. */
  private void add(int quantity, Box tile, Buffer values, int from, int to) {
    int count = (int) tile.shape().size(from, to);
    if (to - from == 1) {
      sums.rows(from, tile).columns(quantity, quantity + 1).add(1, Matrix.of(values, count, 1));
      return;
    }
    int middle = from + 1;
    while (middle < to - 1
        && tile.shape().size(from, middle + 1) <= tile.shape().size(middle, to)) {
      middle++;
    }
    int rows = (int) tile.shape().size(from, middle);
    Matrix view = Matrix.of(values, rows, count / rows);
    add(quantity, tile, rowSums(view), from, middle);
    add(quantity, tile, rowSums(view.transpose()), middle, to);
  }

  private Buffer rowSums(Matrix matrix) {
    if (ones.length() < matrix.columns()) {
      ones = Buffer.zeros(precision, matrix.columns());
      ones.fill(1, ones.length());
    }
    Buffer totals = Buffer.zeros(precision, matrix.rows());
    Blas.gemv(matrix, ones, totals);
    return totals;
  }
}
