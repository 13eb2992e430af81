package dev.thresh.apps.repair;

import java.util.Arrays;

/** Reads from its neighbours how large a sound residual may be at each cell. Not thread-safe. */
final class Surroundings {
  /** The radius that gives 25 to 125 neighbours along one, two and three axes. */
  private static final int[] RADIUS = {12, 3, 2};

  /** How far along each axis a line or spot is followed, and how far company is counted. */
  private static final int REACH = 3;

  private static final int COMPANY_REACH = 2;

  /** A neighbour supports a residual if it was corrected by the same, give or take this share. */
  private static final float LIKENESS = 0.6f;

  /** Full support along one axis multiplies the tolerated variance by this. */
  private static final float SUPPORT_GAIN = 40;

  /** A neighbour corrected by over this share of the range is a gross outlier. */
  private static final float GROSS = 1f / 16;

  private static final float TINY = 1e-12f;

  private final Canvas canvas;
  private final Grid grid;
  private final Strip strip;
  private final int radius;
  private final int[] rows;
  private final int lastStride;

  private final float[] observed = new float[Strip.CELLS];
  private final float[] estimate = new float[Strip.CELLS];
  private final float[] nearness = new float[Strip.CELLS];
  private final float[] distance = new float[Strip.CELLS];
  private final float[] size = new float[Strip.CELLS];
  private final float[] support = new float[Strip.CELLS];
  private final float[] rowSums;

  Surroundings(Canvas canvas, Strip strip) {
    this.canvas = canvas;
    this.strip = strip;
    grid = canvas.grid;
    int[] strides = grid.poolingStrides();
    radius = RADIUS[strides.length - 1];
    // A near last axis is summed separately, over one longer strip.
    boolean separable = strides[strides.length - 1] * radius <= Strip.CELLS;
    lastStride = separable ? strides[strides.length - 1] : 0;
    rows = Grid.box(Arrays.copyOf(strides, strides.length - (separable ? 1 : 0)), radius);
    rowSums = new float[Strip.CELLS + 2 * radius * lastStride];
  }

  /** The most company that a cell can have. */
  static int maxCompany(Grid grid) {
    return 2 * COMPANY_REACH * grid.axes();
  }

  /** Sets the strip's variance to the mean energy of the neighbours, within limits. */
  void measureVariance(CoarseArray energy, float floor, float cap) {
    int halo = radius * lastStride;
    int count = strip.count;
    Arrays.fill(rowSums, 0);
    for (int row : rows) {
      energy.addTo(grid.wrap(strip.first, row - halo), rowSums, count + 2 * halo);
    }
    float[] sums = strip.variance;
    strip.fill(sums, 0);
    energy.read(strip.first, size, count);
    strip.add(sums, -1, size);
    int columns = lastStride == 0 ? 1 : 2 * radius + 1;
    for (int column = 0; column < columns; column++) {
      System.arraycopy(rowSums, column * lastStride, size, 0, count);
      strip.add(sums, 1, size);
    }
    limit(sums, strip.leverage, 1f / (rows.length * columns - 1), floor, cap, count);
  }

  private static void limit(
      float[] sums, float[] leverage, float scale, float floor, float cap, int count) {
    for (int i = 0; i < count; i++) {
      sums[i] = Math.min(Math.abs(sums[i]) * scale * leverage[i], cap) + floor;
    }
  }

  /**
   * Sets the strip's tolerance and company. Independent outliers are rarely off by the same amount,
   * so a row of cells that are is a true detail, which would otherwise be worn away cell by cell.
   */
  void compareNeighbours() {
    int count = strip.count;
    strip.fill(nearness, TINY);
    for (float[] residual : strip.residual) {
      strip.addProducts(nearness, residual, residual);
    }
    invert(nearness, count);
    strip.fill(strip.company, 0);
    System.arraycopy(strip.variance, 0, strip.tolerance, 0, count);
    for (int axis = 0; axis < grid.axes(); axis++) {
      strip.fill(support, 0);
      for (int step = -REACH; step <= REACH; step++) {
        if (step != 0) {
          compare(grid.wrap(strip.first, step * grid.stride(axis)));
          vote(Math.abs(step) <= COMPANY_REACH ? 1 : 0, 1 / (GROSS * GROSS * grid.channels), count);
        }
      }
      tolerate(strip.tolerance, strip.variance, support, count);
    }
  }

  private static void invert(float[] squares, int count) {
    for (int i = 0; i < count; i++) {
      squares[i] = 1 / (LIKENESS * LIKENESS * squares[i]);
    }
  }

  private void compare(int cell) {
    for (int channel = 0; channel < grid.channels; channel++) {
      for (int done = 0, from = cell; done < strip.count; from = 0) {
        int length = Math.min(strip.count - done, grid.cells - from);
        System.arraycopy(canvas.observed, channel * grid.cells + from, observed, done, length);
        System.arraycopy(canvas.estimate, channel * grid.cells + from, estimate, done, length);
        done += length;
      }
      accumulate(strip.residual[channel], channel == 0 ? 0 : 1, strip.count);
    }
  }

  private void accumulate(float[] residual, float kept, int count) {
    for (int i = 0; i < count; i++) {
      float correction = observed[i] - estimate[i];
      float difference = correction - residual[i];
      distance[i] = kept * distance[i] + difference * difference;
      size[i] = kept * size[i] + correction * correction;
    }
  }

  private void vote(float counted, float grossScale, int count) {
    float[] company = strip.company;
    for (int i = 0; i < count; i++) {
      float likeness = 1 - atMostOne(distance[i] * nearness[i]);
      support[i] += likeness;
      company[i] += counted * atMostOne(size[i] * grossScale);
    }
  }

  /** For values that are not negative. Math.min costs five instructions, for NaN and -0. */
  private static float atMostOne(float value) {
    return Float.intBitsToFloat(
        Math.min(Float.floatToRawIntBits(value), Float.floatToRawIntBits(1)));
  }

  private static void tolerate(float[] tolerance, float[] variance, float[] support, int count) {
    for (int i = 0; i < count; i++) {
      float share = support[i] * (0.5f / REACH);
      tolerance[i] += SUPPORT_GAIN * share * share * share * variance[i];
    }
  }
}
