package dev.thresh.solve.cp;

import dev.thresh.sweep.summary.Magnitudes;

/**
 * A CP model and what one sweep learnt about it, in the solver's units.
 *
 * @param gradient the direction in which the loss falls fastest
 * @param support for each entry of each factor, the mean weight of the data that it rests on: 1 if
 *     all are inliers, 0 if all are missing or cut
 * @param resolution residuals below this are taken for rounding
 */
record RtdFit(
    CpFactors model,
    RtdThreshold threshold,
    CpFactors gradient,
    CpFactors support,
    RtdFitPass.Summary sums,
    double resolution) {
  /** The lower quartile of the magnitudes of normal numbers. */
  static final double NORMAL_QUARTILE = 0.3186;

  /** Normal noise passes this many deviations once in 16000 entries. */
  private static final double OUTLIER_DEVIATIONS = 4;

  /** The deviation of the inliers settles to a percent in fewer rounds than this. */
  private static final int TRIMMING_ROUNDS = 10;

  /** Steps in the integral over the residuals' distribution. */
  private static final int QUANTILES = 256;

  /** The errors of a model that is exact at the lower quartile reach this many resolutions. */
  private static final double ROUNDING_TAIL = 10;

  int rank() {
    return model.rank();
  }

  double loss() {
    return sums.loss;
  }

  /** The sum of the squares of the thresholded residuals. */
  double energy() {
    return sums.energy;
  }

  /**
   * The deviation of the residuals where the model is large, which is also where its errors are. It
   * comes from their lower quartile, so that it survives a majority of outliers.
   */
  double scale() {
    return sample().quantile(0.25) / NORMAL_QUARTILE;
  }

  /** The deviation of the residuals everywhere, outliers included, from their median. */
  double spread() {
    return sums.plain.quantile(0.5) / Magnitudes.NORMAL_MEDIAN;
  }

  /** The size from which a residual is no longer noise: the smallest that its own inliers give. */
  double outlierLimit() {
    double limit = OUTLIER_DEVIATIONS * scale();
    for (int round = 0; round < TRIMMING_ROUNDS; round++) {
      double median = sample().quantile(sample().shareBelow(limit) / 2);
      limit = OUTLIER_DEVIATIONS * median / Magnitudes.NORMAL_MEDIAN;
    }
    return Math.max(limit, ROUNDING_TAIL * resolution);
  }

  /** Whether the residual is sparse: zero up to rounding, but for outliers. */
  boolean isExact() {
    return scale() <= resolution;
  }

  /** The share of each component's energy that lies on inliers. */
  double[] componentSupport() {
    CpFactors directions = model.directions();
    return directions.times(directions).columnDots(0, support);
  }

  /**
   * How far the mean logarithm of the residuals' magnitudes lies below another fit's. This compares
   * fits whatever their thresholds, and rewards both less noise and fewer outliers.
   */
  double gainOver(RtdFit other) {
    double floor = ROUNDING_TAIL * Math.max(resolution, other.resolution);
    double gain = 0;
    for (int step = 0; step < QUANTILES; step++) {
      double share = (step + 0.5) / QUANTILES;
      double before = other.sums.plain.quantile(share) + floor;
      gain += Math.log(before / (sums.plain.quantile(share) + floor));
    }
    return gain / QUANTILES;
  }

  private Magnitudes sample() {
    return sums.weighted.count() > 0 ? sums.weighted : sums.plain;
  }
}
