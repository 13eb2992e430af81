package dev.thresh.apps.repair;

import java.util.Arrays;

/**
 * Finds the rows of a table that a low-rank model does not explain, though it explains the others.
 * The noise model gives such a row a deviation of its own, so none of its entries is an outlier. It
 * may be nonsense or a sample of another kind.
 */
final class OddRows {
  /** A shorter row is fitted whatever it holds. */
  private static final int MIN_ENTRIES = 5;

  /** An odd row keeps this share of its distance from the columns' medians as misfit. */
  private static final double UNEXPLAINED = 0.4;

  /** More such rows are a state of the data, as days are beside nights. */
  private static final double MAX_SHARE = 0.1;

  private OddRows() {}

  /** Makes them suspect, given the model in the estimate. */
  static void note(Canvas canvas) {
    Grid grid = canvas.grid;
    if (grid.fibres(0) >= MIN_ENTRIES) {
      note(canvas, misfits(canvas, 0));
      // A model can bend to one row, but in a series the rows beside it are a second opinion.
      if (grid.isOrdered(0)) {
        note(canvas, misfits(canvas, grid.stride(0)));
      }
    }
  }

  private static void note(Canvas canvas, float[] work) {
    Grid grid = canvas.grid;
    var columns = new Fibres(grid.layout, 1);
    double[] misfits = medianSizes(grid, work);
    columns.forEach(work, canvas.workers, Fibres::scale);
    double[] scaled = medianSizes(grid, work);
    double usual = Ranks.medianSize(Arrays.stream(scaled));
    var tail = new Tail();
    Arrays.stream(scaled).forEach(size -> tail.add(size / usual, 1));
    double cutoff = usual * tail.cutoff(Tail.EVIDENCE);
    long odd = Arrays.stream(scaled).filter(size -> size > cutoff).count();
    if (odd > 0 && (double) odd < MAX_SHARE * scaled.length) {
      System.arraycopy(canvas.observed, 0, work, 0, work.length);
      columns.forEach(work, canvas.workers, Fibres::centre);
      double[] distances = medianSizes(grid, work);
      for (int row = 0; row < scaled.length; row++) {
        if (scaled[row] > cutoff && misfits[row] > UNEXPLAINED * distances[row]) {
          grid.slice(0, row).forEach(canvas.suspects::set);
        }
      }
    }
  }

  /** Each entry's distance from the model so far before or after it, whichever is nearer. */
  private static float[] misfits(Canvas canvas, int apart) {
    Grid grid = canvas.grid;
    float[] misfits = new float[grid.entries()];
    for (int i = 0; i < misfits.length; i++) {
      misfits[i] =
          canvas.kinds[i] == Kind.UNKNOWN
              ? Float.NaN
              : Math.min(
                  Math.abs(canvas.observed[i] - canvas.estimate[grid.wrapEntry(i, -apart)]),
                  Math.abs(canvas.observed[i] - canvas.estimate[grid.wrapEntry(i, apart)]));
    }
    return misfits;
  }

  private static double[] medianSizes(Grid grid, float[] values) {
    double[] sizes = new double[grid.length(0)];
    Arrays.setAll(sizes, row -> Ranks.medianSize(grid.slice(0, row).mapToDouble(i -> values[i])));
    return sizes;
  }
}
