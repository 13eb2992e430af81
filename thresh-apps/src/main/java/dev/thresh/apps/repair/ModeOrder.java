package dev.thresh.apps.repair;

import dev.thresh.tensor.Shape;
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

  private static final double SIGNIFICANCE = 3;

  /**
   * Where noise hides all order, it shows at values far out: all of them in a scanned drawing, and
   * the nearer ones in a picture of stars whose far ones are mostly outliers.
   */
  private static final List<Band> FAR = List.of(new Band(6, Float.MAX_VALUE), new Band(4, 32));

  private static final List<Band> ALL = List.of(new Band(0, Float.MAX_VALUE));

  /** So few columns may well be in some order by chance. */
  private static final int TABLE_COLUMNS = 32;

  private ModeOrder() {}

  /** The standard values of some magnitudes. */
  private record Band(float least, float most) {
    boolean holds(float value) {
      return Math.abs(value) >= least && Math.abs(value) <= most;
    }
  }

  /** Whether a mode counts the columns of a narrow table. */
  static boolean isColumns(Shape shape, int mode) {
    return shape.order() == 2
        && shape.length(mode) <= TABLE_COLUMNS
        && shape.length(1 - mode) > TABLE_COLUMNS;
  }

  /** Marks each axis of the canvas's grid, and returns the tensor's modes that are unordered. */
  static List<Integer> classify(Canvas canvas) {
    Grid grid = canvas.grid;
    double[] leads = new double[grid.axes()];
    double best = measure(canvas, ALL, leads);
    if (MIN_RELATIVE_LEAD * best < MIN_LEAD) {
      best = measure(canvas, FAR, leads);
    }
    List<Integer> unordered = new ArrayList<>();
    for (int axis = 0; axis < leads.length; axis++) {
      // The strokes of a drawing are too thin for the test to be trusted one axis at a time.
      grid.setOrdered(
          axis,
          (canvas.drawing && best >= MIN_LEAD ? best : leads[axis])
              >= Math.max(MIN_LEAD, MIN_RELATIVE_LEAD * best));
      if (!grid.isOrdered(axis)) {
        unordered.add(grid.mode(axis));
      }
    }
    return unordered;
  }

  /** Raises each axis's lead to its best in some bands, and returns the greatest. */
  private static double measure(Canvas canvas, List<Band> bands, double[] leads) {
    double best = 0;
    for (int axis = 0; axis < leads.length; axis++) {
      for (Band band : bands) {
        leads[axis] = Math.max(leads[axis], lead(canvas, axis, band));
      }
      best = Math.max(best, leads[axis]);
    }
    return best;
  }

  /**
   * A sign test, which outliers cannot sway: how much more often the next entry is closer than a
   * distant one than the reverse, from 0 to 1.
   */
  private static double lead(Canvas canvas, int axis, Band band) {
    Grid grid = canvas.grid;
    int length = grid.length(axis);
    if (length < 4 || isColumns(grid.shape, grid.mode(axis))) {
      return 0;
    }
    float[] values = canvas.observed;
    var random = new SplittableRandom(axis);
    int closer = 0;
    int decided = 0;
    // Drawing the same few entries again and again would make their luck look significant.
    int draws = Math.min(MAX_DRAWS, grid.entries());
    for (int draw = 0; draw < draws && decided < TRIALS; draw++) {
      int start = grid.fibreStart(axis, random.nextInt(grid.fibres(axis)));
      int index = random.nextInt(length - 1);
      int distant = (int) ((index + random.nextLong(2, length - 1)) % length);
      float value = values[start + index * grid.stride(axis)];
      float near = Math.abs(values[start + (index + 1) * grid.stride(axis)] - value);
      float far = Math.abs(values[start + distant * grid.stride(axis)] - value);
      if (band.holds(value) && (near < far || near > far)) {
        closer += near < far ? 1 : 0;
        decided++;
      }
    }
    // With few trials, as in a small table, a lead may be luck.
    int surplus = 2 * closer - decided;
    return surplus > SIGNIFICANCE * Math.sqrt(decided) ? (double) surplus / decided : 0;
  }
}
