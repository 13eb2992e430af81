package dev.thresh.apps.repair;

import dev.thresh.tensor.Shape;
import java.util.Arrays;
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

  /** Trials at one index share its luck, so the lead is tested over groups of indices. */
  private static final int GROUPS = 64;

  private static final double SIGNIFICANCE = 4;

  /** Where most is missing, the next known entry may be this far off, in a long axis. */
  private static final int MAX_STEP = 32;

  /**
   * Where noise hides all order, it shows at values far out: all of them in a scanned drawing, and
   * in a picture of stars those that are not salt or pepper, or too near to be mostly outliers.
   * Under much salt and pepper it shows at all other values.
   */
  private static final List<Band> FAR =
      List.of(
          new Band(6, Float.MAX_VALUE, true),
          new Band(6, Float.MAX_VALUE, false),
          new Band(4, 32, false),
          new Band(0, Float.MAX_VALUE, false));

  private static final List<Band> ALL = List.of(new Band(0, Float.MAX_VALUE, true));

  /** So few columns may well be in some order by chance. */
  static final int TABLE_COLUMNS = 32;

  private ModeOrder() {}

  /** The standard values of some magnitudes, with or without those that faults get stuck at. */
  private record Band(float least, float most, boolean stuck) {
    /** Far out it is a share, since the flank of a peak is further from its top than from 0. */
    float distance(float one, float other) {
      return Math.abs(one - other) / (least > 0 ? Math.abs(one) + Math.abs(other) + least : 1);
    }

    boolean holds(float value, byte kind) {
      return Math.abs(value) >= least
          && Math.abs(value) <= most
          && (stuck || kind == Kind.ORDINARY);
    }
  }

  /** Whether a mode counts the columns of a narrow table. */
  static boolean isColumns(Shape shape, int mode) {
    return shape.order() == 2
        && shape.length(mode) <= TABLE_COLUMNS
        && shape.length(1 - mode) > TABLE_COLUMNS;
  }

  /** Marks each axis of the canvas's grid, and returns whether most entries show some order. */
  static boolean classify(Canvas canvas) {
    Grid grid = canvas.grid;
    double[] leads = new double[grid.axes()];
    double best = measure(canvas, ALL, SIGNIFICANCE, leads);
    boolean plain = MIN_RELATIVE_LEAD * best >= MIN_LEAD;
    if (!plain || canvas.drawing) {
      best = measure(canvas, FAR, SIGNIFICANCE, leads);
      // The far values are few, so once they show order along one axis, less will do for another.
      // A drawing has many, and may be a table of zeros whose columns are in no order.
      best =
          best < MIN_LEAD || canvas.drawing ? best : measure(canvas, FAR, SIGNIFICANCE / 2, leads);
    }

    for (int axis = 0; axis < leads.length; axis++) {
      grid.setOrdered(axis, leads[axis] >= Math.max(MIN_LEAD, MIN_RELATIVE_LEAD * best));
    }
    return plain;
  }

  /** Raises each axis's lead to its best in some bands, and returns the greatest. */
  private static double measure(
      Canvas canvas, List<Band> bands, double significance, double[] leads) {
    double best = 0;
    for (int axis = 0; axis < leads.length; axis++) {
      for (Band band : bands) {
        // An oblique stroke goes on in the fibre beside its own.
        for (int beside : canvas.drawing ? new int[] {0, -1, 1} : new int[1]) {
          leads[axis] = Math.max(leads[axis], lead(canvas, axis, beside, band, significance));
        }
      }
      best = Math.max(best, leads[axis]);
    }
    return best;
  }

  /**
   * A sign test, which outliers cannot sway: how much more often the next entry is closer than a
   * distant one than the reverse, from 0 to 1.
   */
  private static double lead(Canvas canvas, int axis, int beside, Band band, double significance) {
    Grid grid = canvas.grid;
    int length = grid.length(axis);
    if (length < 4 || isColumns(grid.shape, grid.mode(axis))) {
      return 0;
    }
    var random = new SplittableRandom(axis);
    int[] surplus = new int[GROUPS];
    int[] trials = new int[GROUPS];
    int decided = 0;
    int reach = Math.clamp(length / 8, 1, MAX_STEP);
    for (int draw = 0; draw < Math.min(MAX_DRAWS, grid.entries()) && decided < TRIALS; draw++) {
      int fibre = random.nextInt(grid.fibres(axis));
      int start = grid.fibreStart(axis, fibre);
      int other = grid.fibreStart(axis, Math.floorMod(fibre + beside, grid.fibres(axis)));
      int index = nextKnown(canvas, start, axis, random.nextInt(length - 1), 2 * reach);
      int next = index < 0 ? -1 : nextKnown(canvas, other, axis, index + 1, reach);
      int from = (int) ((index + random.nextLong(2, length - 1)) % length);
      int distant = next < 0 ? -1 : nextKnown(canvas, other, axis, from, length);
      float value = distant < 0 ? Float.NaN : canvas.observed[start + index * grid.stride(axis)];
      if (distant >= 0
          && distant != index
          && band.holds(value, canvas.kinds[start + index * grid.stride(axis)])) {
        float near = band.distance(value, canvas.observed[other + next * grid.stride(axis)]);
        float far = band.distance(value, canvas.observed[other + distant * grid.stride(axis)]);
        int vote = (int) Math.signum(far - near);
        surplus[index % GROUPS] += vote;
        trials[index % GROUPS] += vote * vote;
        decided += vote * vote;
      }
    }
    int total = Arrays.stream(surplus).sum();
    double lead = (double) total / Math.max(1, decided);
    double scatter = 0;
    double largest = 0;
    for (int group = 0; group < GROUPS; group++) {
      scatter += Math.pow(surplus[group] - lead * trials[group], 2);
      largest = Math.max(largest, surplus[group]);
    }
    // Few groups may agree by luck, so two that disagree are assumed.
    scatter += 2 * largest * largest;
    return total > significance * Math.sqrt(Math.max(scatter, decided)) ? lead : 0;
  }

  /** The first of some indices of a fibre that is known, or -1. */
  private static int nextKnown(Canvas canvas, int start, int axis, int from, int count) {
    Grid grid = canvas.grid;
    for (int index = from; index < Math.min((long) from + count, grid.length(axis)); index++) {
      if (canvas.kinds[start + index * grid.stride(axis)] != Kind.UNKNOWN) {
        return index;
      }
    }
    return -1;
  }
}
