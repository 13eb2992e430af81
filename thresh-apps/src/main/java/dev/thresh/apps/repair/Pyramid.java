package dev.thresh.apps.repair;

import dev.thresh.tensor.Shape;

/**
 * A smooth fit to the usable entries, however sparse: their sums and counts are halved along the
 * ordered axes in turn, and each level's means are drawn towards those of the coarser one.
 */
final class Pyramid {
  /** The coarser level counts for so many entries: in a smooth fit, and in a close one. */
  private static final float SMOOTH = 0.7f;

  private static final float CLOSE = 0.02f;

  private final Grid grid;
  private final float prior;

  private Pyramid(Grid grid, float prior) {
    this.prior = prior;
    this.grid = grid;
  }

  /**
   * Fits each channel by itself, into the canvas's spare array.
   *
   * @param smooth whether the fit should leave out noise, or keep close to the nearest entries
   */
  static void fit(Canvas canvas, boolean smooth) {
    float[] sums = canvas.spare;
    float[] counts = new float[sums.length];
    for (int i = 0; i < sums.length; i++) {
      counts[i] = Kind.isUsable(canvas.kinds[i]) ? 1 : 0;
      sums[i] = counts[i] > 0 ? canvas.observed[i] : 0;
    }
    new Pyramid(canvas.grid, smooth ? SMOOTH : CLOSE).toMeans(sums, counts, canvas.grid.layout, 0);
  }

  private void toMeans(float[] sums, float[] counts, Shape shape, int last) {
    for (int turn = 0; turn < grid.axes(); turn++) {
      int axis = (last + turn) % grid.axes();
      int length = shape.length(axis + 1);
      if (grid.isOrdered(axis) && length > 1) {
        Shape half = shape.with(axis + 1, Math.ceilDiv(length, 2));
        int stride = (int) shape.stride(axis + 1);
        float[] coarseSums = new float[(int) half.size()];
        float[] coarseCounts = new float[coarseSums.length];
        transfer(sums, coarseSums, length, stride, false);
        transfer(counts, coarseCounts, length, stride, false);
        toMeans(coarseSums, coarseCounts, half, axis + 1);
        transfer(sums, coarseSums, length, stride, true);
        divide(sums, counts, prior);
        return;
      }
    }
    divide(sums, counts, Float.MIN_NORMAL);
  }

  private static void divide(float[] sums, float[] counts, float prior) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] /= counts[i] + prior;
    }
  }

  /** Adds the linear interpolation of the coarse array to the fine one, or applies its adjoint. */
  private void transfer(float[] fine, float[] coarse, int length, int stride, boolean up) {
    int half = Math.ceilDiv(length, 2);
    for (int line = 0; line < fine.length / stride; line++) {
      int index = line % length;
      int base = line / length * half;
      int near = (base + index / 2) * stride;
      int far = (base + Math.clamp(index / 2 + index % 2 * 2 - 1L, 0, half - 1)) * stride;
      for (int i = 0, at = line * stride; i < stride; i++, at++) {
        if (up) {
          fine[at] += prior * (0.75f * coarse[near + i] + 0.25f * coarse[far + i]);
        } else {
          coarse[near + i] += 0.75f * fine[at];
          coarse[far + i] += 0.25f * fine[at];
        }
      }
    }
  }
}
