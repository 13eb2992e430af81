package dev.thresh.apps.events;

import org.jspecify.annotations.Nullable;

/**
 * All that is known of one series.
 *
 * @param plain chance in its departures from the baseline
 * @param context what its peers and its neighbours in time add, once that is learnt
 */
record SeriesModel(
    Baseline baseline,
    Skew skew,
    Autocorrelation autocorrelation,
    NullDistribution plain,
    @Nullable Context context) {
  /**
   * What stands out only beside other series or other times.
   *
   * @param own chance in what the peers leave
   * @param autocorrelation that of what they leave
   * @param contrast chance in that, set against its neighbours
   */
  record Context(
      Peers peers,
      NullDistribution own,
      Autocorrelation autocorrelation,
      NullDistribution contrast) {}

  /** Measures a series' departures from a baseline that was just fitted to it. */
  static SeriesModel of(Baseline baseline, TimeSeries timeSeries, Limits limits, boolean robust) {
    float[] usual = timeSeries.noiseSample();
    Autocorrelation autocorrelation = Autocorrelation.fit(usual);
    Skew skew =
        robust
            ? baseline.skew()
            : baseline.skew().fitted(timeSeries, usual, autocorrelation.redundancy());
    NullDistribution plain =
        ScanStatistic.nullDistribution(usual, 1, null, timeSeries, skew, limits.longest(), robust);
    return new SeriesModel(baseline, skew, autocorrelation, plain, null);
  }

  /** With the tails that the table's series have in common, as a prior. */
  SeriesModel pooled(Tails all) {
    return new SeriesModel(
        baseline, skew, autocorrelation, plain.with(plain.tails().pooled(all)), context);
  }

  /**
   * With a context.
   *
   * @param left what the peers leave of the usual departures
   */
  SeriesModel with(
      Peers peers, float[] left, TimeSeries timeSeries, Limits limits, boolean robust) {
    double unit = peers.rest();
    NullDistribution own =
        peers.isEmpty()
            ? plain
            : ScanStatistic.nullDistribution(
                left, unit, null, timeSeries, skew, limits.longest(), robust);
    Autocorrelation rest = peers.isEmpty() ? autocorrelation : Autocorrelation.fit(left);
    NullDistribution contrast =
        rest.isWhite()
            ? own
            : ScanStatistic.nullDistribution(
                left, unit, rest, timeSeries, skew, limits.longest(), robust);
    return new SeriesModel(
        baseline, skew, autocorrelation, plain, new Context(peers, own, rest, contrast));
  }
}
