package dev.thresh.apps.repair;

import java.util.BitSet;

/** Tells residuals that end abruptly along the ordered axis, as damage does, from peaks. */
final class Breaks {
  /** In one step, damage loses half its height, or all but this share. */
  static final float ABRUPT = 0.2f;

  private final Canvas canvas;
  private final Grid grid;
  private final float[] residuals;

  /** For the residuals about the canvas's estimate, in deviations. */
  Breaks(Canvas canvas, float[] residuals) {
    this.canvas = canvas;
    this.residuals = residuals;
    grid = canvas.grid;
  }

  /** Those that break off on so many sides along the ordered axis, if there is one. */
  BitSet select(BitSet suspects, int sides) {
    var abrupt = (BitSet) suspects.clone();
    for (int axis = 0; axis < grid.axes(); axis++) {
      for (int entry : grid.isOrdered(axis) ? suspects.stream().toArray() : new int[0]) {
        abrupt.set(entry, breaks(entry, 2 * axis) + breaks(entry, 2 * axis + 1) >= sides);
      }
    }
    return abrupt;
  }

  private int breaks(int entry, int side) {
    float last = 1;
    float height = 1;
    for (int distance = 1; distance <= Canvas.RUN && last > ABRUPT * height; distance++) {
      int other = grid.neighbour(entry, side, distance);
      if (other < 0) {
        return 1;
      }
      float share = residuals[other] / residuals[entry];
      if (share < Math.max(last - height / 2, ABRUPT * last)) {
        // The break must be the data's: beside a sensor at its limit, it is the model that moves.
        int inner = grid.neighbour(entry, side, distance - 1);
        float moved = canvas.observed[inner] - canvas.observed[other];
        float modelled = canvas.estimate[inner] - canvas.estimate[other];
        // Nor is it a break if only the deviation grows, as where a flood rises on a falling one.
        float kept = 1 - (moved - modelled) / (canvas.observed[inner] - canvas.estimate[inner]);
        return Math.abs(modelled) > 2 * Math.abs(moved) || kept > 1 - ABRUPT ? 0 : 1;
      }
      last = share;
      height = Math.max(height, share);
    }
    return 0;
  }
}
