package dev.thresh.apps.repair;

import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds the rows of a table and the frames of a stack that hold one value, which is rare elsewhere.
 * A low-rank model fits them, and local windows do not look across a list.
 */
final class BlankSlices {
  /** Smaller slices are constant by chance. */
  private static final int MIN_ENTRIES = 5;

  /** More blank slices are a state of the data. */
  private static final double MAX_SHARE = 0.2;

  /** The value makes up less of a table than this, and of pictures, which have backgrounds. */
  private static final double RARE_IN_TABLE = 0.01;

  private static final double RARE_IN_PICTURES = 0.3;

  /** In a series, the slice is this many usual changes from the next, as a base of 100 is not. */
  private static final double JUMP = 4;

  private BlankSlices() {}

  /** Accuses them. Those in a list of samples are kept, since nothing could replace them. */
  static void erase(Tensor data, Canvas canvas) {
    Grid grid = canvas.grid;
    boolean pictures = grid.orderedAxes() > 1;
    for (int axis = 0; axis < grid.axes(); axis++) {
      if ((pictures ? !grid.isOrdered(axis) : axis == 0) && grid.fibres(axis) >= MIN_ENTRIES) {
        erase(data, canvas, axis, pictures);
      }
    }
  }

  private static void erase(Tensor data, Canvas canvas, int axis, boolean pictures) {
    Grid grid = canvas.grid;
    var blank = new BitSet();
    for (int slice : canvas.select(grid.length(axis), i -> isBlank(data, grid, axis, i))) {
      blank.set(slice);
    }
    if (blank.isEmpty() || blank.cardinality() > MAX_SHARE * grid.length(axis)) {
      return;
    }
    double[] others =
        canvas
            .sample(0)
            .filter(entry -> !blank.get(grid.coordinate(entry, axis)))
            .mapToDouble(entry -> data.get(grid.indices(entry)))
            .toArray();
    double usual = canvas.usualChange(grid.stride(axis));
    for (int slice : blank.stream().toArray()) {
      double value = data.get(grid.indices(slice * grid.stride(axis)));
      long ties = Arrays.stream(others).filter(other -> other == value).count();
      if ((double) ties < (pictures ? RARE_IN_PICTURES : RARE_IN_TABLE) * others.length
          && (!grid.isOrdered(axis) || jump(canvas, axis, slice, blank) > JUMP * usual)) {
        grid.slice(axis, slice).forEach(i -> canvas.suspect(i, pictures || grid.isOrdered(axis)));
      }
    }
  }

  /** The median difference from the last slice that is not blank, or else from the next. */
  private static double jump(Canvas canvas, int axis, int slice, BitSet blank) {
    int last = blank.previousClearBit(slice);
    int offset = ((last < 0 ? blank.nextClearBit(slice) : last) - slice) * canvas.grid.stride(axis);
    float[] values = canvas.observed;
    return Ranks.medianSize(
        canvas.grid.slice(axis, slice).mapToDouble(i -> values[i] - values[i + offset]));
  }

  private static boolean isBlank(Tensor data, Grid grid, int axis, int slice) {
    int offset = slice * grid.stride(axis);
    double value = data.get(grid.indices(offset));
    return grid.slice(axis, slice).allMatch(entry -> data.get(grid.indices(entry)) == value);
  }
}
