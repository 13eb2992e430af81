package dev.thresh.model;

/**
 * How one new sample fits a model. Nothing here depends on the samples projected with it.
 *
 * @param anomaly its mean distance from the nearest sample like the model's own, in units of each
 *     entry's noise: about 1 is ordinary. For a model that does not know its noise, the mean
 *     distance from its low-rank part over the root mean square of the model's tensor.
 * @param observed how many of its entries are not missing
 * @param outliers how many of those are outliers
 * @param noiseLevel the standard deviation of the other entries' residuals
 * @param threshold the least magnitude of an outlier's residual, at an entry of typical noise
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
