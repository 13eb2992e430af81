package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Finds thin tracks in one frame of a stack, as cosmic rays leave. The entries of one predict each
 * other, so they are compared with the frames before and after instead.
 */
final class Tracks {
  /** A track stands out by this many mean changes from one frame to the next. */
  private static final float HEIGHT = 8;

  /** It is this many times higher than those two frames differ anywhere around it. */
  private static final float SHARPNESS = 2;

  /** A track is thin: at most so many of the eight entries around one stand out with it. */
  private static final int MAX_BESIDE = 4;

  /** Tracks are a rare kind of damage: a larger share that stands out is motion, or spikes. */
  private static final double MAX_SHARE = 0.02;

  /** Moving things have thin parts too, but those are less than this share of what stands out. */
  private static final double MIN_TYPICAL = 0.3;

  /**
   * Along the axis of the frames, unless it is a list, the data changes by less than this share.
   */
  private static final double STILL = 0.8;

  private static final int SAMPLE = 1 << 12;

  private final Canvas canvas;
  private final Grid grid;
  private final int stride;
  private final int[] ring;

  private Tracks(Canvas canvas, int frames) {
    this.canvas = canvas;
    grid = canvas.grid;
    stride = grid.stride(frames);
    ring = Grid.ring(grid.planeAcross(frames));
  }

  /** Makes the entries of tracks unknown. A time course runs along the frames, and is none. */
  static void erase(Canvas canvas, float step) {
    Grid grid = canvas.grid;
    if (!grid.isStack()) {
      return;
    }
    double[] changes = new double[grid.axes()];
    Arrays.setAll(changes, axis -> canvas.usualChange(grid.stride(axis)));
    double[] sorted = Arrays.stream(changes).sorted().toArray();
    for (int axis = 0; axis < grid.axes(); axis++) {
      if (grid.isOrdered(axis)
          ? changes[axis] < STILL * sorted[1]
          : STILL * changes[axis] < sorted[0]) {
        new Tracks(canvas, axis).erase(HEIGHT * (float) Math.max(step, changes[axis]));
        return;
      }
    }
  }

  private void erase(float height) {
    var random = new SplittableRandom(0);
    if (random.ints(SAMPLE, 0, grid.entries()).filter(entry -> excess(entry) > height).count()
        > MAX_SHARE * SAMPLE) {
      return;
    }
    int[] suspects =
        IntStream.range(0, grid.entries()).filter(entry -> excess(entry) > height).toArray();
    int[] found =
        IntStream.of(suspects)
            .filter(entry -> beside(entry, height) > 0 && isThin(entry, height))
            .toArray();
    if (found.length > MIN_TYPICAL * suspects.length) {
      IntStream.of(found).forEach(canvas::forget);
    }
  }

  /** The fringe of a flash is thin too, but what lies beside it is not. */
  private boolean isThin(int entry, float height) {
    return IntStream.concat(IntStream.of(0), IntStream.of(ring))
        .allMatch(offset -> beside(grid.wrapEntry(entry, offset), height) <= MAX_BESIDE);
  }

  /** How many entries around one stand out with it, or -1 if it does not stand out itself. */
  private int beside(int entry, float height) {
    float excess = excess(entry);
    if (!(excess > height)) {
      return -1;
    }
    int beside = 0;
    float flicker = flicker(entry);
    for (int offset : ring) {
      int other = grid.wrapEntry(entry, offset);
      beside += excess(other) > Math.max(height, excess / 4) ? 1 : 0;
      flicker = Math.max(flicker, flicker(other));
    }
    return excess > SHARPNESS * flicker ? beside : -1;
  }

  private float flicker(int entry) {
    float change = Math.abs(at(entry, stride) - at(entry, -stride));
    return Float.isNaN(change) ? 0 : change;
  }

  /** How much brighter an entry is than both frames beside it. */
  private float excess(int entry) {
    return canvas.observed[entry] - Math.max(at(entry, -stride), at(entry, stride));
  }

  private float at(int entry, int offset) {
    return canvas.observed[grid.wrapEntry(entry, offset)];
  }
}
