package dev.thresh.solve.projection;

import dev.thresh.linalg.Buffer;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Robust scales of one sample's residuals, read from an even spread of its informative entries. */
final class ResidualScale {
  /** Enough to know a median to 7%, and quick to sort. */
  private static final int PROBES = 256;

  /** Its multiples spread most evenly, so that no period of the data is aliased. */
  private static final double GOLDEN = 0.618034;

  /**
   * The search for the inliers starts from this share of the residuals, so most may be outliers.
   */
  private static final double SURE_INLIERS = 0.3;

  /** Residuals up to this many deviations count as inliers for the scale. */
  private static final double INLIER_DEVIATIONS = 4;

  private final Buffer residuals;
  private final @Nullable Buffer variances;
  private final int[] probes;
  private final int fitted;

  /** Watches a sample, and any variances of its entries, in buffers that the fit keeps changing. */
  ResidualScale(SampleSpace space, Buffer residuals, @Nullable Buffer variances) {
    this.variances = variances;
    this.residuals = residuals;
    int[] usable = new int[space.entries()];
    int count = 0;
    for (int entry = 0; entry < usable.length; entry++) {
      usable[count] = entry;
      count += Double.isFinite(residuals.get(entry)) && !space.isIdle(entry) ? 1 : 0;
    }
    probes = new int[Math.min(PROBES, count)];
    for (int i = 0; i < probes.length; i++) {
      int from = (int) ((long) i * count / probes.length);
      int length = (int) ((i + 1L) * count / probes.length) - from;
      probes[i] = usable[from + (int) (length * (i * GOLDEN % 1))];
    }
    // A fit can zero as many residuals as it has coordinates, whatever the noise.
    fitted =
        (int) Math.min((long) space.rank() * probes.length / Math.max(1, count), probes.length);
  }

  /** The median of the magnitudes that are not zero, or 0 if there is none. */
  double medianNonZero() {
    double[] sorted = sortedMagnitudes();
    int zeros = 0;
    while (zeros < sorted.length && sorted[zeros] == 0) {
      zeros++;
    }
    return middle(sorted, zeros, sorted.length);
  }

  /** The deviation that the median magnitude implies, outliers included. */
  double ofAll() {
    return middle(sortedMagnitudes(), fitted, probes.length) / Magnitudes.NORMAL_MEDIAN;
  }

  /** The deviation of the smallest group of residuals that is set apart from the rest. */
  double ofInliers() {
    double[] sorted = sortedMagnitudes();
    int end = fitted + (int) Math.ceil(SURE_INLIERS * (sorted.length - fitted));
    double deviation = end > fitted ? sorted[end - 1] / Magnitudes.NORMAL_MEDIAN : 0;
    for (int before = 0; before < end; ) {
      before = end;
      while (end < sorted.length && sorted[end] <= INLIER_DEVIATIONS * deviation) {
        end++;
      }
      deviation = Math.max(deviation, middle(sorted, fitted, end) / Magnitudes.NORMAL_MEDIAN);
    }
    return deviation;
  }

  private static double middle(double[] sorted, int from, int to) {
    return from < to ? sorted[(from + to) / 2] : 0;
  }

  private double[] sortedMagnitudes() {
    double[] magnitudes = new double[probes.length];
    for (int i = 0; i < probes.length; i++) {
      magnitudes[i] =
          Math.abs(residuals.get(probes[i]))
              / (variances == null ? 1 : Math.sqrt(variances.get(probes[i])));
    }
    Arrays.sort(magnitudes);
    return magnitudes;
  }
}
