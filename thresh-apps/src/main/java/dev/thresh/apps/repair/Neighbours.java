package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;

/**
 * Compares each cell's residual with the corrections made to the nearest cells along each axis.
 * Independent outliers are rarely off by the same amount, so a row of cells that are is a true line
 * or spot, which would otherwise be worn away cell by cell. Not thread-safe.
 */
final class Neighbours {
  private static final int REACH = 2;

  /** A neighbour supports a residual if it was corrected by the same, give or take this share. */
  private static final float LIKENESS = 0.6f;

  /** Full support along one axis multiplies the tolerated variance by this. */
  private static final float SUPPORT_GAIN = 40;

  private static final float TINY = 1e-12f;

  private final Canvas canvas;
  private final Grid grid;
  private final Strip strip;

  /** The corrections of the strip and of this many cells on either side, a row a channel. */
  private final int halo;

  private final float[][] around;
  private final float[] estimate;
  private final float[] before = new float[Strip.CELLS];
  private final float[] after = new float[Strip.CELLS];
  private final float[] support = new float[Strip.CELLS];
  private final float[] fullSupport = new float[Strip.CELLS];

  Neighbours(Canvas canvas, Strip strip) {
    this.canvas = canvas;
    this.strip = strip;
    grid = canvas.grid;
    int axis = 0;
    while (grid.stride(axis) > Strip.CELLS / REACH / 2) {
      axis++;
    }
    halo = REACH * grid.stride(axis);
    around = new float[grid.channels][Strip.CELLS + 2 * halo];
    estimate = new float[Strip.CELLS + 2 * halo];
  }

  /** Raises the strip's tolerance above its variance where neighbours support a residual. */
  void compare() {
    int count = strip.count;
    strip.fill(fullSupport, TINY);
    for (int channel = 0; channel < grid.channels; channel++) {
      strip.addProducts(fullSupport, strip.residual[channel], strip.residual[channel]);
      readCorrections(channel, -halo, around[channel], count + 2 * halo);
    }

    for (int axis = 0; axis < grid.axes(); axis++) {
      strip.fill(support, 0);
      for (int channel = 0; channel < grid.channels; channel++) {
        for (int step = 1; step <= REACH; step++) {
          fetch(channel, -step * grid.stride(axis), before);
          fetch(channel, step * grid.stride(axis), after);
          addSupport(strip.residual[channel], count);
        }
      }
      tolerate(strip.tolerance, strip.variance, count);
    }
  }

  private void fetch(int channel, int offset, float[] into) {
    if (Math.abs(offset) <= halo) {
      System.arraycopy(around[channel], halo + offset, into, 0, strip.count);
    } else {
      readCorrections(channel, offset, into, strip.count);
    }
  }

  private void readCorrections(int channel, int offset, float[] into, int count) {
    int cell = grid.wrap(strip.first, offset);
    grid.read(canvas.observed, channel, cell, into, count);
    grid.read(canvas.estimate, channel, cell, estimate, count);
    Buffer.wrap(into).add(-1, Buffer.wrap(estimate), count);
  }

  /** Adds twice the positive part of each likeness, which is cheaper than Math.max. */
  private void addSupport(float[] residual, int count) {
    for (int i = 0; i < count; i++) {
      float full = residual[i] * residual[i];
      float one = (before[i] - residual[i]) * (1 / LIKENESS);
      float other = (after[i] - residual[i]) * (1 / LIKENESS);
      one = full - one * one;
      other = full - other * other;
      support[i] += one + Math.abs(one) + other + Math.abs(other);
    }
  }

  /** The fourth power ignores the support that one or two neighbours give by chance. */
  private void tolerate(float[] tolerance, float[] variance, int count) {
    for (int i = 0; i < count; i++) {
      float share = support[i] / (4 * REACH * fullSupport[i]);
      share *= share;
      tolerance[i] += SUPPORT_GAIN * share * share * variance[i];
    }
  }
}
