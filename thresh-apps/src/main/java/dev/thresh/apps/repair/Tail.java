package dev.thresh.apps.repair;

import java.util.Arrays;

/**
 * A histogram of residuals, in deviations, that tells damage from a heavy tail. The tail of sound
 * data, once it thins, keeps thinning at least as fast as Cauchy's. Damage is a plateau or a hump.
 */
final class Tail {
  /** A log likelihood ratio that chance passes about once in 30 times. */
  static final double EVIDENCE = 2.5;

  /** Half an octave each, from one deviation on; the first also holds all that is smaller. */
  private static final int BINS = 128;

  private static final double CAUCHY_RATIO = Math.sqrt(0.5);

  /** The bin from 4 deviations: nothing nearer is called damage. */
  private static final int FIRST_BIN = 5;

  /** Damage outnumbers the heaviest sound tail by this factor at least. */
  private static final double EXCESS = 1.5;

  private final long[] counts = new long[BINS];

  void add(double deviations, int count) {
    counts[Math.clamp(Math.getExponent(deviations * deviations) + 1L, 0, BINS - 1)] += count;
  }

  /** Adds another histogram to this one, and returns this. */
  Tail plus(Tail other) {
    Arrays.setAll(counts, bin -> counts[bin] + other.counts[bin]);
    return this;
  }

  /**
   * The residual from which damage outnumbers data, or infinity if there is no sign of damage.
   *
   * @param evidence the logarithm of the likelihood ratio that such a sign must reach
   */
  double cutoff(double evidence) {
    long total = Arrays.stream(counts).sum();
    double ratio = 1;
    double level = (double) counts[0];
    double best = 0;
    long passed = counts[0];
    for (int bin = 1; bin < BINS - 1; bin++) {
      double measured = (counts[bin] + CAUCHY_RATIO) / (level + 1);
      boolean pastBulk = 2 * passed > total;
      // Between counts that are too small to be evidence, a ratio is chance.
      ratio = pastBulk && bin > 1 && level > evidence ? Math.min(ratio, measured) : ratio;
      level = counts[bin] > 0 ? (double) counts[bin] : level * ratio;
      passed += counts[bin];
      double slowest = counts[bin] > 0 ? Math.max(CAUCHY_RATIO, ratio) : ratio;
      double found = pastBulk && bin >= FIRST_BIN ? excess(bin, level, slowest) : 0;
      if (best > evidence && (found <= best || counts[bin] > counts[bin - 1])) {
        return Math.pow(2, (bin - 2) / 2.0);
      }
      best = found;
    }
    return Double.POSITIVE_INFINITY;
  }

  /** The greatest Poisson log likelihood ratio of the bins after one, against a geometric tail. */
  private double excess(int last, double level, double ratio) {
    double best = 0;
    double expected = Double.MIN_NORMAL;
    double found = 0;
    // A count may be low by chance, and then all that follow would look high.
    double term = EXCESS * (level + Math.min(level, Math.sqrt(level)));
    for (int bin = last + 1; bin < BINS; bin++) {
      term *= ratio;
      expected += term;
      found += (double) counts[bin];
      if (found > expected) {
        best = Math.max(best, found * Math.log(found / expected) - found + expected);
      }
    }
    return best;
  }
}
