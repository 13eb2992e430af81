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
