package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Tells axes whose order means something (space, time, wavelength) from lists (stations). */
final class ModeOrder {
  private static final int TRIALS = 4096;

  /**
   * A shuffled axis has a lead of 0, give or take 0.02. Pictures with 30% of impulses stay above
   * 0.2.
   */
  private static final double MIN_LEAD = 0.08;

  /** Stations listed line by line have some order, but far less than the time beside them. */
  private static final double MIN_RELATIVE_LEAD = 0.4;

  /** Mostly missing or constant data decides few trials, and is given more. */
  private static final int MAX_DRAWS = 16 * TRIALS;

  private ModeOrder() {}

  /** Marks each axis of the canvas's grid, and returns the tensor's modes that are unordered. */
  static List<Integer> classify(Canvas canvas) {
    Grid grid = canvas.grid;
    double[] leads = new double[grid.axes()];
    double needed = MIN_LEAD;
    for (int axis = 0; axis < leads.length; axis++) {
      leads[axis] = lead(canvas, axis);
      needed = Math.max(needed, MIN_RELATIVE_LEAD * leads[axis]);
    }
    List<Integer> unordered = new ArrayList<>();
    for (int axis = 0; axis < leads.length; axis++) {
      grid.setOrdered(axis, leads[axis] >= needed);
      if (!grid.isOrdered(axis)) {
        unordered.add(grid.mode(axis));
      }
    }
    return unordered;
  }

  /**
   * A sign test, which outliers cannot sway: how much more often the next entry is closer than a
   * distant one than the reverse, from -1 to 1.
   */
  private static double lead(Canvas canvas, int axis) {
    Grid grid = canvas.grid;
    int length = grid.length(axis);
    if (length < 4) {
      return 0;
    }
    float[] values = canvas.observed;
    var random = new SplittableRandom(axis);
    int closer = 0;
    int decided = 0;
    for (int draw = 0; draw < MAX_DRAWS && decided < TRIALS; draw++) {
      int start = grid.fibreStart(axis, random.nextInt(grid.fibres(axis)));
      int index = random.nextInt(length - 1);
      int distant = (int) ((index + random.nextLong(2, length - 1)) % length);
      float value = values[start + index * grid.stride(axis)];
      float near = Math.abs(values[start + (index + 1) * grid.stride(axis)] - value);
      float far = Math.abs(values[start + distant * grid.stride(axis)] - value);
      closer += near < far ? 1 : 0;
      decided += near < far || near > far ? 1 : 0;
    }
    return decided == 0 ? 1 : 2.0 * closer / decided - 1;
  }
}
