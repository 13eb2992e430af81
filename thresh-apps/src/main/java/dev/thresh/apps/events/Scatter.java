package dev.thresh.apps.events;

import dev.thresh.sweep.summary.Magnitudes;
import org.jspecify.annotations.Nullable;

/**
 * The variance of some values about 0: their mean square, or by quantiles while events are among
 * them.
 */
final class Scatter {
  /** Three quarters of normal values lie within so many deviations. */
  private static final double QUARTILE = 1.1503;

  /**
   * Of values that are mostly 0, such as rainfall, a fiftieth may lie beyond so many deviations.
   */
  private static final double FAR = 6;

  private final boolean robust;
  private @Nullable Magnitudes sizes;
  private double squares;
  private int count;

  Scatter(boolean robust) {
    this.robust = robust;
  }

  void add(double value) {
    if (robust) {
      sizes = sizes == null ? new Magnitudes() : sizes;
      sizes.add(value);
    }
    squares += value * value;
    count++;
  }

  int count() {
    return count;
  }

  double variance() {
    if (sizes == null) {
      return count == 0 ? 0 : squares / count;
    }
    double far = sizes.quantile(Math.clamp(1 - 3.0 / count, 0.75, 0.98)) / FAR;
    return Math.pow(Math.max(sizes.quantile(0.75) / QUARTILE, far), 2);
  }
}
