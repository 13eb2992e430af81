package dev.thresh.apps.events;

import java.util.BitSet;
import java.util.List;

/**
 * Sums over the values that some anomalies cover.
 *
 * @param gross the sum of the sizes of the differences
 * @param ticks how many ticks have a value
 */
record Totals(double observed, double expected, double gross, int ticks) {
  static Totals of(List<Anomaly> parts, List<TimeSeries> allSeries) {
    double observed = 0;
    double expected = 0;
    double gross = 0;
    var ticks = new BitSet();
    for (Anomaly part : parts) {
      TimeSeries timeSeries = allSeries.get(part.series());
      for (int t = part.from(); t < part.to(); t++) {
        if (!Double.isNaN(timeSeries.departure(t))) {
          observed += timeSeries.values[t];
          expected += timeSeries.expected[t];
          gross += Math.abs(timeSeries.values[t] - timeSeries.expected[t]);
          ticks.set(t);
        }
      }
    }
    return new Totals(observed, expected, gross, ticks.cardinality());
  }
}
