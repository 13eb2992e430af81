package dev.thresh.model;

/**
 * How one new sample fits a model. Nothing here depends on the samples projected with it.
 *
 * @param anomaly the mean distance of its finite entries from its low-rank part, over the root mean
 *     square of the model's tensor: 0 for a sample that the model explains exactly, and near 1 for
 *     one of the usual size that it does not explain at all
 * @param observed how many of its entries are not missing
 * @param outliers how many of those are outliers
 * @param noiseLevel the standard deviation of the other entries' residuals
 * @param threshold the least magnitude of an outlier's residual
 * @param determined false if too few entries are observed to fix the coefficients, in which case
 *     the model's own samples decide what is left open
 */
public record SampleFit(
    double anomaly,
    int observed,
    int outliers,
    double noiseLevel,
    double threshold,
    boolean determined) {
  /** The share of the observed entries that are outliers. */
  public double outlierShare() {
    return (double) outliers / Math.max(1, observed);
  }
}
