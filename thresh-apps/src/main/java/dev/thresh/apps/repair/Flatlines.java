package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Finds where a series holds one value for longer than its own ties allow: a frozen sensor, or a
 * code for "not measured". A level at the edge of its range is a limit of the data.
 */
final class Flatlines {
  private static final int MIN_LENGTH = 8;

  /** The ties around a flatline would make it this rarely, anywhere in the data. */
  private static final double BY_CHANCE = 1e-4;

  /** So many entries on either side show how common ties are at a place. */
  private static final int REACH = 16;

  /** A series that stands still for longer has a state of rest, as a market has at night. */
  private static final double MAX_SHARE = 0.15;

  /** A jump is this many times the median change. */
  private static final double JUMP = 8;

  /** This share of the values at each end of the range may be spikes. */
  private static final double EDGE = 0.02;

  private record Run(int from, int to) {
    int length() {
      return to - from;
    }
  }

  private final float[] series;

  /** From the entry before to each. */
  private final double[] changes;

  /** Outside the runs: the share of ties, the least change and a jump, and the range. */
  private final double ties;

  private final double finest;
  private final double jump;
  private final double low;
  private final double high;

  private Flatlines(float[] series, List<Run> runs) {
    this.series = series;
    changes = new double[series.length];
    Arrays.setAll(changes, i -> at(i) - at(i - 1));
    double[] live = changes.clone();
    runs.forEach(run -> Arrays.fill(live, run.from + 1, run.to, Double.NaN));
    ties = tieRate(Arrays.stream(live));
    finest = Ranks.size(Arrays.stream(live).filter(change -> change != 0), 0);
    jump = JUMP * Ranks.medianSize(Arrays.stream(live).filter(change -> change != 0));
    double[] moving =
        IntStream.range(0, live.length - 1)
            .filter(i -> Math.abs(live[i]) > 0 && Math.abs(live[i + 1]) > 0)
            .mapToDouble(this::at)
            .toArray();
    low = Ranks.quantile(moving, EDGE);
    high = Ranks.quantile(moving, 1 - EDGE);
  }

  /** Accuses the flatlines along the one ordered axis. */
  static void erase(Canvas canvas, int axis) {
    Grid grid = canvas.grid;
    float[] series = new float[grid.length(axis)];
    for (int fibre = 0; fibre < grid.fibres(axis); fibre++) {
      int start = grid.fibreStart(axis, fibre);
      for (int i = 0; i < series.length; i++) {
        series[i] = canvas.observed[start + i * grid.stride(axis)];
      }
      List<Run> runs = runs(series);
      if (!runs.isEmpty()
          && runs.stream().mapToInt(Run::length).sum() < MAX_SHARE * series.length) {
        var flatlines = new Flatlines(series, runs);
        runs.stream()
            .filter(
                run -> flatlines.chance(run) * grid.entries() < BY_CHANCE && flatlines.isFault(run))
            .forEach(run -> flatlines.accuse(run, canvas, start, grid.stride(axis)));
      }
    }
  }

  private static List<Run> runs(float[] series) {
    List<Run> runs = new ArrayList<>();
    for (int from = 0, to = 1; from < series.length; from = to++) {
      while (to < series.length && series[to] == series[from]) {
        to++;
      }
      if (to - from >= MIN_LENGTH) {
        runs.add(new Run(from, to));
      }
    }
    return runs;
  }

  private float at(int index) {
    return index < 0 || index >= series.length ? Float.NaN : series[index];
  }

  private double chance(Run run) {
    double before = tieRate(Arrays.stream(changes, Math.max(0, run.from - REACH), run.from + 1));
    double after =
        tieRate(Arrays.stream(changes, run.to, Math.min(changes.length, run.to + REACH)));
    return Math.pow(Math.max(ties, Math.max(before, after)), run.length() - 1.0);
  }

  /** By Laplace's rule of succession. */
  private static double tieRate(DoubleStream changes) {
    var ties = changes.filter(Double::isFinite).map(x -> x == 0 ? 1 : 0).summaryStatistics();
    return (ties.getSum() + 1) / ((double) ties.getCount() + 2);
  }

  private boolean isFault(Run run) {
    float value = series[run.from];
    double end = Ranks.size(DoubleStream.of(value - at(run.from - 1), value - at(run.to)), 0.5);
    // A smooth curve that is rounded stands still at its turns, and leaves them by one level.
    return (value > low && value < high)
        ? end > 1.5 * finest
        : end > jump && Math.max(low - value, value - high) > jump / JUMP;
  }

  /** A sensor freezes at its last true reading. A jump to 0 may be a machine that is off. */
  private void accuse(Run run, Canvas canvas, int start, int stride) {
    boolean frozen = Math.abs(changes[run.from]) <= jump;
    boolean sure = frozen || !canvas.isZero(start + run.from * stride);
    for (int i = frozen ? run.from + 1 : run.from; i < run.to; i++) {
      canvas.suspect(start + i * stride, sure);
    }
  }
}
