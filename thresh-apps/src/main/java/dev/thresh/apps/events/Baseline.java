package dev.thresh.apps.events;

import dev.thresh.linalg.kernel.NoiseKernels.Curve;

/**
 * What is usual for one series, in the form that carries on past the end of its history:
 *
 * <pre>expected = level + (1 + gain (level / centre - 1)) cycle
 * cycle = year + (1 + coupling year / centre) (day and week)
 * variance = factor curve(expected) + floor</pre>
 *
 * @param gain 1 if the cycles grow with the level, and 0 if they add to it
 * @param coupling 1 if the day and week grow with the season, and 0 if they add to it
 * @param cycles for each stage, its last value at each phase
 * @param wander how far the mean of the cycles, where they fade, moves from one time to another
 * @param factors the noise's, at each phase of the first stage; NaN at one that never had a value
 */
@SuppressWarnings("ArrayRecordComponent")
record Baseline(
    Trend trend,
    double centre,
    double gain,
    double coupling,
    double[][] cycles,
    double wander,
    Curve curve,
    double[] factors,
    Skew skew) {
  /** Cycles keep this share of their size, however low the level falls. */
  private static final double LEAST_SCALE = 0.02;

  static double scale(double level, double centre, double gain) {
    return Math.max(LEAST_SCALE, 1 + gain * (level / centre - 1));
  }

  /** Two cycles as one: their sum at a coupling of 0, and at 1 their product about the centre. */
  static double joined(double one, double other, double centre, double coupling) {
    return one + other + coupling * one * other / centre;
  }

  /**
   * Sets what is expected of new rows.
   *
   * @param start the tick of the history at which they start
   * @param phases for each stage, that of each new tick
   */
  void forecast(TimeSeries timeSeries, long start, int block, int[][] phases) {
    for (int t = 0; t < timeSeries.length(); t++) {
      double cycle = 0;
      for (int stage = 0; stage < phases.length; stage++) {
        cycle = joined(cycle, cycles[stage][phases[stage][t]], centre, coupling);
      }
      expect(timeSeries, t, (double) (start + t), block, cycle);
      timeSeries.setDrift(
          t, Math.hypot(timeSeries.drift(t), wander * Math.abs(1 + gain * cycle / centre)));
      double factor = factors[phases.length == 0 ? 0 : phases[0][t]];
      timeSeries.noise[t] = deviation(timeSeries.expected[t], factor);
    }
  }

  /** Sets the expected value and the drift at one of a series' ticks. */
  void expect(TimeSeries timeSeries, int at, double tick, int block, double cycle) {
    double level = trend.at(tick, block);
    double expected = level + scale(level, centre, gain) * cycle;
    timeSeries.expected[at] = skew.amounts() ? Math.max(0, expected) : expected;
    timeSeries.setDrift(at, Math.abs(trend.errorAt(tick, block) * (1 + gain * cycle / centre)));
  }

  float deviation(double expected, double factor) {
    return (float) Math.sqrt(Math.max(factor * curve.at(expected), skew.floor(expected)));
  }
}
