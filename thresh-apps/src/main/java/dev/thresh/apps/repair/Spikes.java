package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Compares an entry with the eight around it, along the last two ordered axes. Thread-safe. */
final class Spikes {
  /** A neighbour is alike if it is nearer than this share of the entry's distance from the rest. */
  private static final float ALIKE = 1f / 3;

  private static final float TWIN = 1f / 8;

  /** An obvious spike is this share of the range away from the entries before and after it. */
  private static final float OBVIOUS = 1f / 12;

  /** Fewer spikes than this share of a sample may be the texture of clean data. */
  private static final double PLAIN_SHARE = 0.01;

  /** A correction of this share of the range is no mere smoothing. */
  private static final float CORRECTED = 1f / 8;

  private static final int SAMPLE = 1 << 13;

  private final Canvas canvas;
  private final Grid grid;
  private final int[] offsets;

  Spikes(Canvas canvas) {
    this.canvas = canvas;
    grid = canvas.grid;
    int[] box = Grid.box(grid.orderedStrides(2), 1);
    box[box.length / 2] = box[box.length - 1];
    offsets = Arrays.copyOf(box, box.length - 1);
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
    return countWithin(entry, ALIKE * distance) == 0;
  }

  /** How many neighbours nearly equal such an entry: two in a line, and three in a spot. */
  int countTwins(int entry, float distance) {
    return countWithin(entry, TWIN * distance);
  }

  /** Counts the pairs that a corrected entry makes with those around it, if it is in a cluster. */
  void countPairs(int entry, Census census) {
    if (!isCorrected(entry)) {
      return;
    }
    int pairs = 0;
    int alike = 0;
    for (int offset : offsets) {
      int other = grid.wrapEntry(entry, offset);
      if (isCorrected(other)) {
        pairs++;
        alike += Math.abs(canvas.observed[other] - canvas.observed[entry]) < CORRECTED / 2 ? 1 : 0;
      }
    }
    if (pairs > 1) {
      census.pairs += pairs;
      census.alikePairs += alike;
    }
  }

  private boolean isCorrected(int entry) {
    return Math.abs(canvas.observed[entry] - canvas.estimate[entry]) > CORRECTED
        && Kind.isUsable(canvas.kinds[entry]);
  }

  /** How many entries lie around each: 8, 2 or none. */
  int neighbours() {
    return offsets.length;
  }

  /** The share of those that have an entry's sign and at least some part of its size. */
  float shareReaching(int entry, float part) {
    int count = 0;
    for (int offset : offsets) {
      count += neighbour(entry, offset) / canvas.observed[entry] >= part ? 1 : 0;
    }
    return (float) count / (float) Math.max(1, offsets.length);
  }

  private int countWithin(int entry, float margin) {
    int count = 0;
    for (int offset : offsets) {
      count += Math.abs(neighbour(entry, offset) - canvas.observed[entry]) < margin ? 1 : 0;
    }
    return count;
  }

  /**
   * If obvious spikes are common, starts their estimate at the median of their neighbours, which
   * saves a few rounds. They are judged later like all other entries.
   */
  void flatten() {
    if (offsets.length > 2 && areCommon()) {
      canvas.inParallel(this::flatten);
    }
  }

  private boolean areCommon() {
    var random = new SplittableRandom(0);
    int count = 0;
    for (int draw = 0; draw < SAMPLE; draw++) {
      int entry = random.nextInt(grid.entries());
      float jump = jump(entry);
      count += jump > 2 * OBVIOUS && isIsolated(entry, jump, canvas.drawing) ? 1 : 0;
    }
    return count > PLAIN_SHARE * SAMPLE;
  }

  private void flatten(int from, int to) {
    float[] around = new float[offsets.length];
    for (int entry = from; entry < to; entry++) {
      float jump = jump(entry);
      if (jump > OBVIOUS && Kind.isUsable(canvas.kinds[entry]) && countTwins(entry, jump) < 2) {
        for (int i = 0; i < around.length; i++) {
          around[i] = neighbour(entry, offsets[i]);
        }
        canvas.estimate[entry] = median(around);
      }
    }
  }

  /** Sorts by exchanges that have no branch to mispredict. */
  private static float median(float[] values) {
    int half = values.length / 2;
    for (int i = 0; i <= half; i++) {
      for (int j = i + 1; j < values.length; j++) {
        float least = Math.min(values[i], values[j]);
        values[j] = Math.max(values[i], values[j]);
        values[i] = least;
      }
    }
    return (values[half - 1] + values[half]) / 2;
  }

  /** The distance to the nearer of the entries before and after. */
  private float jump(int entry) {
    float value = canvas.observed[entry];
    int stride = -offsets[offsets.length / 2 - 1];
    return Math.min(
        Math.abs(value - neighbour(entry, -stride)), Math.abs(value - neighbour(entry, stride)));
  }

  private float neighbour(int entry, int offset) {
    return canvas.observed[grid.wrapEntry(entry, offset)];
  }
}
