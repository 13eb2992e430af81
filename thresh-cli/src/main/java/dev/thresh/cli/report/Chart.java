package dev.thresh.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/**
 * Lines over a numbered axis.
 *
 * @param logarithmic whether the values are drawn on a logarithmic scale
 * @param ends what to write under the two ends of the axis
 * @param rank where along the axis to mark a rank; 0 for no mark
 */
record Chart(String title, boolean logarithmic, List<Line> lines, List<String> ends, int rank) {
  /** About one for each pixel of a chart. */
  private static final int MOST_POINTS = 400;

  /** Values at ascending positions, which count from 0. */
  record Line(String name, List<Integer> positions, List<Double> values) {
    /** A long line keeps the value of largest magnitude in each stretch, so that peaks show. */
    static Line of(String name, int length, IntToDoubleFunction value) {
      var line = new Line(name, new ArrayList<>(), new ArrayList<>());
      int points = Math.min(length, MOST_POINTS);
      for (long point = 0; point < points; point++) {
        int peak = (int) (point * length / points);
        for (int i = peak + 1; i < (point + 1) * length / points; i++) {
          peak = Math.abs(value.applyAsDouble(i)) > Math.abs(value.applyAsDouble(peak)) ? i : peak;
        }
        line.positions().add(peak);
        line.values().add(value.applyAsDouble(peak));
      }
      return line;
    }
  }

  /** A chart on a linear scale, along labelled indices. */
  static Chart along(String title, int length, IntFunction<String> label, List<Line> lines) {
    return new Chart(title, false, lines, List.of(label.apply(0), label.apply(length - 1)), 0);
  }

  /** A chart on a logarithmic scale, along the numbers from 1 to {@code length}. */
  static Chart falling(String title, int length, List<Line> lines, int rank) {
    return new Chart(title, true, lines, List.of("1", Integer.toString(length)), rank);
  }
}
