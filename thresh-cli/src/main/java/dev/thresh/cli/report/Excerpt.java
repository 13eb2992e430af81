package dev.thresh.cli.report;

/**
 * A box of the data as the page holds it.
 *
 * @param view the number of the view that it is for, or {@link View#NONE} if it serves all
 * @param from its first index in each mode
 * @param widths how many indices a cell covers in each mode
 * @param counts how many cells there are along each mode
 * @param cells in the {@link CellFormat}
 */
@SuppressWarnings("ArrayRecordComponent")
record Excerpt(int view, int[] from, int[] widths, int[] counts, byte[] cells) {
  static Excerpt of(int view, Lattice lattice, byte[] cells) {
    int[] from = new int[lattice.widths().length];
    for (int mode = 0; mode < from.length; mode++) {
      from[mode] = lattice.starts()[mode][0];
    }
    return new Excerpt(view, from, lattice.widths(), lattice.shape().lengths(), cells);
  }
}
