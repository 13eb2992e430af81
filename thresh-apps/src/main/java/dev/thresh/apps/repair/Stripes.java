package dev.thresh.apps.repair;

import java.util.Arrays;

/** Finds offsets that a whole fibre shares, as a detector's element leaves along its track. */
final class Stripes {
  /** A shorter fibre cannot tell a stripe from a feature. */
  static final int MIN_LENGTH = 24;

  /** In standard errors of the fibre's mean. */
  private static final double SIGNIFICANCE = 3.5;

  /**
   * A line whose residuals vary more than this, in variances of the noise, is part of the scene.
   */
  private static final double MAX_VARIANCE = 2;

  private static final int PARTS = 3;

  private Stripes() {}

  /**
   * Takes a fibre's stripe, if it has one, out of its residuals, which are in deviations of the
   * noise and NaN where unknown. Each part of the fibre must show the stripe.
   *
   * @param strict whether thin lines of the scene are among the residuals, and must be told apart
   */
  static void remove(float[] residuals, boolean strict) {
    double[] sums = new double[PARTS];
    double squares = 0;
    int count = 0;
    for (int part = 0, i = 0; part < PARTS; part++) {
      for (; i < (part + 1L) * residuals.length / PARTS; i++) {
        if (!Float.isNaN(residuals[i])) {
          sums[part] += residuals[i];
          squares += residuals[i] * residuals[i];
          count++;
        }
      }
    }
    double total = sums[0] + sums[1] + sums[2];
    double mean = total / count;
    if (Math.abs(total) > SIGNIFICANCE * Math.sqrt(count)
        && (!strict || squares / count - mean * mean < MAX_VARIANCE)
        && Arrays.stream(sums).allMatch(sum -> sum / total > 0.25 / PARTS)) {
      for (int i = 0; i < residuals.length; i++) {
        residuals[i] -= (float) mean;
      }
    }
  }

  /** Replaces each value by the median of five, which keeps edges and drops stripes across them. */
  static void smooth(float[] fibre) {
    float[] values = fibre.clone();
    for (int i = 2; i < fibre.length - 2; i++) {
      fibre[i] = Fibres.median(Arrays.copyOfRange(values, i - 2, i + 3));
    }
  }
}
