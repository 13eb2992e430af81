package dev.thresh.noise;

import java.util.Arrays;

/**
 * The grid that rounded values lie on.
 *
 * @param step the distance between neighbours on it, or 0 if there is no grid coarse enough to
 *     matter
 */
record Rounding(double step, double commonest) {
  /** A grid too fine to repeat among so many values is far finer than any noise that matters. */
  private static final int PROBES = 1024;

  /** The step is the median distance from a repeated value to the next. */
  static Rounding of(double[] values) {
    double[] sorted = new double[Math.min(PROBES, values.length)];
    Arrays.setAll(sorted, i -> values[(int) ((long) i * values.length / sorted.length)]);
    Arrays.sort(sorted);
    double step = Double.POSITIVE_INFINITY;
    double commonest = 0;
    int longest = 1;
    int repeated = 0;
    double previous = Double.NEGATIVE_INFINITY;
    for (int from = 0, to = 0; from < sorted.length; from = to) {
      while (to < sorted.length && sorted[to] == sorted[from]) {
        to++;
      }
      if (to - from > 1) {
        step = Math.min(step, sorted[from] - previous);
        previous = sorted[from];
        repeated += to - from;
      }
      commonest = to - from > longest ? sorted[from] : commonest;
      longest = Math.max(longest, to - from);
    }
    boolean rounded = Double.isFinite(step) && 2 * (repeated - longest) > sorted.length - longest;
    return new Rounding(rounded ? step : 0, commonest);
  }
}
