package dev.thresh.apps.events;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statistic whose window sums test a series' departures for a shift in their mean.
 *
 * @param values NaN where there is none
 * @param unit one of them, in units of the series' noise
 * @param filter if given, a window is set against its neighbours instead of against 0
 */
@SuppressWarnings("ArrayRecordComponent")
record ScanStatistic(
    float[] values,
    double unit,
    @Nullable Autocorrelation filter,
    NullDistribution nullDistribution) {
  /** Measures chance on the ticks of a series that are in no event. */
  static NullDistribution nullDistribution(
      float[] usual,
      double unit,
      @Nullable Autocorrelation filter,
      TimeSeries timeSeries,
      Skew skew,
      int longest,
      boolean robust) {
    float[] seen = filter == null ? usual : filter.contrasts(usual);
    double redundancy = filter == null ? Autocorrelation.fit(usual).redundancy() : 1;
    NullDistribution nullDistribution =
        NullDistribution.fit(seen, longest, filter == null ? 1 : 0, redundancy, robust);
    double deviation = Math.sqrt(nullDistribution.variances()[0]);
    double error = unit * (filter == null ? deviation : 1 / deviation);
    Tails single =
        Tails.of(
            seen.length,
            t ->
                Math.abs(seen[t]) > deviation
                    ? skew.score(
                        seen[t] / deviation, error * timeSeries.noise[t], timeSeries.expected[t])
                    : seen[t] * 0);
    if (filter == null) {
      return nullDistribution.with(single);
    }
    // Steps may be commoner than the state explains, though spikes are not.
    double[] deviations = nullDistribution.deviations(longest);
    int run = Math.clamp(Math.round(2 * filter.range()), 1, deviations.length - 1);
    Tails runs =
        Tails.of(
            seen.length - run,
            t -> IntStream.range(t, t + run).mapToDouble(i -> seen[i]).sum() / deviations[run]);
    return nullDistribution.with(
        run > 1 && runs.above() + runs.below() > single.above() + single.below() ? runs : single);
  }

  /** The longest window. Two edges further apart than the state's memory have nothing in common. */
  int longest(Limits limits) {
    return filter == null
        ? limits.longest()
        : Math.clamp(
            Math.round(-1 / Math.log(filter.memory())),
            Math.min(4, limits.longest()),
            limits.longest());
  }

  /** The standard error of a window's shift, given the standard deviation of its sum. */
  double error(int length, double deviation) {
    return filter == null ? deviation / length : 1 / deviation;
  }
}
