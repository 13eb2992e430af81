package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import java.util.Arrays;

/**
 * Quantiles by bisection on the value. That needs only counting, which vectorises across pixels,
 * where sorting would go pixel by pixel.
 */
final class Quantiles {
  /** Every plane's values lie within 512 grey levels above this, even in a brightened frame. */
  private static final float LOWEST = -128;

  private static final float RANGE = 512;

  /** Calm frames lie nearer to the centre than this, in grey levels, wherever a model can work. */
  private static final float FARTHEST = 64;

  /** Halvings that fix a median to within a grey level, and a distance to an eighth of one. */
  private static final int PICTURE_HALVINGS = 9;

  /** Halvings that fix a single median to 1 part in 4096 of its range. */
  private static final int HALVINGS = 12;

  private Quantiles() {}

  /** The median of values from 0 to {@code limit}; larger ones count as {@code limit}. */
  static float median(float[] values, float limit) {
    float median = limit / 2;
    for (int halving = 2; halving <= HALVINGS; halving++) {
      float step = limit / (1 << halving);
      median += 2 * countBelow(values, median) > values.length ? -step : step;
    }
    return median;
  }

  /** Sets each value to the median of the first {@code count} pictures. */
  static void median(Picture[] pictures, int count, Picture median, Workers workers) {
    workers.forEach(
        median.planes.length,
        c -> {
          float[] floor = new float[median.grid.pixels];
          Arrays.fill(floor, LOWEST);
          bisect(pictures, count, c, floor, count / 2, RANGE, median.planes[c]);
          for (int i = 0; i < floor.length; i++) {
            median.planes[c][i] += floor[i];
          }
        });
  }

  /** Sets each value to the distance from the centre within which a share of the pictures lie. */
  static void distance(
      Picture[] pictures, int count, Picture centre, double share, Picture into, Workers workers) {
    workers.forEach(
        centre.planes.length,
        c ->
            bisect(
                pictures,
                count,
                c,
                centre.planes[c],
                (int) (share * count),
                FARTHEST,
                into.planes[c]));
  }

  private static void bisect(
      Picture[] pictures,
      int count,
      int channel,
      float[] centre,
      int rank,
      float limit,
      float[] distance) {
    int[] nearer = new int[centre.length];
    Arrays.fill(distance, limit / 2);
    for (int halving = 2; halving <= PICTURE_HALVINGS; halving++) {
      Arrays.fill(nearer, 0);
      for (int t = 0; t < count; t++) {
        countNearer(pictures[t].planes[channel], centre, distance, nearer);
      }
      move(distance, nearer, rank, limit / (float) (1 << halving));
    }
  }

  private static void countNearer(float[] values, float[] centre, float[] distance, int[] nearer) {
    for (int i = 0; i < values.length; i++) {
      nearer[i] += isNegative(Math.abs(values[i] - centre[i]) - distance[i]);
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
