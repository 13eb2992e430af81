package dev.thresh.apps.events;

import java.util.BitSet;
import java.util.List;

/**
 * Sums over the values that some surprises cover.
 *
 * @param gross the sum of the sizes of the differences
 * @param ticks how many ticks have a value
 */
record Totals(double observed, double expected, double gross, int ticks) {
  static Totals of(List<Surprise> parts, List<Course> courses) {
    double observed = 0;
    double expected = 0;
    double gross = 0;
    var ticks = new BitSet();
    for (Surprise part : parts) {
      Course course = courses.get(part.series());
      for (int t = part.from(); t < part.to(); t++) {
        if (!Double.isNaN(course.departure(t))) {
          observed += course.values[t];
          expected += course.expected[t];
          gross += Math.abs(course.values[t] - course.expected[t]);
          ticks.set(t);
        }
      }
    }
    return new Totals(observed, expected, gross, ticks.cardinality());
  }
}
