package dev.thresh.apps.repair;

import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * A smooth fit to the usable entries, however sparse: their sums and counts are halved along the
 * ordered axes in turn, and each level's means are drawn towards those of the coarser one.
 */
final class Pyramid {
  /** The coarser level counts for so many entries: in a smooth fit, and in a close one. */
  private static final float SMOOTH = 0.7f;

  private static final float CLOSE = 0.02f;

  /** Each channel's tint is this much smoother than a smooth fit. */
  private static final float TINT = 4;

  private static final int BACKFITS = 3;

  private final Canvas canvas;
  private final Grid grid;
  private final float prior;

  private Pyramid(Canvas canvas, float prior) {
    this.canvas = canvas;
    this.prior = prior;
    grid = canvas.grid;
  }

  /**
   * Fits each channel by itself, into the canvas's spare array.
   *
   * @param smooth whether the fit should leave out noise, or keep close to the nearest entries
   */
  static void fitChannels(Canvas canvas, boolean smooth) {
    new Pyramid(canvas, smooth ? SMOOTH : CLOSE).fit(_ -> 0, canvas.spare);
  }

  /** The same as a detailed part that the channels share, plus a smooth tint for each. */
  static void fitColours(Canvas canvas, boolean smooth) {
    float[] shared = new float[canvas.grid.cells];
    float[] tints = canvas.spare;
    for (int round = 0; round < BACKFITS; round++) {
      new Pyramid(canvas, TINT * SMOOTH).fit(entry -> shared[entry % shared.length], tints);
      new Pyramid(canvas, smooth ? SMOOTH : CLOSE).fit(entry -> tints[entry], shared);
    }
    for (int entry = 0; entry < tints.length; entry++) {
      tints[entry] += shared[entry % shared.length];
    }
  }

  /** Fits the data less another part, with a value for each entry or for each cell. */
  private void fit(IntToDoubleFunction other, float[] fit) {
    float[] counts = new float[fit.length];
    Arrays.fill(fit, 0);
    for (int first = 0; first < grid.entries(); first += fit.length) {
      for (int i = 0; i < fit.length; i++) {
        if (Kind.isUsable(canvas.kinds[first + i])) {
          fit[i] += canvas.observed[first + i] - (float) other.applyAsDouble(first + i);
          counts[i]++;
        }
      }
    }
    toMeans(fit, counts, grid.layout.with(0, fit.length / grid.cells), 0);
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
