package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.Arrays;
import java.util.List;

/**
 * A symmetric CP model, and what an {@link RtdPass} with these thresholds found at it.
 *
 * @param gradient {@code psi(T - L)(I, u, u)} for each unit vector u of the model
 * @param support for each entry of u, the mean weight of the data that it rests on: 1 if all are
 *     inliers, 0 if all are missing or cut
 * @param resolution residuals below this are taken for rounding
 */
record RtdFit(
    CpFactors model,
    double clip,
    double cut,
    Matrix gradient,
    Matrix support,
    RtdPass.Sums sums,
    double resolution) {
  /** The lower quartile of the magnitudes of normal numbers. */
  private static final double NORMAL_QUARTILE = 0.3186;

  /** Normal noise passes this many deviations once in 16000 entries. */
  private static final double OUTLIER_DEVIATIONS = 4;

  /** The deviation of the inliers settles to a percent in fewer rounds than this. */
  private static final int TRIMMING_ROUNDS = 10;

  /** The errors of a model that is exact at the lower quartile reach this many resolutions. */
  private static final double ROUNDING_TAIL = 10;

  /** Bounds the step of an entry that rests on almost no inliers. */
  private static final double LEAST_SUPPORT = 1e-4;

  private static final int QUANTILES = 256;

  int rank() {
    return model.rank();
  }

  /**
   * The deviation of the residuals where the model is large, which is also where its errors are. It
   * comes from their lower quartile, so that it survives a majority of outliers.
   */
  double scale() {
    return sums.weighted.quantile(0.25) / NORMAL_QUARTILE;
  }

  /** The root mean square of the thresholded residuals. */
  double noise() {
    return Math.sqrt(sums.energy / (double) Math.max(1, sums.inliers));
  }

  /** The least {@code z} that is four deviations of the residuals below it. */
  double outlierLimit() {
    double limit = OUTLIER_DEVIATIONS * scale();
    for (int round = 0; round < TRIMMING_ROUNDS; round++) {
      double median = sums.weighted.quantile(sums.weighted.shareBelow(limit) / 2);
      limit = OUTLIER_DEVIATIONS * median / Magnitudes.NORMAL_MEDIAN;
    }
    return Math.max(limit, ROUNDING_TAIL * resolution);
  }

  /** The share of each component's energy that lies on inliers. */
  double[] componentSupport() {
    CpFactors units = model.directions();
    return units.times(units).columnDots(0, RtdProblem.cubes(support));
  }

  /** Whether the residual is sparse: zero up to rounding, but for outliers. */
  boolean isExact() {
    return scale() <= resolution;
  }

  /**
   * How far the mean of {@code log |T - L|} lies below another fit's. This compares fits whatever
   * their thresholds, and rewards both less noise and fewer outliers.
   */
  double gainOver(RtdFit other) {
    double floor = ROUNDING_TAIL * Math.max(resolution, other.resolution);
    double gain = 0;
    for (double share = 0.5 / QUANTILES; share < 1; share += 1.0 / QUANTILES) {
      double before = other.sums.plain.quantile(share) + floor;
      gain += Math.log(before / (sums.plain.quantile(share) + floor));
    }
    return gain / QUANTILES;
  }

  /** The inliers' lower quartile, over that of normal noise of their deviation. */
  double quartileOverNormal() {
    return sums.plain.quantile(sums.plain.shareBelow(cut) / 4) / (NORMAL_QUARTILE * noise());
  }

  /**
   * This with {@code psi} centred in the gradient of the components that are far from constant.
   * Otherwise the mean of one-signed errors draws a weak component towards the constant tensor.
   */
  RtdFit centred() {
    Matrix ones = Matrix.zeros(Precision.DOUBLE, gradient.rows(), 1);
    ones.buffer().fill(1, ones.rows());
    Matrix shifts = ones.transpose().times(model.directions().mode(0));
    List<ComponentPattern> patterns = ComponentPattern.of(model);
    double mean = sums.total / Math.pow(ones.rows(), 3);
    for (int j = 0; j < rank(); j++) {
      boolean varied = patterns.get(j) == ComponentPattern.VARIED;
      shifts.set(0, j, varied ? mean * Math.pow(shifts.get(0, j), 2) : 0);
    }
    Matrix centred = gradient.copy().add(-1, ones.times(shifts));
    return new RtdFit(model, clip, cut, centred, support, sums, resolution);
  }

  /**
   * The poster's ascent {@code v += eta (T(I, v, v) - lambda |v|^2 v)}, whose bracket is the
   * gradient, with Gauss-Newton's step for eta. For orthogonal components that is {@code 1 /
   * lambda} over the support. The result is in the units of {@link CpGaussNewton}.
   */
  CpFactors step(double damping) {
    CpFactors scaling = RtdProblem.cubes(support.copy());
    double[] values = scaling.values(0);
    Arrays.setAll(values, at -> 1 / Math.sqrt(Math.max(LEAST_SUPPORT, values[at])));
    double[] dampings = new double[rank()];
    Arrays.fill(dampings, damping);
    CpFactors scaled = RtdProblem.cubes(gradient).times(scaling);
    CpFactors solved = new CpGaussNewton(model.directions(), dampings).solve(scaled);
    return RtdProblem.cubes(solved.times(scaling).mode(0));
  }
}
