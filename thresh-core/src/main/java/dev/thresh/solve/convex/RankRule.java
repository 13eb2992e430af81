package dev.thresh.solve.convex;

import org.jspecify.annotations.Nullable;

/**
 * Where to cut the spectra of a convex method's low-rank part, which is seldom exactly low-rank:
 * after enough directions to leave out under 1% of its norm, or at a later spectral gap if there is
 * one.
 */
final class RankRule {
  /** The share of the norm that each cut may leave out. */
  private static final double LEFT_OUT = 0.01;

  /** A fall by this factor from one singular value to the next ends an exactly low-rank part. */
  private static final double SPECTRAL_GAP = 10;

  /** A solver's error is within about this many times its tolerance. */
  private static final double ERROR_OVER_TOLERANCE = 10;

  /** A double-precision Gram matrix loses values below this share of the largest. */
  private static final double GRAM_FLOOR = 1e-7;

  /** In a flat spectrum it takes over half of the directions to hold this share of the energy. */
  private static final double MOST_ENERGY = 0.9;

  private final double leftOut;
  private final double floor;
  private final int @Nullable [] given;

  /**
   * For a part of the given norm, solved to a tolerance; ranks that are given override the rule.
   */
  RankRule(ConvexProblem problem, double norm, double tolerance, int @Nullable [] given) {
    leftOut = LEFT_OUT * problem.contrast();
    double error = Math.min(ERROR_OVER_TOLERANCE * tolerance, LEFT_OUT / SPECTRAL_GAP);
    double rounding = Math.max(GRAM_FLOOR, ERROR_OVER_TOLERANCE * problem.precision().epsilon());
    floor = Math.max(error * problem.referenceNorm(norm), rounding * norm);
    this.given = given;
  }

  /** Singular values below this are the solver's error, and are never needed. */
  double floor() {
    return given == null ? floor : 0;
  }

  boolean isGiven() {
    return given != null;
  }

  /** The rank of mode {@code k}, of so many possible, from its values down to the floor. */
  int rank(int k, double[] values, int possible) {
    if (given != null) {
      return Math.min(given[k], values.length);
    }
    int rank = values[0] > floor ? holding(1 - leftOut * leftOut, values) : 1;
    // A gap in the second half of a spectrum marks a few blank slices, not a low rank.
    for (int i = rank; i <= Math.min(values.length, possible / 2) && values[i - 1] > floor; i++) {
      rank = i == values.length || values[i - 1] > SPECTRAL_GAP * values[i] ? i : rank;
    }
    return rank;
  }

  /** Whether a spectrum is like that of noise, with no small set of directions that matter. */
  static boolean isFlat(double[] values) {
    return 2 * holding(MOST_ENERGY, values) > values.length;
  }

  /** The fewest leading values, and at least one, that hold a share of the sum of squares. */
  static int holding(double share, double[] values) {
    double spare = 0;
    for (double value : values) {
      spare += (1 - share) * value * value;
    }
    int count = values.length;
    while (count > 1 && values[count - 1] * values[count - 1] <= spare) {
      count--;
      spare -= values[count] * values[count];
    }
    return count;
  }
}
