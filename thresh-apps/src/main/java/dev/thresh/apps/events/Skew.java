package dev.thresh.apps.events;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How a series' noise departs from the normal: by lying on a grid, and by the skew that counts and
 * other amounts have because they cannot fall below 0.
 *
 * @param grid the last digit's place, or 0
 * @param amounts whether the values are never negative
 * @param poisson whether they are counts that vary at least as Poisson's do
 * @param power p in Taylor's law, variance ~ mean^p, for noise beyond a count's own; 0 to 2
 * @param error its standard error, which counts against an anomaly on either side
 * @param signal the root mean square of an amount over its noise; 0 if that is not known
 */
record Skew(
    double grid, boolean amounts, boolean poisson, double power, double error, double signal) {
  private static final int DIGITS = 4;
  private static final int SAMPLE = 4000;
  private static final double CLIP = 3.5;

  /** What the values alone show. A few sentinels do not make a series signed. */
  static Skew of(double[] values) {
    int count = 0;
    int negative = 0;
    int digits = 0;
    double scale = 1;
    for (double value : values) {
      count += Double.isNaN(value) ? 0 : 1;
      negative += value < 0 ? 1 : 0;
    }
    // The mean of two rows, as when summer time ends, may lie off the grid.
    for (; digits <= DIGITS; digits++, scale *= 10) {
      int off = 0;
      for (int t = 0; t < values.length && 50 * off <= count; t++) {
        double scaled = values[t] * scale;
        off +=
            Math.abs(scaled - Math.rint(scaled)) > 1e-7 * Math.min(1e3, Math.abs(scaled)) ? 1 : 0;
      }
      if (50 * off <= count) {
        break;
      }
    }
    return new Skew(digits > DIGITS ? 0 : 1 / scale, 200 * negative < count, false, 1, 1, 0);
  }

  boolean counts() {
    return amounts && grid == 1;
  }

  /** The least variance at a level: that of rounding, or of a rare count. */
  double floor(double level) {
    double rounding =
        counts()
            ? Math.clamp(level, 0.01, poisson ? Double.MAX_VALUE : 1.0 / 12)
            : grid * grid / 12;
    return rounding + 1e-12 * level * level + 1e-60;
  }

  /** Knowing whether a series' counts scatter half as much as Poisson's about what is expected. */
  Skew dispersed(TimeSeries timeSeries) {
    double squares = 0;
    double means = 0;
    for (int t = 0; t < timeSeries.length() && counts(); t++) {
      if (timeSeries.showsNoise(t)) {
        squares += Math.pow(timeSeries.values[t] - timeSeries.expected[t], 2);
        means += timeSeries.expected[t];
      }
    }
    return new Skew(
        grid,
        amounts,
        counts() && (2 * squares > means || means < timeSeries.length() / 2.0),
        power,
        error,
        signal);
  }

  /** With the power at which the scores of a series' usual values have no skew. */
  Skew fitted(TimeSeries timeSeries, float[] usual, double redundancy) {
    int[] ticks = IntStream.range(0, usual.length).filter(t -> !Float.isNaN(usual[t])).toArray();
    int[] sample = new int[Math.min(SAMPLE, ticks.length)];
    Arrays.setAll(sample, i -> ticks[(int) ((long) i * ticks.length / sample.length)]);
    double plain = withPower(0, 0, 0).skewness(timeSeries, usual, sample);
    double fall = (plain - withPower(2, 0, 0).skewness(timeSeries, usual, sample)) / 2;
    double chance = Math.sqrt(6 / Math.min(sample.length, ticks.length / redundancy));
    double squares =
        Arrays.stream(sample)
            .mapToDouble(t -> Math.pow(timeSeries.expected[t] / timeSeries.noise[t], 2))
            .average()
            .orElse(0);
    double ratio = amounts ? Math.sqrt(squares) : 0;
    return fall > 1e-6
        ? withPower(Math.clamp(plain / fall, -2, 4), chance / fall, ratio)
        : withPower(power, error, ratio);
  }

  private Skew withPower(double fitted, double itsError, double ratio) {
    return new Skew(grid, amounts, poisson, fitted, itsError, ratio);
  }

  /**
   * The normal deviate that is as rare as a departure.
   *
   * @param x the departure of a value or a sum, in standard deviations
   * @param deviation that standard deviation
   * @param mean what was expected
   */
  double score(double x, double deviation, double mean) {
    return symmetric(
        Math.copySign(Math.max(0, Math.abs(x) - grid / 2 / deviation), x), deviation, mean);
  }

  /**
   * Box and Cox's transform, with an exponent from 1 through the Poisson's 2/3 to the logarithm.
   */
  double symmetric(double x, double deviation, double mean) {
    if (!amounts) {
      return x;
    }
    double variance = deviation * deviation;
    double level = Math.max(mean, counts() ? Math.min(variance, deviation) : deviation);
    double poisson = counts() ? Math.min(1, level / variance) : 0;
    double p = poisson + (1 - poisson) * Math.clamp(power + Math.copySign(error, x), 0, 2);
    double exponent = x < 0 ? 1 - p / 3 : Math.max(1e-3, 1 - 0.3 * p - 0.1 * p * p);
    double ratio = 1 + x * deviation / level;
    double shift = ratio < 0 ? ratio - 1 / exponent : (Math.pow(ratio, exponent) - 1) / exponent;
    return shift * level / deviation;
  }

  private double skewness(TimeSeries timeSeries, float[] usual, int[] ticks) {
    double[] sums = new double[3];
    for (int t : ticks) {
      double z =
          Math.clamp(symmetric(usual[t], timeSeries.noise[t], timeSeries.expected[t]), -CLIP, CLIP);
      sums[0] += z / ticks.length;
      sums[1] += z * z / ticks.length;
      sums[2] += z * z * z / ticks.length;
    }
    double third = sums[2] - 3 * sums[0] * sums[1] + 2 * Math.pow(sums[0], 3);
    return third / Math.pow(sums[1] - sums[0] * sums[0], 1.5);
  }
}
