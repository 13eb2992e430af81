package dev.thresh.bench;

import dev.thresh.tensor.Tensor;
import java.util.Arrays;

/** Peak signal-to-noise ratios in decibels, against a clean tensor and its greatest value. */
final class Psnr {
  private final double[] clean;
  private final int slices;
  private final double peak;

  Psnr(Tensor truth) {
    clean = truth.toArray();
    slices = truth.shape().length(truth.shape().order() - 1);
    peak = Arrays.stream(clean).max().orElseThrow();
  }

  double peak() {
    return peak;
  }

  double overall(Tensor restored) {
    return decibels(Arrays.stream(meanSquares(restored)).average().orElseThrow());
  }

  /** The mean over the slices of the last mode, leaving out exact ones, whose ratio is infinite. */
  double sliceAverage(Tensor restored) {
    return Arrays.stream(meanSquares(restored))
        .filter(error -> error > 0)
        .map(this::decibels)
        .average()
        .orElse(Double.POSITIVE_INFINITY);
  }

  private double[] meanSquares(Tensor restored) {
    double[] values = restored.toArray();
    double[] means = new double[slices];
    for (int i = 0; i < values.length; i++) {
      double error = values[i] - clean[i];
      means[i % slices] += error * error * slices / values.length;
    }
    return means;
  }

  private double decibels(double meanSquare) {
    return 10 * Math.log10(peak * peak / meanSquare);
  }
}
