package dev.thresh.apps.events;

import java.util.function.IntToDoubleFunction;

/**
 * How many deviates lie on each shoulder, 3 to 6 from 0. A tail of weight k is normal up to 1 and
 * exponential far out: x is as rare as a normal z with z² = 1 + (x² - 1) / (1 + k (x - 1)).
 *
 * @param count how many were looked at
 */
record Tails(double above, double below, double count) {
  private static final double SHOULDER = 3;
  private static final int SAMPLE = 20_000;

  /** The other series' tails count as so many values at most. */
  private static final double PRIOR = 10_000;

  /** Counts the deviates of some ticks; NaN is none. */
  static Tails of(int ticks, IntToDoubleFunction deviate) {
    int[] beyond = new int[2];
    int seen = 0;
    for (int i = 0, size = Math.min(ticks, SAMPLE); i < size; i++) {
      double z = deviate.applyAsDouble((int) ((long) i * ticks / size));
      seen += Double.isNaN(z) ? 0 : 1;
      beyond[z > 0 ? 0 : 1] += Math.abs(z) > SHOULDER && Math.abs(z) < 2 * SHOULDER ? 1 : 0;
    }
    return new Tails(beyond[0], beyond[1], seen);
  }

  Tails plus(Tails other) {
    return new Tails(above + other.above, below + other.below, count + other.count);
  }

  /** These with some of the rest of a total, of which they are a part. */
  Tails pooled(Tails all) {
    double share = Math.min(1, PRIOR / (all.count - count + 1));
    return plus(
        new Tails(
            share * (all.above - above), share * (all.below - below), share * (all.count - count)));
  }

  /** The k of one side, for as many values there as chance cannot explain. */
  double weight(boolean upper, double redundancy) {
    double beyond = upper ? above : below;
    double sure = beyond - Math.sqrt(beyond * Math.sqrt(redundancy)) / 2 - 0.5;
    double z =
        sure > 0 ? Math.clamp(NullDistribution.deviate(sure / count), 1.8, SHOULDER) : SHOULDER;
    return ((SHOULDER * SHOULDER - 1) / (z * z - 1) - 1) / (SHOULDER - 1);
  }
}
