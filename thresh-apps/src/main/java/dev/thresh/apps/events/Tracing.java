package dev.thresh.apps.events;

import java.util.Arrays;
import java.util.List;

/** Makes a {@link Trace} of some series over some ticks, averaged down to what a chart can show. */
final class Tracing {
  private static final int POINTS = 1500;
  private static final double BAND = 3;

  private Tracing() {}

  static Trace of(List<Integer> series, int from, int to, Ticks ticks, Deviations deviations) {
    int stride = Math.ceilDiv(to - from, POINTS);
    int points = Math.ceilDiv(to - from, stride);
    long[] times = new long[points];
    double[][] lines = new double[4][points];
    for (int i = 0; i < points; i++) {
      int start = from + i * stride;
      times[i] = ticks.time(start);
      double[] point = point(series, start, Math.min(to, start + stride), deviations);
      for (int line = 0; line < lines.length; line++) {
        lines[line][i] = point[line];
      }
    }
    String name = series.size() == 1 ? deviations.allSeries.get(series.getFirst()).name : "all";
    return new Trace(name, times, lines[0], lines[1], lines[2], lines[3]);
  }

  /** Observed, expected, low and high. The noise of different series is taken as independent. */
  private static double[] point(List<Integer> series, int from, int to, Deviations deviations) {
    double[] sums = new double[4];
    int count = 0;
    for (int t = from; t < to; t++) {
      double[] tick = new double[3];
      for (int s : series) {
        TimeSeries timeSeries = deviations.allSeries.get(s);
        if (!Double.isNaN(timeSeries.departure(t))) {
          tick[0] += timeSeries.values[t];
          tick[1] += timeSeries.expected[t];
          tick[2] += (double) timeSeries.noise[t] * timeSeries.noise[t];
        }
      }
      if (tick[2] > 0) {
        boolean exact = series.size() == 1 && to == from + 1;
        double width = BAND * Math.sqrt(tick[2]);
        sums[0] += tick[0];
        sums[1] += tick[1];
        sums[2] += exact ? deviations.valueAt(series.getFirst(), t, -BAND) : tick[1] - width;
        sums[3] += exact ? deviations.valueAt(series.getFirst(), t, BAND) : tick[1] + width;
        count++;
      }
    }
    int ticks = count;
    sums[2] = series.stream().allMatch(deviations::areAmounts) ? Math.max(0, sums[2]) : sums[2];
    return Arrays.stream(sums).map(sum -> ticks == 0 ? Double.NaN : sum / ticks).toArray();
  }
}
