package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds fibres that are stuck at one value from end to end, between live ones. A subspace model
 * would learn such a line as structure, so it must be found first. A line that varies, stops short,
 * or lies among other constant fibres (a background, a drawing) is left alone.
 */
final class DeadLines {
  /** Shorter fibres are constant by chance. */
  private static final int MIN_LENGTH = 12;

  /** A thicker constant band is a region of the data. */
  private static final int MAX_THICKNESS = 4;

  /** Impulses may lie on a dead line, but not so many in a row, nor on over a third of it. */
  private static final int MAX_INTERRUPTION = 6;

  /** A dead line stands out over at least a quarter of its length; the rest may be background. */
  private static final double MIN_STANDING_OUT = 0.25;

  /** It does so by this much at least, in standard values. */
  private static final float MIN_CONTRAST = 0.2f;

  /** Differences of up to this many steps are rounding. */
  private static final float MARGIN_STEPS = 2;

  /** A line's flank may be missing, because the line is too thick or lies at the border. */
  private static final int THICK = -1;

  private static final int BORDER = -2;

  private final Canvas canvas;
  private final Grid grid;
  private final float[] values;
  private final float margin;
  private final int axis;

  /** The value of each constant fibre along the axis, and NaN for the others. */
  private final float[] stuckAt;

  private DeadLines(Canvas canvas, float step, int axis) {
    this.canvas = canvas;
    this.axis = axis;
    grid = canvas.grid;
    values = canvas.observed;
    margin = MARGIN_STEPS * step;
    stuckAt = new float[grid.fibres(axis)];
  }

  /** Makes the entries of dead lines unknown. */
  static void erase(Canvas canvas, float step) {
    for (int axis = 0; axis < canvas.grid.axes(); axis++) {
      boolean flanked = canvas.grid.orderedAxes() > (canvas.grid.isOrdered(axis) ? 1 : 0);
      if (flanked && canvas.grid.length(axis) >= MIN_LENGTH) {
        new DeadLines(canvas, step, axis).erase();
      }
    }
  }

  private void erase() {
    for (int fibre = 0; fibre < stuckAt.length; fibre++) {
      stuckAt[fibre] = constantValue(grid.fibreStart(axis, fibre), axis);
    }
    Set<Float> deadValues = new HashSet<>();
    for (int fibre = 0; fibre < stuckAt.length; fibre++) {
      boolean paper = canvas.drawing && stuckAt[fibre] == 0;
      if (!Float.isNaN(stuckAt[fibre]) && !paper && isPlainlyDead(fibre) && isThin(fibre)) {
        deadValues.add(stuckAt[fibre]);
      }
    }
    // Once a value is known to be that of dead lines, less evidence will do for more of them.
    int[] dead =
        canvas.select(
            deadValues.isEmpty() ? 0 : stuckAt.length,
            i -> deadValues.contains(stuckAt[i]) && standsOutAnywhere(i) && isThin(i));
    // If a quarter lie beside constant regions, they are the capes and islands of a mask.
    if (4 * (Arrays.stream(dead).filter(this::isBesideRegion).count() - 1) < dead.length) {
      Arrays.stream(dead).flatMap(fibre -> grid.fibre(axis, fibre)).forEach(canvas::forget);
    }
  }

  private boolean isBesideRegion(int fibre) {
    int start = grid.fibreStart(axis, fibre);
    for (int side = 0; side < 2 * grid.axes(); side++) {
      for (int distance = 1; distance <= MAX_THICKNESS && side / 2 != axis; distance++) {
        int other = grid.neighbour(start, side, distance);
        int beside = other < 0 ? fibre : grid.fibreOf(axis, other);
        if (stuckAt[beside] == stuckAt[fibre] && !isThin(beside)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The value that a fibre holds throughout, but for short interruptions, or else NaN. */
  private float constantValue(int start, int along) {
    int stride = grid.stride(along);
    int length = grid.length(along);
    float majority = Float.NaN;
    for (int i = 0, lead = 0; i < Math.min(length, MIN_LENGTH); i++) {
      majority = lead == 0 ? values[start + i * stride] : majority;
      lead += values[start + i * stride] == majority ? 1 : lead == 0 ? 0 : -1;
    }
    int interruption = 0;
    int matches = 0;
    int others = 0;
    for (int i = 0; i < length; i++) {
      float value = values[start + i * stride];
      if (value == majority) {
        interruption = 0;
        matches++;
      } else if (!Float.isNaN(value)
          && (++interruption > MAX_INTERRUPTION || ++others > length / 3)) {
        return Float.NaN;
      }
    }
    return matches >= MIN_LENGTH ? majority : Float.NaN;
  }

  /** Whether a fibre stands out from live flanks along an ordered axis. */
  private boolean isPlainlyDead(int fibre) {
    for (int across = 0; across < grid.axes(); across++) {
      int before = across == axis || !grid.isOrdered(across) ? THICK : flank(fibre, across, -1);
      int after = before < 0 ? THICK : flank(fibre, across, 1);
      if (after >= 0 && isLive(before) && isLive(after) && standsOut(fibre, before, after)) {
        return true;
      }
    }
    return false;
  }

  /** Across each other axis a dead line is thin, or else part of a dead plane. */
  private boolean isThin(int fibre) {
    int start = grid.fibreStart(axis, fibre);
    int middle = start + grid.length(axis) / 2 * grid.stride(axis);
    for (int across = 0; across < grid.axes(); across++) {
      boolean thick =
          across != axis && (flank(fibre, across, -1) == THICK || flank(fibre, across, 1) == THICK);
      int crossing = grid.fibreStart(across, grid.fibreOf(across, middle));
      if (thick && constantValue(crossing, across) != stuckAt[fibre]) {
        return false;
      }
    }
    return true;
  }

  private boolean standsOutAnywhere(int fibre) {
    for (int across = 0; across < grid.axes(); across++) {
      if (across != axis) {
        int before = flank(fibre, across, -1);
        int after = flank(fibre, across, 1);
        before = before == BORDER ? after : before;
        after = after == BORDER ? before : after;
        if (before >= 0 && after >= 0 && standsOut(fibre, before, after)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The start of the nearest fibre in one direction that is not stuck at the same value. */
  private int flank(int fibre, int across, int direction) {
    int start = grid.fibreStart(axis, fibre);
    int index = grid.coordinate(start, across);
    for (int distance = 1; distance <= MAX_THICKNESS; distance++) {
      int moved = index + direction * distance;
      if (moved < 0 || moved >= grid.length(across)) {
        return BORDER;
      }
      int other = start + (moved - index) * grid.stride(across);
      if (stuckAt[grid.fibreOf(axis, other)] != stuckAt[fibre]) {
        return other;
      }
    }
    return THICK;
  }

  /** Whether a flank often differs from itself half a length on. */
  private boolean isLive(int start) {
    int half = grid.length(axis) / 2;
    int stride = grid.stride(axis);
    int differing = 0;
    for (int i = 0, entry = start; i < half; i++, entry += stride) {
      differing += Math.abs(values[entry] - values[entry + half * stride]) > margin ? 1 : 0;
    }
    return differing >= MIN_STANDING_OUT * half && Float.isNaN(stuckAt[grid.fibreOf(axis, start)]);
  }

  private boolean standsOut(int fibre, int before, int after) {
    int outside = 0;
    for (int i = 0; i < grid.length(axis); i++) {
      float one = values[before + i * grid.stride(axis)];
      float other = values[after + i * grid.stride(axis)];
      float beyond = Math.abs(stuckAt[fibre] - (one + other) / 2) - Math.abs(one - other) / 2;
      outside += beyond > Math.max(margin, MIN_CONTRAST) ? 1 : 0;
    }
    // A table has no background, and a column that is often at 0 with its neighbours is sparse.
    return outside
        >= (grid.isOrdered(axis) ? MIN_STANDING_OUT : 1 - MIN_STANDING_OUT) * grid.length(axis);
  }
}
