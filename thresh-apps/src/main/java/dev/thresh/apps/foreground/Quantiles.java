package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import java.util.Arrays;

/**
 * Quantiles by bisection on the value. That needs only counting, which vectorises across pixels,
 * where sorting would go pixel by pixel.
 */
final class Quantiles {
  /**
   * The errors of frames without objects are smaller than this, in grey levels, wherever a model
   * can work.
   */
  private static final float FARTHEST = 64;

  /** Halvings that fix an error to an eighth of a grey level. */
  private static final int PICTURE_HALVINGS = 9;

  /** Halvings that fix a single quantile to 1 part in 4096 of its range. */
  private static final int HALVINGS = 12;

  private Quantiles() {}

  /** The value that a share lie below, from 0 to {@code limit}; larger ones count as that. */
  static float of(float[] values, float share, float limit) {
    float quantile = limit / 2;
    for (int halving = 2; halving <= HALVINGS; halving++) {
      float step = limit / (1 << halving);
      quantile +=
          (float) countBelow(values, quantile) > share * (float) values.length ? -step : step;
    }
    return quantile;
  }

  /** Sets each value to the one that a share of the first {@code count} errors lie below. */
  static void of(Picture[] errors, int count, double share, Picture into, Workers workers) {
    workers.forEach(
        into.planes.length, c -> bisect(errors, count, c, (int) (share * count), into.planes[c]));
  }

  private static void bisect(Picture[] errors, int count, int channel, int rank, float[] distance) {
    int[] nearer = new int[distance.length];
    Arrays.fill(distance, FARTHEST / 2);
    for (int halving = 2; halving <= PICTURE_HALVINGS; halving++) {
      Arrays.fill(nearer, 0);
      for (int t = 0; t < count; t++) {
        countNearer(errors[t].planes[channel], distance, nearer);
      }
      move(distance, nearer, rank, FARTHEST / (float) (1 << halving));
    }
  }

  private static void countNearer(float[] errors, float[] distance, int[] nearer) {
    for (int i = 0; i < errors.length; i++) {
      nearer[i] += isNegative(errors[i] - distance[i]);
    }
  }

  private static void move(float[] distance, int[] nearer, int rank, float step) {
    for (int i = 0; i < distance.length; i++) {
      distance[i] += step * (float) (1 - 2 * ((rank - nearer[i]) >>> (Integer.SIZE - 1)));
    }
  }

  private static int countBelow(float[] values, float bound) {
    int count = 0;
    for (float value : values) {
      count += isNegative(value - bound);
    }
    return count;
  }

  /** 1 or 0, without the comparison that would stop a loop from vectorising. */
  private static int isNegative(float value) {
    return Float.floatToRawIntBits(value) >>> (Float.SIZE - 1);
  }
}
