package dev.thresh.noise;

import dev.thresh.sweep.summary.Selection;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/** Estimates the variance factor of every slice from a sweep's sums. */
final class SliceVariances {
  /** n times the variance of the logarithm of the estimate from n normal residuals. */
  private static final double CHANCE = 4;

  /** A slice this many standard errors from the rest is apart, however alike the rest are. */
  private static final double APART = 5;

  /** One that is so many times further out than is usual says nothing of how alike the rest are. */
  private static final double ATYPICAL = 2;

  /** The factors multiply to within e^±70, which single precision holds. */
  private static final double LOG_RANGE = 70;

  /** A slice with no inlier at all has its variance raised by this factor. */
  private static final double LARGEST_RISE = 1e4;

  /** How far below the median's a slice's logarithm may fall while the model is still learning. */
  private static final double QUIET = 0.5;

  /** Of the mean of 1 - h in a slice. */
  private static final double INTERPOLATED = 0.15;

  private SliceVariances() {}

  /**
   * One step towards an M-estimate of scale in each slice, on left-out residuals. Returns the
   * logarithms, drawn towards their mean as far as chance explains their spread (empirical Bayes).
   *
   * @param least the smallest factor that the rounding of the data allows
   * @param spent whether the model has nothing left to learn. Until then a slice may be quiet only
   *     since the model reached it first, and weighing it up would hold the rest back (a Heywood
   *     case).
   */
  static double[] next(
      Observations data, Misfit misfit, Leverage leverage, int mode, double least, boolean spent) {
    Survey survey = data.survey();
    Separable old = misfit.weighting().noise().slices();
    int length = old.mode(mode).length;
    double spread = 0;
    double weight = 1e-9;
    for (int index = 0; index < length; index++) {
      spread += misfit.spread(mode, index);
      weight += misfit.nonZeroWeight(mode, index);
    }
    double usual = variance(spread / weight);
    double usualShare = misfit.weight() / (double) survey.finite();
    double[] logs = new double[length];
    double[] chances = new double[length];
    double[] says = new double[length];
    for (int index = 0; index < length; index++) {
      double kept = misfit.weight(mode, index);
      double count = misfit.nonZeroWeight(mode, index);
      double free = leverage.free(misfit, mode, index);
      // Most of a slice are inliers by definition. Where they are not, its variance is too small.
      double expected = usualShare * survey.finite(mode, index);
      double lost = Math.max(1, (expected - Math.sqrt(expected)) / (2 * kept + 1e-9));
      double ratio =
          count > 0.5
              ? variance(misfit.spread(mode, index) / count)
                  / usual
                  * Math.pow(leverage.free(misfit) / free, 2)
              : 1;
      ratio = lost > 1 ? Math.max(ratio, 1) * Math.min(lost * lost, LARGEST_RISE) : ratio;
      // A slice that the model all but interpolates shows no noise, and must not gain more weight.
      ratio = free < INTERPOLATED ? Math.max(ratio, 1) : ratio;
      // A slice's weight moves its leverage, and so this estimate: a full step would swing.
      logs[index] = Math.log(old.get(mode, index)) + free * Math.log(ratio);
      chances[index] = CHANCE / Math.max(lost > 1 ? expected : count * free, 1e-9);
      says[index] = lost > 1 || kept < 0.5 ? 1 : Math.min(1, 2 * count / kept);
    }
    shrink(logs, chances);
    double[] before = Arrays.stream(old.mode(mode)).map(Math::log).toArray();
    double drift = middle(logs) - middle(before);
    double quiet = middle(logs) - QUIET;
    double usualSize = Math.min(0, middle(data.logSizes[mode]));
    for (int i = 0; i < length; i++) {
      double lowest = spent ? Double.NEGATIVE_INFINITY : Math.min(before[i] + drift, quiet);
      // What is not zero in a slice of zeros may all be outliers, so its size stands in. A guess
      // must not weigh a slice above the usual one.
      double guessed = (1 - says[i]) * Math.max(usualSize, data.logSizes[mode][i]);
      logs[i] = Math.max(Math.log(least), says[i] * Math.max(logs[i], lowest) + guessed);
    }
    return logs;
  }

  /** The median of up to a few hundred of the values. */
  static double middle(double[] values) {
    double[] some = new double[Math.min(values.length, 255)];
    Arrays.setAll(some, i -> values[(int) ((long) i * values.length / some.length)]);
    return Selection.select(some, some.length, some.length / 2);
  }

  /**
   * The most that each mode's logarithms may be: what the sizes of its slices need, as when one
   * column holds dollars and another rates, and an equal share of the range that is left.
   */
  static double[] limits(double[][] logSizes) {
    double[] needs = new double[logSizes.length];
    Arrays.setAll(needs, mode -> Arrays.stream(logSizes[mode]).map(Math::abs).max().orElse(0));
    double total = Math.max(LOG_RANGE, Arrays.stream(needs).sum());
    double share = (total - Arrays.stream(needs).sum()) / needs.length;
    return Arrays.stream(needs).map(need -> need * LOG_RANGE / total + share).toArray();
  }

  /** The variance of normal z for which z^2 / (1 + z^2) has this mean, to within 20% up to 10. */
  private static double variance(double mean) {
    double rest = Math.max(1 - mean, 0.01);
    return Math.max(mean, 1e-30) / (rest * rest * Math.sqrt(rest));
  }

  /** Centres values of known error variances, and replaces each by about its posterior mean. */
  static void shrink(double[] values, double[] chances) {
    double total = 1e-300;
    double mean = 0;
    for (int i = 0; i < values.length; i++) {
      total += 1 / (1 + chances[i]);
      mean += values[i] / (1 + chances[i]);
    }
    mean /= total;
    double[] distances = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      values[i] -= mean;
      distances[i] = Math.abs(values[i]);
    }
    double usual = middle(distances);
    double spread = 0;
    for (int i = 0; i < values.length; i++) {
      if (distances[i] <= ATYPICAL * (Math.sqrt(chances[i]) + usual)) {
        spread += (values[i] * values[i] - chances[i]) / (1 + chances[i]) / total;
      }
    }
    for (int i = 0; i < values.length; i++) {
      double pooled = spread > 0 ? spread / (spread + chances[i]) : 0;
      // The fourth power leaves a slice that is far apart unbiased.
      double alone = 1 - Math.pow(APART * APART * chances[i] / (values[i] * values[i] + 1e-100), 2);
      values[i] *= Math.max(pooled, alone);
    }
  }
}
