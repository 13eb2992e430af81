package dev.thresh.apps.events;

import dev.thresh.Workers;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.Arrays;
import java.util.List;

/**
 * How far values lie from the expected ones, as normal deviates. The noise has a factor for each
 * tick too: when all the series scatter, as on a holiday, one must go further to stand out.
 */
final class Deviations {
  /** The scatter of the series is pooled over so many ticks on either side. */
  private static final int REACH = 2;

  final List<TimeSeries> allSeries;
  private final SeriesModel[] seriesModels;
  private final int block;
  private final boolean learnt;

  private final double[] factors;

  /** The models were {@code learnt} from these series, or else from earlier ones. */
  Deviations(Detector detector, boolean learnt, Workers workers) {
    allSeries = detector.allSeries;

    seriesModels = detector.seriesModels;
    block = detector.limits.block();
    this.learnt = learnt;
    int ticks = detector.common.length();
    factors = new double[ticks];
    Arrays.fill(factors, 1);
    double[] squares = new double[ticks];
    double[] counts = new double[ticks];
    workers.forEach(
        detector.hasCrowd() ? Math.ceilDiv(ticks, 1024) : 0,
        part -> {
          for (int t = 1024 * part; t < Math.min(ticks, 1024 * (part + 1)); t++) {
            scatter(t, squares, counts);
          }
        });
    for (int t = 0; t < ticks; t++) {
      int from = Math.max(0, t - REACH);
      int to = Math.min(ticks, t + REACH + 1);
      double count = Arrays.stream(counts, from, to).sum();
      double sure = Arrays.stream(squares, from, to).sum() / count - 2 * Math.sqrt(2 / count);
      factors[t] = sure > 1 ? Math.sqrt(sure) : 1;
    }
  }

  /** The deviate of a value, were it at this tick of this series. */
  double of(int series, int tick, double value) {
    TimeSeries timeSeries = allSeries.get(series);
    double noise = timeSeries.noise[tick];
    double z =
        seriesModels[series]
            .skew()
            .symmetric(
                (value - timeSeries.expected[tick]) / noise, noise, timeSeries.expected[tick]);

    return z / factors[tick];
  }

  /** The value that has a deviate, by bisection. */
  double valueAt(int series, int tick, double deviate) {
    TimeSeries timeSeries = allSeries.get(series);
    double near = 0;
    double far = 100 * deviate * timeSeries.noise[tick];
    for (int i = 0; i < 20; i++) {
      double middle = (near + far) / 2;
      boolean beyond =
          Math.abs(of(series, tick, timeSeries.expected[tick] + middle) * factors[tick])
              > Math.abs(deviate);
      near = beyond ? near : middle;
      far = beyond ? middle : far;
    }
    double value = timeSeries.expected[tick] + far;
    return areAmounts(series) ? Math.max(0, value) : value;
  }

  /** Whether a series' trend takes up most of an anomaly as it ends. */
  boolean lasts(Anomaly anomaly) {
    Trend trend = seriesModels[anomaly.series()].baseline().trend();
    Totals totals = Totals.of(List.of(anomaly), allSeries);
    double rise = trend.at(anomaly.to() + 2.0 * block, block) - trend.at(anomaly.from(), block);
    return learnt
        && anomaly.length() >= block
        && anomaly.length() > 1
        && rise * totals.ticks() / (totals.observed() - totals.expected()) > 0.7;
  }

  boolean areCounts(int series) {
    return seriesModels[series].skew().counts();
  }

  boolean areAmounts(int series) {
    return seriesModels[series].skew().amounts();
  }

  /**
   * The series' squared distances from their median at a tick, bounded so that a few cannot rule.
   */
  private void scatter(int tick, double[] squares, double[] counts) {
    double[] all = new double[Math.min(allSeries.size(), 100)];
    Arrays.setAll(
        all,
        i -> {
          int series = (int) ((long) i * allSeries.size() / all.length);
          return of(series, tick, allSeries.get(series).values[tick]);
        });
    double median = Trend.median(all);
    Arrays.setAll(all, s -> (all[s] - median) * (all[s] - median));
    double most = 9 * Math.max(1, Trend.median(all) / Math.pow(Magnitudes.NORMAL_MEDIAN, 2));
    for (double square : all) {
      squares[tick] += Double.isNaN(square) ? 0 : Math.min(square, most);
      counts[tick] += Double.isNaN(square) ? 0 : 1;
    }
  }
}
