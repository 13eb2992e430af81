package dev.thresh.apps.repair;

import dev.thresh.sweep.summary.Selection;
import java.util.stream.DoubleStream;

/** Order statistics. */
final class Ranks {
  private Ranks() {}

  /** The value below which a share of some values lie, or 0 if there are none. Reorders them. */
  static double quantile(double[] values, double share) {
    return values.length == 0
        ? 0
        : Selection.select(values, values.length, (int) (share * values.length));
  }

  /** That quantile of the magnitudes of those values that are finite. */
  static double size(DoubleStream values, double share) {
    return quantile(values.map(Math::abs).filter(Double::isFinite).toArray(), share);
  }

  static double medianSize(DoubleStream values) {
    return size(values, 0.5);
  }
}
