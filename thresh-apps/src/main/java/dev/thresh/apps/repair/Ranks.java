package dev.thresh.apps.repair;

import java.util.Arrays;

/** Order statistics. */
final class Ranks {
  private Ranks() {}

  /** The value below which a share of some values lie, or 0 if there are none. Sorts them. */
  static double quantile(double[] values, double share) {
    Arrays.sort(values);
    return values.length == 0 ? 0 : values[(int) (share * values.length)];
  }
}
