package dev.thresh.apps.events;

import java.util.Arrays;

/**
 * Departures as a slow state, of autocorrelation memory^lag, plus white noise: the weather behind a
 * temperature, or a busy afternoon.
 *
 * @param state the state's variance; 0 if the departures are white
 */
record Autocorrelation(double state, double white, double memory) {
  private static final int[] LAGS = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32};

  /** The state is believed if the autocorrelation is so many standard errors above 0. */
  private static final double SIGNIFICANT = 3;

  /** Each tick's mean and variance, given all the others. */
  @SuppressWarnings("ArrayRecordComponent")
  record Neighbourhood(float[] means, float[] variances) {}

  /** Fits the variogram, by its relative errors and mostly at short lags. NaN is missing. */
  static Autocorrelation fit(float[] values) {
    double variance = 0;
    int count = 0;
    for (float value : values) {
      variance += Float.isNaN(value) ? 0 : value * value;
      count += Float.isNaN(value) ? 0 : 1;
    }
    variance = Math.max(1e-12, variance / Math.max(1, count));
    double[] gaps = new double[LAGS.length];
    for (int k = 0; k < gaps.length; k++) {
      gaps[k] = Math.max(1e-6, semivariance(values, LAGS[k]) / variance);
    }
    var best = new Autocorrelation(0, variance, 0);
    double least = Double.POSITIVE_INFINITY;
    for (double span = 0.5; span < 1e5; span *= 1.3) {
      double memory = Math.exp(-1 / span);
      double[] sums = {0, 1e-300, 0};
      for (int k = 0; k < gaps.length; k++) {
        double weight = 1 / (LAGS[k] * gaps[k] * gaps[k]);
        double shape = Math.exp(-LAGS[k] / span);
        if (!Double.isNaN(weight)) {
          sums[0] += weight * shape * (1 - gaps[k]);
          sums[1] += weight * shape * shape;
        }
      }
      double share = Math.clamp(sums[0] / sums[1], 0, 1 - 0.05 * (1 - memory));
      double loss = share * (share * sums[1] - 2 * sums[0]);
      if (loss < least) {
        least = loss;
        boolean believed = share * memory * Math.sqrt(count) > SIGNIFICANT;
        best =
            new Autocorrelation(
                believed ? share * variance : 0,
                believed ? (1 - share) * variance : variance,
                memory);
      }
    }
    return best;
  }

  boolean isWhite() {
    return state == 0;
  }

  /** How many ticks tell as much of a variance as one independent tick would: the sum of ρ². */
  double redundancy() {
    return 1 + 2 * Math.pow(state / (state + white) * memory, 2) / (1 - memory * memory);
  }

  /** Over how many ticks a value's weight in its neighbours' means falls by a factor e. */
  double range() {
    double variance = state;
    for (int i = 0; i < 200; i++) {
      variance = ahead(variance * white / (variance + white));
    }
    return -1 / Math.log(memory * white / (variance + white));
  }

  /** Joins a Kalman filter from each side. NaN is missing. */
  Neighbourhood around(float[] values) {
    int n = values.length;
    float[] means = new float[n];
    float[] variances = new float[n];
    if (isWhite()) {
      Arrays.fill(variances, (float) white);
      return new Neighbourhood(means, variances);
    }
    for (int direction : new int[] {1, -1}) {
      double mean = 0;
      double variance = state;
      for (int t = direction > 0 ? 0 : n - 1; t >= 0 && t < n; t += direction) {
        if (direction > 0) {
          means[t] = (float) mean;
          variances[t] = (float) variance;
        } else {
          double joint = 1 / (1 / variance + 1.0 / variances[t] - 1 / state);
          means[t] = (float) (joint * (mean / variance + (double) means[t] / variances[t]));
          variances[t] = (float) (joint + white);
        }
        double gain = Float.isNaN(values[t]) ? 0 : variance / (variance + white);
        mean = memory * (gain == 0 ? mean : mean + gain * (values[t] - mean));
        variance = ahead((1 - gain) * variance);
      }
    }
    return new Neighbourhood(means, variances);
  }

  /** The inverse covariance times the values. Its sum over a window tests for a shift there. */
  float[] contrasts(float[] values) {
    Neighbourhood around = around(values);
    float[] contrasts = around.means;
    for (int t = 0; t < values.length; t++) {
      contrasts[t] = (values[t] - around.means[t]) / around.variances[t];
    }
    return contrasts;
  }

  private double ahead(double variance) {
    return memory * memory * variance + (1 - memory * memory) * state;
  }

  private static double semivariance(float[] values, int lag) {
    double sum = 0;
    int count = 0;
    for (int t = lag; t < values.length; t++) {
      double step = values[t] - values[t - lag];
      if (!Double.isNaN(step)) {
        sum += step * step;
        count++;
      }
    }
    return count < 8 ? Double.NaN : sum / (2 * count);
  }
}
