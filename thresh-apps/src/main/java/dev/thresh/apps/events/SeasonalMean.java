package dev.thresh.apps.events;

import dev.thresh.io.calendar.Cycle;
import java.util.Arrays;

/**
 * Predicts each tick from the others of its phase in a cycle, never from itself.
 *
 * @param phase that of each tick
 * @param decay the weight of a turn of the cycle, relative to the next nearer one
 * @param reach how many ticks on either side are pooled with each
 */
@SuppressWarnings("ArrayRecordComponent")
record SeasonalMean(Cycle cycle, int[] phase, int phases, double decay, int reach) {
  /** The weight of the fallback, which matters only where a phase has no other values. */
  private static final double FALLBACK = 1e-6;

  /** With a weight of 1 for every turn, and no pooling. */
  SeasonalMean(Cycle cycle, int[] phase) {
    this(cycle, phase, Arrays.stream(phase).max().orElseThrow() + 1, 1, 0);
  }

  SeasonalMean fading(double factor) {
    return new SeasonalMean(cycle, phase, phases, factor, reach);
  }

  SeasonalMean pooling(int ticks) {
    return new SeasonalMean(cycle, phase, phases, decay, ticks);
  }

  boolean isPlain() {
    return decay == 1 && reach == 0;
  }

  /** The weighted mean of the others. A value must be finite even if its weight is 0. */
  float[] mean(double[] values, double[] weights, float[] fallback) {
    int n = values.length;
    double[] sums = new double[2 * n];
    double sum = 0;
    double weight = 0;
    for (int t = -reach; t < n; t++) {
      int in = t + reach;
      int out = t - reach - 1;
      if (out >= 0) {
        sum = reach == 0 ? 0 : sum - weights[out] * values[out];
        weight = reach == 0 ? 0 : weight - weights[out];
      }
      if (in < n) {
        sum += weights[in] * values[in];
        weight += weights[in];
      }
      if (t >= 0) {
        sums[2 * t] = sum;
        sums[2 * t + 1] = weight;
      }
    }
    double[] before = new double[2 * n];
    double[] state = new double[2 * phases];
    for (int t = 0; t < n; t++) {
      before[2 * t] = state[2 * phase[t]];
      before[2 * t + 1] = state[2 * phase[t] + 1];
      advance(state, sums, t);
    }
    Arrays.fill(state, 0);
    float[] mean = new float[n];
    for (int t = n - 1; t >= 0; t--) {
      double total = before[2 * t] + state[2 * phase[t]] + FALLBACK * fallback[t];
      mean[t] = (float) (total / (before[2 * t + 1] + state[2 * phase[t] + 1] + FALLBACK));
      advance(state, sums, t);
    }
    return mean;
  }

  /** Writes the median of the others, at each phase that has enough values with a weight. */
  void median(double[] values, double[] weights, double[] into) {
    int[] starts = new int[phases + 1];
    for (int t = 0; t < values.length; t++) {
      starts[phase[t] + 1] += weights[t] > 0 ? 1 : 0;
    }
    for (int p = 0; p < phases; p++) {
      starts[p + 1] += starts[p];
    }
    int[] ends = starts.clone();
    double[] sorted = new double[starts[phases]];
    for (int t = 0; t < values.length; t++) {
      if (weights[t] > 0) {
        sorted[ends[phase[t]]++] = values[t];
      }
    }
    for (int p = 0; p < phases; p++) {
      Arrays.sort(sorted, starts[p], ends[p]);
    }
    for (int t = 0; t < values.length; t++) {
      int from = starts[phase[t]];
      int count = ends[phase[t]] - from;
      if (count == 2 || count == 3) {
        // The median of so few others would follow an event in any of them.
        into[t] = (sorted[from + 1] + sorted[from + count - 2]) / 2;
      } else if (count > 3) {
        int low = from + (count - 2) / 2;
        int high = from + (count - 1) / 2;
        into[t] =
            (sorted[sorted[low] < values[t] ? low : low + 1]
                    + sorted[sorted[high] < values[t] ? high : high + 1])
                / 2;
      }
    }
  }

  private void advance(double[] state, double[] sums, int tick) {
    int at = 2 * phase[tick];
    state[at] = decay * state[at] + sums[2 * tick];
    state[at + 1] = decay * state[at + 1] + sums[2 * tick + 1];
  }
}
