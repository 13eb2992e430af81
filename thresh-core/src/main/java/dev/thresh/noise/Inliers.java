package dev.thresh.noise;

import dev.thresh.sweep.summary.Magnitudes;

/**
 * The deviation of the inliers among some standardised residuals, and the cutoff that suits the
 * outliers beside them.
 *
 * @param cutoff in deviations: the tighter, the more residuals lie from 4 to 8 deviations
 */
record Inliers(double deviation, double cutoff) {
  /** Any tighter and the fit would shed its own noise. */
  private static final double TIGHTEST = 2.5;

  /** Wide enough to leave the mean of skewed noise, such as low counts, unbiased. */
  private static final double WIDEST = 6;

  /**
   * Far outliers count as near at this multiple of their share. Where they are many, they can move
   * a slice's row until they are near, and a wide cutoff would keep it there.
   */
  private static final double CROWDING = 0.3;

  private static final int ROUNDS = 6;

  /**
   * Starts from the tight estimate, which withstands most outliers, and widens while few are near.
   */
  static Inliers of(Magnitudes residuals) {
    double deviation = residuals.inlierDeviation();
    double cutoff = WIDEST;
    for (int round = 0; round < ROUNDS && deviation > 0; round++) {
      double near = residuals.countBelow(4 * deviation);
      double far = residuals.count() - residuals.countBelow(8 * deviation);
      double beside = residuals.count() - near - far * (1 - CROWDING * far / residuals.count());
      // Equal densities would give sqrt(2 log odds). The weight falls slowly, so it is taken wider.
      double odds = near / Math.max(2 * beside, 1e-9);
      cutoff = Math.clamp(Math.sqrt(3 * Math.log(Math.max(odds, 1))), TIGHTEST, WIDEST);
      deviation = residuals.windowedDeviation(deviation, cutoff);
    }
    return new Inliers(deviation, cutoff);
  }
}
