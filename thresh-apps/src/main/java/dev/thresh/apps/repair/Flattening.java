package dev.thresh.apps.repair;

import java.util.stream.IntStream;

/**
 * Takes obvious spikes out of the first estimate, so that they cannot predict each other. They are
 * judged later like all other entries.
 */
final class Flattening {
  /** An obvious spike is this share of the range away from the entries before and after it. */
  private static final float OBVIOUS = 1f / 12;

  /** Fewer spikes than this share of a sample may be the texture of clean data. */
  private static final double PLAIN_SHARE = 0.01;

  /** In a series it is so many median changes away, of those within reach. */
  private static final float OBVIOUS_CHANGES = 4;

  private static final int REACH = 8;

  private final Canvas canvas;
  private final Grid grid;
  private final Spikes spikes;
  private final int[] strides;

  private Flattening(Canvas canvas) {
    this.canvas = canvas;
    grid = canvas.grid;
    spikes = new Spikes(canvas);
    strides = grid.orderedStrides(2);
  }

  static void apply(Canvas canvas) {
    var flattening = new Flattening(canvas);
    if (canvas.grid.orderedAxes() > 1 && flattening.areCommon()) {
      canvas.inParallel(flattening::flattenSpikes);
    } else if (canvas.grid.orderedAxes() == 1) {
      canvas.inParallel(flattening::flattenSeries);
    }
  }

  private boolean areCommon() {
    IntStream large = canvas.sample(0).filter(entry -> jump(entry) > 2 * OBVIOUS);
    return large.filter(entry -> spikes.isIsolated(entry, jump(entry), canvas.drawing)).count()
        > PLAIN_SHARE * Canvas.SAMPLE;
  }

  private void flattenSpikes(int from, int to) {
    int[] ring = Grid.ring(strides);
    float[] around = new float[ring.length];
    for (int entry = from; entry < to; entry++) {
      float jump = jump(entry);
      if (jump > OBVIOUS
          && Kind.isUsable(canvas.kinds[entry])
          && spikes.countTwins(entry, jump) < 2) {
        for (int i = 0; i < around.length; i++) {
          around[i] = neighbour(entry, ring[i]);
        }
        canvas.estimate[entry] = Fibres.median(around);
      }
    }
  }

  /** A window of a series is so short that even one spike would be learned. */
  private void flattenSeries(int from, int to) {
    float[] around = new float[5];
    int stride = strides[0];
    for (int entry = from; entry < to; entry++) {
      float before = canvas.observed[entry] - neighbour(entry, -stride);
      float after = canvas.observed[entry] - neighbour(entry, stride);
      if (before * after > 0 && Kind.isUsable(canvas.kinds[entry])) {
        float limit = Math.min(Math.abs(before), Math.abs(after)) / OBVIOUS_CHANGES;
        int calm = 0;
        for (int by = -REACH * stride; by < REACH * stride; by += stride) {
          calm += Math.abs(neighbour(entry, by) - neighbour(entry, by + stride)) < limit ? 1 : 0;
        }
        if (calm > REACH) {
          for (int i = 0; i < around.length; i++) {
            around[i] = neighbour(entry, (i - around.length / 2) * stride);
          }
          canvas.estimate[entry] = Fibres.median(around);
        }
      }
    }
  }

  /** The distance to the nearer of the entries before and after. */
  private float jump(int entry) {
    int stride = strides[1];
    float value = canvas.observed[entry];
    return Math.min(
        Math.abs(value - neighbour(entry, -stride)), Math.abs(value - neighbour(entry, stride)));
  }

  private float neighbour(int entry, int offset) {
    return canvas.observed[grid.wrapEntry(entry, offset)];
  }
}
