package dev.thresh.apps.events;

import dev.thresh.io.calendar.Cycle;
import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import dev.thresh.noise.LevelVariances;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Learns one series' {@link Baseline} by backfitting its trend and its cycles. Nothing is learnt
 * from masked ticks, and every tick is predicted from other turns of its cycle, so a departure is
 * as large in the history as it would be in new rows.
 */
final class BaselineFit {
  /** The first trend is not bent by anything shorter than so many blocks. */
  private static final int HALF_WIDTH = 14;

  /**
   * At so small a share of its usual level, a series shows too little of its cycles for a median.
   */
  private static final double FAINT = 0.2;

  private static final int OCTAVES = 16;
  private static final double LEAST_FACTOR = 0.1;

  /** Squared departures count for no more than this towards the noise's factors. */
  private static final double CLIP = 16;

  private final TimeSeries timeSeries;
  private final Seasons seasons;
  private final int block;
  private Skew skew;

  private Shifts shifts = new Shifts(new double[0]);
  private Trend trend;
  private double centre = 1;
  private double gain;
  private double coupling;

  /** The second stage of the last fit, if there are two. */
  private double[] yearly = {};

  /** The cycles that the last fit found in the series. */
  final Set<Cycle> shown = EnumSet.noneOf(Cycle.class);

  BaselineFit(TimeSeries timeSeries, Seasons seasons) {
    this.timeSeries = timeSeries;
    this.seasons = seasons;
    block = seasons.block;
    skew = Skew.of(timeSeries.values);
    List<Cycle> cycles = Seasons.cycles(seasons.ticks);
    int longest = cycles.isEmpty() ? 1 : seasons.ticks.per(cycles.getLast()) / block;
    double[] means = blocks(new double[seasons.length], true)[0];
    trend = Trend.median(means, longest > HALF_WIDTH / 2 ? longest : HALF_WIDTH);
    double typical = Arrays.stream(trend.knots()).average().orElse(0);
    if (skew.amounts() && typical > 0) {
      centre = typical;
      gain = 1;
    }
  }

  /** A first fit by medians, for a series whose events are not yet masked. */
  Baseline byMedians() {
    double[][] stages = new double[seasons.stages.size()][seasons.length];
    double[] rest = new double[seasons.length];
    double[] weights = new double[seasons.length];
    for (int round = 0; round < (block == 1 ? 2 : 1); round++) {
      detrend(rest, weights);
      Arrays.setAll(weights, t -> weights[t] < FAINT ? 0 : 1);
      for (int stage = 0; stage < stages.length; stage++) {
        for (SeasonalMean seasonalMean : seasons.stages.get(stage)) {
          if (seasonalMean.isPlain()) {
            seasonalMean.median(rest, weights, stages[stage]);
          }
        }
        if (stage + 1 < stages.length) {
          coupling = skew.amounts() ? coupling(stages[0], rest, weights) : 0;
          remove(stages[0], rest, weights);
        }
      }
      double[] means = blocks(sum(stages), true)[0];
      shifts = new Shifts(means);
      trend = shifts.around(means, level -> Trend.median(level, HALF_WIDTH));
    }
    return finish(stages, true);
  }

  /**
   * A fit by least squares, weighted by the noise of the fit before.
   *
   * @param shared the short cycles as predicted with the other series' help, if they were
   */
  Baseline byMeans(float @Nullable [] shared) {
    double[][] stages = new double[seasons.stages.size()][];
    double[] rest = new double[seasons.length];
    double[] weights = new double[seasons.length];
    detrend(rest, weights);
    double[] precisions = precisions();
    shown.clear();
    for (int stage = 0; stage < stages.length; stage++) {
      double[] own = stages.length == 1 ? rest : rest.clone();
      double[] sizes = stages.length == 1 ? weights : weights.clone();
      if (stages.length > 1) {
        remove(stage == 0 ? yearly : stages[0], own, sizes);
      }
      double[] scaled = new double[seasons.length];
      Arrays.setAll(scaled, t -> precisions[t] * sizes[t] * sizes[t]);
      List<SeasonalMean> seasonalMeans = seasons.stages.get(stage);
      var blend = new Blend(seasonalMeans, stage == 0 ? shared : null, own, sizes, scaled);
      stages[stage] = blend.prediction();
      shown.addAll(blend.shown(seasonalMeans));
    }
    double[] cycle = sum(stages);
    fitGain(cycle, precisions);
    double[][] blocks = blocks(cycle, false);
    shifts = new Shifts(blocks(cycle, true)[0]);
    trend = shifts.around(blocks[0], level -> Trend.fit(level, blocks[1]));
    return finish(stages, false);
  }

  /**
   * The slope of each week's amplitude on its mean: the median ratio of the two, over the half of
   * the weeks that are furthest from the centre.
   */
  private double coupling(double[] weekly, double[] cycles, double[] weights) {
    int period = seasons.ticks.per(Cycle.WEEK);
    List<double[]> weeks = new ArrayList<>();
    for (int from = 0; from + period <= timeSeries.length(); from += period) {
      int[] ticks = IntStream.range(from, from + period).filter(t -> weights[t] > 0).toArray();
      double usual = Arrays.stream(ticks).mapToDouble(t -> weekly[t]).average().orElse(0);
      double mean =
          Arrays.stream(ticks).mapToDouble(t -> cycles[t] - weekly[t]).average().orElse(0);
      double product = 0;
      double square = 0;
      for (int t : ticks) {
        product += (weekly[t] - usual) * (cycles[t] - weekly[t]);
        square += (weekly[t] - usual) * (weekly[t] - usual);
      }
      weeks.add(new double[] {Math.abs(mean), product / square * (centre + usual) / mean});
    }
    weeks.sort(Comparator.comparingDouble(week -> -week[0]));
    double ratio =
        Trend.median(weeks.stream().limit(weeks.size() / 2).mapToDouble(week -> week[1]).toArray());
    return Double.isNaN(ratio) ? 0 : Math.clamp(ratio, 0, 1);
  }

  /** Leaves what is {@link Baseline#joined} with one stage, and scales its weights to match. */
  private void remove(double[] stage, double[] cycles, double[] weights) {
    for (int t = 0; t < cycles.length; t++) {
      double scale = Baseline.scale(centre + stage[t], centre, coupling);
      cycles[t] = (cycles[t] - stage[t]) / scale;
      weights[t] *= scale;
    }
  }

  /** Writes the cycles as the values show them, and each one's weight; both 0 if there is none. */
  void detrend(double[] into, double[] weights) {
    for (int t = 0; t < into.length; t++) {
      double level = trend.at(t, block);
      weights[t] =
          timeSeries.isUsual(t) && !shifts.isBetween(t / block)
              ? Baseline.scale(level, centre, gain)
              : 0;
      into[t] = weights[t] > 0 ? (timeSeries.values[t] - level) / weights[t] : 0;
    }
  }

  /** The level to which {@link #detrend} scales the cycles, or 0 if they merely add to it. */
  double centre() {
    return skew.amounts() ? centre : 0;
  }

  /** A tick that is nearly free of noise must not outweigh all the others. */
  private double[] precisions() {
    double mean = 0;
    for (float deviation : timeSeries.noise) {
      mean += (double) deviation / timeSeries.length();
    }
    double[] precisions = new double[seasons.length];
    for (int t = 0; t < timeSeries.length(); t++) {
      double relative = timeSeries.noise[t] / mean;
      precisions[t] = timeSeries.isUsual(t) ? 1 / (relative * relative + 0.02) : 0;
    }
    return precisions;
  }

  private void fitGain(double[] cycle, double[] precisions) {
    double product = 0;
    double square = 0;
    double misfit = 0;
    for (int t = 0; t < timeSeries.length() && skew.amounts(); t++) {
      if (precisions[t] > 0) {
        double level = trend.at(t, block);
        double growth = cycle[t] * (level / centre - 1);
        double left = timeSeries.values[t] - level - cycle[t] - gain * growth;
        product += precisions[t] * growth * left;
        square += precisions[t] * growth * growth;
        misfit += precisions[t] * left * left / timeSeries.length();
      }
    }
    // A level that hardly moves says nothing of the gain, which then stays.
    gain = square > 0 ? Math.clamp(gain + product / (square + 10 * misfit), 0, 1) : gain;
  }

  /** The level that each block shows, given the cycles, and then its weight. */
  private double[][] blocks(double[] cycle, boolean withEvents) {
    int count = Math.ceilDiv(timeSeries.length(), block);
    double[] sums = new double[count];
    double[] weights = new double[count];
    for (int t = 0; t < timeSeries.length(); t++) {
      if (withEvents ? !Double.isNaN(timeSeries.values[t]) : timeSeries.isUsual(t)) {
        sums[t / block] += timeSeries.values[t] - (1 - gain) * cycle[t];
        weights[t / block] += Math.max(0, 1 + gain * cycle[t] / centre);
      }
    }
    Arrays.setAll(weights, b -> weights[b] > 0.02 * block ? weights[b] : 0);
    Arrays.setAll(sums, b -> weights[b] > 0 ? sums[b] / weights[b] : Double.NaN);
    return new double[][] {sums, weights};
  }

  /** Sets the series' expected values and noise. */
  private Baseline finish(double[][] stages, boolean robust) {
    yearly = stages.length > 1 ? stages[1] : yearly;
    List<Cycle> kept = Seasons.stageCycles(seasons.ticks);
    double[][] cycles = new double[stages.length][];
    Arrays.setAll(cycles, stage -> seasons.lastTurn(kept.get(stage), stages[stage]));
    var means =
        new Baseline(trend, centre, gain, coupling, cycles, 0, Curve.flat(1), new double[0], skew);
    double[] cycle = sum(stages);
    for (int t = 0; t < timeSeries.length(); t++) {
      means.expect(timeSeries, t, t, block, cycle[t]);
    }
    skew = skew.dispersed(timeSeries);
    Curve curve = curve(robust);
    double[] factors = robust ? null : factors(curve);
    var baseline =
        new Baseline(
            trend,
            centre,
            gain,
            coupling,
            cycles,
            stages.length == 0 ? 0 : wander(stages[0], cycles[0].length),
            curve,
            factors == null ? new double[0] : seasons.ofOpenTimes(timeSeries, factors),
            skew);
    for (int t = 0; t < timeSeries.length(); t++) {
      timeSeries.noise[t] =
          baseline.deviation(timeSeries.expected[t], factors == null ? 1 : factors[t]);
      if (robust && skew.counts()) {
        // The median of rare counts is 0, and so is their median error.
        timeSeries.noise[t] = Math.max(timeSeries.noise[t], 0.7f);
      }
    }
    return baseline;
  }

  /** The usual difference between the means of a cycle over two of its turns. */
  private double wander(double[] cycle, int period) {
    double[] means = new double[timeSeries.length() / period];
    Arrays.setAll(
        means, turn -> Arrays.stream(cycle, turn * period, (turn + 1) * period).sum() / period);
    double mean = Arrays.stream(means).average().orElse(0);
    return Math.sqrt(
        2 * Arrays.stream(means).map(m -> (m - mean) * (m - mean)).average().orElse(0));
  }

  /**
   * How the variance of an amount grows with it, from the residuals in each octave of the level.
   */
  private Curve curve(boolean robust) {
    int top = Math.getExponent(Arrays.stream(timeSeries.expected).max().orElseThrow());
    var scatters = new Scatter[OCTAVES];
    Arrays.setAll(scatters, _ -> new Scatter(robust));
    double[] levels = new double[OCTAVES];
    for (int t = 0; t < timeSeries.length(); t++) {
      if (timeSeries.showsNoise(t)) {
        double level = timeSeries.expected[t];
        int octave = skew.amounts() ? Math.min(top - Math.getExponent(level), OCTAVES - 1) : 0;
        scatters[octave].add(timeSeries.values[t] - level);
        levels[octave] += level;
      }
    }
    List<LevelVariances.Group> groups = new ArrayList<>();
    for (int octave = 0; octave < OCTAVES; octave++) {
      int count = scatters[octave].count();
      if (count > 0) {
        double variance = Math.max(scatters[octave].variance(), 1e-60);
        groups.add(new LevelVariances.Group(levels[octave] / count, variance, count));
      }
    }
    if (groups.isEmpty()) {
      return Curve.flat(0);
    }
    return skew.amounts()
        ? LevelVariances.regress(groups, 0)
        : Curve.flat(groups.getFirst().variance());
  }

  /** What the curve leaves to the time of day or week, predicted as the values are. */
  private double[] factors(Curve curve) {
    double[] excess = new double[seasons.length];
    double[] weights = new double[seasons.length];
    for (int t = 0; t < timeSeries.length(); t++) {
      double variance = curve.at(timeSeries.expected[t]);
      if (timeSeries.showsNoise(t) && variance > skew.floor(timeSeries.expected[t])) {
        double residual = timeSeries.values[t] - timeSeries.expected[t];
        // A rare count is far out each time that it is not 0.
        excess[t] =
            Math.min(
                    residual * residual / variance, CLIP * (1 + (skew.counts() ? 1 / variance : 0)))
                - 1;
        weights[t] = 1;
      }
    }
    double[] factors = new Blend(seasons.ofNoise, null, excess, weights, weights).prediction();
    Arrays.setAll(factors, t -> Math.max(LEAST_FACTOR, 1 + factors[t]));
    return factors;
  }

  private double[] sum(double[][] stages) {
    double[] sum = new double[seasons.length];
    for (double[] stage : stages) {
      Arrays.setAll(sum, t -> Baseline.joined(sum[t], stage[t], centre, coupling));
    }
    return sum;
  }
}
