package dev.thresh.apps.repair;

import java.util.Arrays;

/**
 * Finds fibres that are off by one amount from end to end, as a hot pixel is through a stack of
 * frames. Each entry of one predicts the next, so the fibre must be compared as a whole with the
 * eight around it. A star raises those too, and a time course is not constant.
 */
final class HotPixels {
  private static final int MIN_LENGTH = 5;

  /** The offset is this many times the range of the fibres around, but for the two extremes. */
  private static final float SHARPNESS = 4.5f;

  /** It is also this many times its own entries' median deviation, and the scene's usual change. */
  private static final float CONSTANCY = 6;

  private final Canvas canvas;
  private final Grid grid;
  private final int axis;
  private final double least;
  private final int[] ring;

  private HotPixels(Canvas canvas, int axis, int[] across, float step) {
    this.canvas = canvas;
    this.axis = axis;
    least = Math.max(step, canvas.usualChange(across[1]));
    grid = canvas.grid;
    ring = Grid.ring(across);
  }

  /** Makes the entries of such fibres unknown. */
  static void erase(Canvas canvas, float step) {
    Grid grid = canvas.grid;
    for (int axis = 0; axis < grid.axes(); axis++) {
      int[] across = grid.planeAcross(axis);
      if (across.length > 1 && grid.length(axis) >= MIN_LENGTH) {
        new HotPixels(canvas, axis, across, step).erase();
      }
    }
  }

  private void erase() {
    boolean[] hot = new boolean[grid.fibres(axis)];
    canvas.inParallel(
        hot.length,
        Canvas.RUN,
        (from, to) -> {
          for (int fibre = from; fibre < to; fibre++) {
            int start = grid.fibreStart(axis, fibre);
            hot[fibre] = mayBeHot(start) && isHot(start);
          }
        });
    canvas.forgetFibres(axis, hot);
  }

  /** Whether three of five entries are well above all but one of those around them, or below. */
  private boolean mayBeHot(int start) {
    float margin = (float) (CONSTANCY * least / 2);
    int votes = 0;
    for (int probe = 0; probe < MIN_LENGTH && Math.abs(votes) + MIN_LENGTH - probe >= 3; probe++) {
      int entry = start + (grid.length(axis) - 1) / (MIN_LENGTH - 1) * probe * grid.stride(axis);
      int signs = 0;
      for (int k = 0; k < ring.length && k - Math.abs(signs) <= 2; k++) {
        float excess = excess(entry, ring[k]);
        signs += excess > margin ? 1 : excess < -margin ? -1 : 0;
      }
      votes += signs / (ring.length - 2);
    }
    return Math.abs(votes) >= 3;
  }

  private boolean isHot(int start) {
    double[] offsets = new double[ring.length];
    double[] scatters = new double[ring.length];
    double[] fibre = new double[grid.length(axis)];
    for (int k = 0; k < ring.length; k++) {
      int offset = ring[k];
      Arrays.setAll(fibre, i -> excess(start + i * grid.stride(axis), offset));
      double median = Ranks.quantile(fibre, 0.5);
      Arrays.setAll(fibre, i -> Math.abs(fibre[i] - median));
      offsets[k] = median;
      scatters[k] = Ranks.quantile(fibre, 0.5);
    }
    double size = Math.abs(Ranks.quantile(offsets, 0.5));
    return size > SHARPNESS * (offsets[ring.length - 2] - offsets[1])
        && size > CONSTANCY * Math.max(least, Ranks.quantile(scatters, 0.5));
  }

  private float excess(int entry, int offset) {
    return canvas.observed[entry] - canvas.observed[grid.wrapEntry(entry, offset)];
  }
}
