package dev.thresh.apps.events;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The short cycles of all the series as one tensor of low rank: series x weekday x time of day. A
 * few weeks say little of one series at one time, and this pools it with the rest. Each week is
 * predicted by a fit that has not seen it.
 */
final class SharedCycles {
  private static final int FOLDS = 4;

  /** With so many turns, a series' own means are nearly free of noise. */
  private static final int ENOUGH = 16;

  /** Larger tensors take longer than they are worth. */
  private static final long MOST_ENTRIES = 500_000;

  private static final int ITERATIONS = 40;

  private final Seasons seasons;
  private final SeasonalMean finest;
  private final List<Tensor> fits = new ArrayList<>();
  private final List<BaselineFit> baselines;

  private SharedCycles(Seasons seasons, SeasonalMean finest, List<BaselineFit> baselines) {
    this.seasons = seasons;
    this.finest = finest;
    this.baselines = baselines;
  }

  /** Null if it would not help. */
  static @Nullable SharedCycles of(Seasons seasons, List<BaselineFit> baselines, Workers workers) {
    if (seasons.stages.isEmpty() || baselines.size() < Detector.CROWD) {
      return null;
    }
    SeasonalMean finest =
        seasons.stages.getFirst().stream().filter(SeasonalMean::isPlain).toList().getLast();
    int phases = finest.phases();
    if (phases != seasons.ticks.phases(finest.cycle())
        || seasons.ticks.count() > (long) ENOUGH * phases
        || (long) baselines.size() * phases > MOST_ENTRIES) {
      return null;
    }
    var shared = new SharedCycles(seasons, finest, baselines);
    try {
      shared.fits.addAll(workers.map(FOLDS, shared::fit));
    } catch (BadInputException tooFewValues) {
      return null;
    }
    return shared;
  }

  /**
   * One series' cycles at each tick, as {@link BaselineFit#detrend} would give them without noise.
   */
  float[] of(int series) {
    List<double[]> rows =
        fits.stream().map(fit -> fit.slices(series, series + 1).toArray()).toList();
    float[] cycles = new float[seasons.length];
    for (int t = 0; t < cycles.length; t++) {
      int phase = finest.phase()[t];
      double value =
          t < seasons.ticks.count()
              ? rows.get(fold(t))[phase]
              : rows.stream().mapToDouble(row -> row[phase]).sum() / FOLDS;
      cycles[t] = (float) (value - baselines.get(series).centre());
    }
    return cycles;
  }

  private int fold(int tick) {
    return (tick + finest.phase()[0]) / finest.phases() % FOLDS;
  }

  private Tensor fit(int without) {
    int phases = finest.phases();
    double[] means = new double[baselines.size() * phases];
    double[] values = new double[seasons.ticks.count()];
    double[] weights = new double[values.length];
    for (int s = 0; s < baselines.size(); s++) {
      baselines.get(s).detrend(values, weights);
      double[] totals = new double[phases];
      for (int t = 0; t < values.length; t++) {
        double weight = fold(t) == without ? 0 : weights[t];
        means[s * phases + finest.phase()[t]] += weight * values[t];
        totals[finest.phase()[t]] += weight;
      }
      for (int phase = 0; phase < phases; phase++) {
        means[s * phases + phase] =
            means[s * phases + phase] / totals[phase] + baselines.get(s).centre();
      }
    }
    boolean days = finest.cycle() == Cycle.WEEK && phases > 7;
    Tensor data =
        days
            ? Tensor.wrap(means, baselines.size(), 7, phases / 7)
            : Tensor.wrap(means, baselines.size(), phases);
    return RobustTucker.defaults()
        .withThreads(1)
        .withPatches(false)
        .withMaxIterations(ITERATIONS)
        .decompose(data)
        .lowRank();
  }
}
