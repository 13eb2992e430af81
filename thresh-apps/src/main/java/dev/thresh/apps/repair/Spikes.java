package dev.thresh.apps.repair;

import java.util.Arrays;

/** Compares an entry with the eight around it, along the last two ordered axes. Thread-safe. */
final class Spikes {
  /** A neighbour is alike if it is nearer than this share of the entry's distance from the rest. */
  private static final float ALIKE = 1f / 3;

  private static final float ALIKE_IN_SERIES = 0.6f;

  private static final float TWIN = 1f / 8;

  /** A correction of this share of the range is no mere smoothing. */
  private static final float CORRECTED = 1f / 8;

  private final Canvas canvas;
  private final Grid grid;
  private final int[] offsets;

  /** In a series, the four entries on either side. */
  private final int[] stretch;

  /** Those offsets, and among {@link Streaks} the rings in the two planes across them too. */
  private final int[][] planes;

  Spikes(Canvas canvas) {
    this.canvas = canvas;
    grid = canvas.grid;
    int[] strides = grid.orderedStrides(2);
    offsets = Grid.ring(strides);
    stretch =
        strides.length == 1
            ? Arrays.stream(Grid.box(strides, 4)).filter(offset -> offset != 0).toArray()
            : new int[0];
    int[] across = canvas.hasStreaks() ? grid.axesAcross(strides[0], strides[1]) : new int[0];
    int third = across.length == 0 ? 0 : grid.stride(across[across.length - 1]);
    planes =
        third == 0
            ? new int[][] {offsets}
            : new int[][] {offsets, Grid.ring(third, strides[0]), Grid.ring(third, strides[1])};
  }

  /**
   * Whether an entry that is so far from what was expected has no neighbour like it. Among print,
   * whose strokes have many shades, its neighbours must also be like each other.
   */
  boolean isIsolated(int entry, float distance, boolean print) {
    for (int i = 1; print && i < offsets.length; i++) {
      if (Math.abs(neighbour(entry, offsets[i]) - neighbour(entry, offsets[0]))
          > ALIKE * distance) {
        return false;
      }
    }
    return stretch.length > 0
        ? isAloneInStretch(entry, distance)
        : countWithin(entry, ALIKE * distance) == 0;
  }

  /** Two neighbours prove little: a gust or a shower is as far from its own. */
  private boolean isAloneInStretch(int entry, float distance) {
    int calm = 0;
    for (int i = 0; i < stretch.length; i++) {
      float other = neighbour(entry, stretch[i]);
      if (Math.abs(other - canvas.observed[entry]) < ALIKE_IN_SERIES * distance) {
        return false;
      }
      calm += i > 0 && Math.abs(other - neighbour(entry, stretch[i - 1])) < TWIN * distance ? 1 : 0;
    }
    return 2 * calm > stretch.length;
  }

  /** How many neighbours nearly equal such an entry: two in a line, and three in a spot. */
  int countTwins(int entry, float distance) {
    return countWithin(entry, TWIN * distance);
  }

  /** Counts the pairs that a corrected entry makes with those around it, if it is in a cluster. */
  void countPairs(int entry, Census census, int weight) {
    if (!isCorrected(entry)) {
      return;
    }
    int pairs = Integer.MAX_VALUE;
    int alike = 0;
    for (int[] plane : planes) {
      int corrected = 0;
      int same = 0;
      for (int offset : plane) {
        int other = grid.wrapEntry(entry, offset);
        if (isCorrected(other)) {
          corrected++;
          same += Math.abs(canvas.observed[other] - canvas.observed[entry]) < CORRECTED / 2 ? 1 : 0;
        }
      }
      alike = corrected < pairs ? same : alike;
      pairs = Math.min(pairs, corrected);
    }
    census.corrected += weight;
    census.company += (long) weight * pairs;
    if (pairs > 1) {
      census.pairs += pairs;
      census.alikePairs += alike;
    }
  }

  private boolean isCorrected(int entry) {
    return Math.abs(canvas.observed[entry] - canvas.estimate[entry]) > CORRECTED
        && Kind.isUsable(canvas.kinds[entry]);
  }

  /** The share of those that have an entry's sign and at least some part of its size. */
  float shareReaching(int entry, float part) {
    int count = 0;
    for (int offset : offsets) {
      count += neighbour(entry, offset) / canvas.observed[entry] >= part ? 1 : 0;
    }
    return (float) count / (float) Math.max(1, offsets.length);
  }

  /** In the plane that has the fewest: a track in one frame is a lone spike in a cut across it. */
  private int countWithin(int entry, float margin) {
    int fewest = offsets.length;
    for (int plane = 0; plane < planes.length && fewest > 0; plane++) {
      int count = 0;
      for (int offset : planes[plane]) {
        count += Math.abs(neighbour(entry, offset) - canvas.observed[entry]) < margin ? 1 : 0;
      }
      fewest = Math.min(fewest, count);
    }
    return fewest;
  }

  private float neighbour(int entry, int offset) {
    return canvas.observed[grid.wrapEntry(entry, offset)];
  }
}
