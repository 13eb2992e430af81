package dev.thresh.apps.events;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A series' slow level, with a knot at the middle of each block of ticks.
 *
 * @param errors the standard error of each knot beyond the usual one, as at the ends of a history
 * @param slope that beyond the last knot, for each block
 * @param growth the rate at which that slope compounds; 0 for a straight line
 * @param reach for how many blocks that slope lasts
 */
@SuppressWarnings("ArrayRecordComponent")
record Trend(double[] knots, double[] errors, double slope, double growth, double reach) {
  /**
   * The blocks over which a local line's weights fall by a factor e; the first is no bend at all.
   */
  private static final double[] MEMORIES = {1e9, 64, 16, 8, 4};

  /** A freer trend must save the squared error of so many blocks. */
  private static final double PRICE = 6;

  private static final int LEAST_BLOCKS = 5;

  /** Growth is carried forward by this many factors of e at most, so that it stays finite. */
  private static final double MOST_GROWTH = 10;

  /** The level at a tick, which may lie past either end. */
  double at(double tick, int block) {
    double place = (tick + 0.5) / block - 0.5;
    return between(knots, place) + rise(Math.clamp(place - knots.length + 1, 0, reach));
  }

  /** Past the end it grows, and a local line's slope may be half wrong. */
  double errorAt(double tick, int block) {
    double place = (tick + 0.5) / block - 0.5;
    double beyond = Math.max(0, Math.max(-place, place - knots.length + 1));
    double bend = reach < knots.length ? Math.abs(rise(beyond)) / 2 : 0;
    return between(errors, place) * (1 + beyond / reach) + bend;
  }

  private double rise(double blocks) {
    return slope
        * (growth == 0 ? blocks : Math.expm1(Math.min(growth * blocks, MOST_GROWTH)) / growth);
  }

  /**
   * A running median that follows slopes, and that nothing shorter than its half-width bends.
   *
   * @param means those of the blocks; NaN for one with no values
   */
  static Trend median(double[] means, int half) {
    int n = means.length;
    double[] knots = new double[n];
    int stride = Math.max(1, half / 6);
    double overall = median(means);
    for (int at = 0; at < n; at += stride) {
      int from = Math.clamp(at - half, 0, Math.max(0, n - 2 * half - 1));
      double[] window = Arrays.copyOfRange(means, from, Math.min(n, from + 2 * half + 1));
      double slope = n < 2 * LEAST_BLOCKS ? 0 : slope(window);
      double level = median(flattened(window, slope));
      for (int i = at; i < Math.min(n, at + stride); i++) {
        knots[i] = Double.isNaN(level) ? overall : level + slope * (i - from);
      }
    }
    return new Trend(knots, new double[n], 0, 0, 1);
  }

  /**
   * The constant, line or local line, of the means or of their logarithms, that best predicts each
   * block from those beyond its neighbours, so that no knot depends on the ticks about it.
   */
  static Trend fit(double[] means, double[] sizes) {
    double[] weights = new double[sizes.length];
    Arrays.setAll(weights, b -> Double.isNaN(means[b]) ? 0 : sizes[b]);
    long used = Arrays.stream(weights).filter(weight -> weight > 0).count();
    var best = new LocalLine(means, weights, MEMORIES[0], LocalLine.Form.CONSTANT);
    boolean positive =
        IntStream.range(0, means.length).allMatch(b -> weights[b] == 0 || means[b] > 0);
    double keep = Math.max(0.5, 1 - PRICE / (double) used);
    for (double memory : MEMORIES) {
      if (used >= LEAST_BLOCKS && (memory == MEMORIES[0] || 2 * memory <= (double) used)) {
        var line = new LocalLine(means, weights, memory, LocalLine.Form.LINEAR);
        best = line.loss() < keep * best.loss() ? line : best;
        line = positive ? new LocalLine(means, weights, memory, LocalLine.Form.EXPONENTIAL) : line;
        best = line.loss() < keep * best.loss() ? line : best;
      }
    }
    return best.trend();
  }

  /** That of the values that are not NaN; NaN if there are none. */
  static double median(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    int count = sorted.length;
    while (count > 0 && Double.isNaN(sorted[count - 1])) {
      count--;
    }
    return count == 0 ? Double.NaN : (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
  }

  /**
   * Of no slope and the median rises over a long and a short lag, that with the least median error.
   * The long lag is the less noisy, and the short one spans an event's edge less often.
   */
  static double slope(double[] values) {
    double best = 0;
    double least = medianError(values);
    for (int lag : new int[] {values.length / 2, 2}) {
      double[] rises = new double[values.length - lag];
      Arrays.setAll(rises, j -> (values[j + lag] - values[j]) / lag);
      double slope = median(rises);
      double error = medianError(flattened(values, slope));
      if (error < least) {
        best = slope;
        least = error;
      }
    }
    return best;
  }

  static double[] flattened(double[] values, double slope) {
    double[] flat = new double[values.length];
    Arrays.setAll(flat, j -> values[j] - slope * j);
    return flat;
  }

  static double medianError(double[] values) {
    double median = median(values);
    double[] errors = new double[values.length];
    Arrays.setAll(errors, j -> Math.abs(values[j] - median));
    return median(errors);
  }

  private static double between(double[] knots, double place) {
    double inside = Math.clamp(place, 0, knots.length - 1);
    int low = (int) inside;
    return knots[low] + (inside - low) * (knots[Math.min(low + 1, knots.length - 1)] - knots[low]);
  }
}
