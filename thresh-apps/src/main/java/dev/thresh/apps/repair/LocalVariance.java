package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import java.util.Arrays;

/** The mean energy in a box around each cell of a strip, but for its own. Not thread-safe. */
final class LocalVariance {
  /** The radius that gives 24 to 124 neighbours along one, two and three axes. */
  private static final int[] RADIUS = {12, 3, 2};

  private final Canvas canvas;
  private final Strip strip;
  private final int radius;

  /** Axes with small strides are summed one after another, over a longer run. */
  private final int[] nearStrides;

  private final int halo;

  /** The offsets of the runs that make up the box along the other axes. */
  private final int[] runs;

  private final float share;
  private final float[] sums;
  private final float[] summed;
  private final float[] shifted;

  LocalVariance(Canvas canvas, Strip strip) {
    this.canvas = canvas;
    this.strip = strip;
    int[] strides = canvas.grid.orderedStrides(3);
    radius = RADIUS[strides.length - 1];
    int far = strides.length;
    int reach = 0;
    while (far > 0 && (long) radius * strides[far - 1] + reach <= Strip.CELLS / 2) {
      reach += radius * strides[--far];
    }
    halo = reach;
    nearStrides = Arrays.copyOfRange(strides, far, strides.length);
    runs = Grid.box(Arrays.copyOf(strides, far), radius);
    share = (float) (1 / (Math.pow(2 * radius + 1, strides.length) - 1));
    sums = new float[Strip.CELLS + 2 * halo];
    summed = new float[sums.length];
    shifted = new float[sums.length];
  }

  /** Sets the strip's variance to a multiple of that mean, within limits. */
  void measure(float factor, float floor, float cap) {
    int count = strip.count + 2 * halo;
    Arrays.fill(sums, 0);
    for (int run : runs) {
      canvas.energy.addTo(canvas.grid.wrap(strip.first, run - halo), sums, count);
    }
    for (int stride : nearStrides) {
      count -= 2 * radius * stride;
      System.arraycopy(sums, 0, summed, 0, sums.length);
      for (int step = 1; step <= 2 * radius; step++) {
        System.arraycopy(summed, step * stride, shifted, 0, count);
        Buffer.wrap(sums).add(1, Buffer.wrap(shifted), count);
      }
    }
    canvas.energy.read(strip.first, shifted, count);
    conclude(strip.variance, strip.leverage, share * factor, floor, cap, count);
  }

  private void conclude(
      float[] variance, float[] leverage, float scale, float floor, float cap, int count) {
    for (int i = 0; i < count; i++) {
      variance[i] = Math.min(Math.abs(sums[i] - shifted[i]) * scale * leverage[i], cap) + floor;
    }
  }
}
