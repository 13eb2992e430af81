package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.SplittableRandom;

/**
 * A lost block, such as a day, can leave a low-rank model free to put anything there. Its likes
 * then say more: the same places in the other slices of a mode, such as the other weeks.
 */
final class Likes {
  private Likes() {}

  /**
   * Copies the estimate to the spare array, with each gap the median of its likes along a mode of
   * the layout: by default, the one whose slices are most alike.
   */
  static void fit(Canvas canvas, OptionalInt along) {
    float[] fit = canvas.spare;
    for (int entry = 0; entry < fit.length; entry++) {
      fit[entry] = Kind.isUsable(canvas.kinds[entry]) ? canvas.estimate[entry] : Float.NaN;
    }
    new Fibres(canvas.grid.layout, along.orElseGet(() -> mostAlike(fit, canvas.grid)))
        .forEach(fit, canvas.workers, Likes::fillWithMedian);
    for (int entry = 0; entry < fit.length; entry++) {
      fit[entry] = Float.isNaN(fit[entry]) ? canvas.estimate[entry] : fit[entry];
    }
  }

  /** The mode along which two entries of a fibre differ least. */
  private static int mostAlike(float[] values, Grid grid) {
    var random = new SplittableRandom(0);
    int best = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int mode = 0; mode < grid.layout.order(); mode++) {
      int length = grid.layout.length(mode);
      int stride = (int) grid.layout.stride(mode);
      double sum = 0;
      int count = 0;
      for (int probe = 0; probe < Canvas.RUN; probe++) {
        int entry = random.nextInt(values.length);
        int other = entry + (random.nextInt(length) - entry / stride % length) * stride;
        float difference = Math.abs(values[entry] - values[other]);
        if (other != entry && !Float.isNaN(difference)) {
          sum += difference;
          count++;
        }
      }
      if (sum / count < least) {
        least = sum / count;
        best = mode;
      }
    }
    return best;
  }

  private static void fillWithMedian(float[] values) {
    float[] sorted = values.clone();
    Arrays.sort(sorted);
    int count = 0;
    while (count < sorted.length && !Float.isNaN(sorted[count])) {
      count++;
    }
    for (int i = 0; i < values.length && count > 0; i++) {
      values[i] =
          Float.isNaN(values[i]) ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : values[i];
    }
  }
}
