package dev.thresh.apps.events;

import java.util.stream.IntStream;

/**
 * The distribution by chance of sums of some values over windows of each length, measured where
 * there is no event. So whatever autocorrelation and tails the noise has, a score means the same.
 *
 * @param variances those of the sums, at each of the {@link #lengths}
 * @param count how many values they were measured on
 * @param redundancy see {@link Autocorrelation#redundancy}
 */
@SuppressWarnings("ArrayRecordComponent")
record NullDistribution(double[] variances, double count, double redundancy, Tails tails) {
  /** The variance that the shorter windows foretell counts as so many windows. */
  private static final double PRIOR = 8;

  /** The share of the values' degrees of freedom that the baseline leaves, in a short history. */
  private static final double UNSPENT = 0.7;

  /** 1, 2, 3, 4, 6, 8, 12, ... */
  static int[] lengths(int longest) {
    return IntStream.iterate(
            1, n -> n <= longest, n -> n + Math.max(1, Integer.highestOneBit(n) / 2))
        .toArray();
  }

  /**
   * Measures the variances.
   *
   * @param values NaN where there is none, or an event
   * @param growth the least power of the length by which the variance grows
   */
  static NullDistribution fit(
      float[] values, int longest, double growth, double redundancy, boolean robust) {
    double[] sums = new double[values.length + 1];
    int n = 0;
    for (float value : values) {
      if (!Float.isNaN(value)) {
        sums[n + 1] = sums[n] + value;
        n++;
      }
    }
    int[] lengths = lengths(longest);
    var nullDistribution =
        new NullDistribution(new double[lengths.length], n, redundancy, new Tails(0, 0, 0));
    double[] variances = nullDistribution.variances;
    double power = 1;
    for (int k = 0; k < lengths.length; k++) {
      var scatter = new Scatter(robust);
      for (int at = 0, length = lengths[k]; at + length <= n; at += Math.ceilDiv(length, 3)) {
        scatter.add(sums[at + length] - sums[at]);
      }
      if (k == 0) {
        // Departures are in units of the noise, which rounding may hold above their scatter.
        variances[0] = Math.max(scatter.variance(), growth > 0 ? 1 : 1e-6);
        continue;
      }
      double ratio = (double) lengths[k] / lengths[k - 1];
      double seen = scatter.count() == 0 ? 0 : nullDistribution.windows(lengths[k]);
      double pooled =
          (seen * scatter.variance() + PRIOR * variances[k - 1] * Math.pow(ratio, power))
              / (seen + PRIOR);
      variances[k] =
          Math.max(pooled, Math.max(variances[k - 1], variances[0] * Math.pow(lengths[k], growth)));
      power =
          Math.min(2, (power + Math.log(variances[k] / variances[k - 1]) / Math.log(ratio)) / 2);
    }
    return nullDistribution;
  }

  NullDistribution with(Tails other) {
    return new NullDistribution(variances, count, redundancy, other);
  }

  /** The standard deviation of the sum of each number of values, from 0 up. */
  double[] deviations(int longest) {
    int[] lengths = lengths(longest);
    double[] deviations = new double[lengths[lengths.length - 1] + 1];
    deviations[1] = Math.sqrt(variances[0]);
    for (int k = 1; k < lengths.length; k++) {
      double low = Math.sqrt(variances[k - 1]);
      double rise = (Math.sqrt(variances[k]) - low) / (lengths[k] - lengths[k - 1]);
      for (int length = lengths[k - 1] + 1; length <= lengths[k]; length++) {
        deviations[length] = low + rise * (length - lengths[k - 1]);
      }
    }
    return deviations;
  }

  /**
   * The deviate of a window that is as rare as a normal one, given the tail on its side.
   *
   * @param averaging the window's standard error over that of one value
   */
  double critical(double normal, boolean upwards, int length, double averaging) {
    double k = averaging * tails.weight(upwards, redundancy);
    double b = Math.pow(student(normal, length), 2) - 1;
    return (b * k + Math.sqrt(b * k * b * k + 4 * (1 + b - b * k))) / 2;
  }

  /**
   * The value of Student's t that is as rare as a normal deviate, since variances are estimates.
   */
  double student(double normal, int length) {
    double freedom = Math.max(4, windows(length) + PRIOR * (1 - 1.0 / length));
    return Math.sqrt(freedom * Math.expm1(normal * normal / (freedom - 0.5)));
  }

  /** The normal deviate above which lies this share, if it is small. */
  static double deviate(double share) {
    double z = 3;
    for (int i = 0; i < 20; i++) {
      z = Math.sqrt(Math.max(1, -2 * Math.log(share * Math.sqrt(2 * Math.PI) * (z + 0.8 / z))));
    }
    return z;
  }

  /** How many independent windows the values are worth. */
  private double windows(int length) {
    return UNSPENT * count / (redundancy + 2 * (length - 1) / 3.0);
  }
}
