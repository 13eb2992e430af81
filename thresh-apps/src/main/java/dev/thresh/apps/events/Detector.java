package dev.thresh.apps.events;

import dev.thresh.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Finds the anomalies in some series, and in one more that stands for them all. Each search starts
 * afresh, and masks what it finds for the next fit.
 */
final class Detector {
  /** Fewer series have no middle that one of them could not move. */
  static final int CROWD = 5;

  /** In the mean of all, a series counts for no more than so many deviations from the median. */
  private static final double CLIP = 3;

  /** A heavy tail makes anomalies of so many ticks at most. */
  private static final int BRIEF = 2;

  /** With a median score this high, a series whose own is ordinary was not affected. */
  private static final double PLAIN = 5;

  private static final double ORDINARY = 2;

  final List<TimeSeries> allSeries;
  final Limits limits;

  /** For each series, and last for all of them, if there are enough. */
  final SeriesModel[] seriesModels;

  /** The mean departure of all the series. */
  final TimeSeries common;

  private final Workers workers;

  /** For each series, its departures, with NaN in events. */
  private List<float[]> usual = List.of();

  Detector(List<TimeSeries> allSeries, Limits limits, Workers workers) {
    this.allSeries = allSeries;
    this.limits = limits;
    this.workers = workers;
    seriesModels = new SeriesModel[allSeries.size() + (allSeries.size() < CROWD ? 0 : 1)];
    common = new TimeSeries("all", new double[allSeries.getFirst().length()]);
  }

  TimeSeries timeSeries(int series) {
    return series < allSeries.size() ? allSeries.get(series) : common;
  }

  boolean hasCrowd() {
    return seriesModels.length > allSeries.size();
  }

  /** A short series has few values in its tails, so its tails are shrunk towards the others'. */
  void poolTails() {
    Tails all =
        Arrays.stream(seriesModels, 0, allSeries.size())
            .map(seriesModel -> seriesModel.plain().tails())
            .reduce(Tails::plus)
            .orElseThrow();
    Arrays.setAll(
        seriesModels, s -> s < allSeries.size() ? seriesModels[s].pooled(all) : seriesModels[s]);
  }

  /** Sets the values of {@link #common}, once the series have their expected values. */
  void gather() {
    workers.forEach(
        Math.ceilDiv(common.length(), 1024),
        part -> {
          double[] all = new double[allSeries.size()];
          double[] some = new double[all.length / Math.ceilDiv(all.length, 32)];
          for (int t = 1024 * part; t < Math.min(common.length(), 1024 * (part + 1)); t++) {
            int tick = t;
            Arrays.setAll(all, s -> allSeries.get(s).departure(tick));
            Arrays.setAll(some, i -> all[i * (all.length / some.length)]);
            double sampled = Trend.median(some);
            double median = Double.isNaN(sampled) ? Trend.median(all) : sampled;
            double sum = 0;
            int count = 0;
            for (double x : all) {
              sum += Double.isNaN(x) ? 0 : Math.clamp(x - median, -CLIP, CLIP) + median;
              count += Double.isNaN(x) ? 0 : 1;
            }
            // Fewer series give a noisier mean, so it counts for less.
            common.values[t] =
                count < CROWD ? Double.NaN : sum / Math.sqrt((double) count * all.length);
          }
        });
  }

  /**
   * Learns each series' peers and autocorrelation; robustly while what only they show is unmasked.
   */
  void learnContexts(boolean robust) {
    double[] redundancies =
        Arrays.stream(seriesModels)
            .mapToDouble(seriesModel -> seriesModel.autocorrelation().redundancy())
            .toArray();
    List<int[]> members = Peers.choose(usual(), redundancies, workers);
    workers.forEach(
        seriesModels.length,
        s -> {
          TimeSeries timeSeries = timeSeries(s);

          float[] own = timeSeries.noiseSample();
          boolean alone = s == allSeries.size() || members.get(s).length == 0;
          Peers peers = alone ? Peers.NONE : Peers.fit(members.get(s), own, usual);
          seriesModels[s] =
              seriesModels[s].with(peers, left(own, peers), timeSeries, limits, robust);
        });
  }

  /** The anomalies of each series, and then those of all. */
  List<List<Anomaly>> search(boolean inContext) {
    if (inContext) {
      usual();
    }
    // The series' trends err alike, as at the end of a bend, so their mean errs no less.
    double[] drifts = new double[common.length()];
    for (TimeSeries timeSeries : hasCrowd() ? allSeries : List.<TimeSeries>of()) {
      for (int t = 0; t < drifts.length; t++) {
        drifts[t] += timeSeries.noise[t] > 0 ? timeSeries.drift(t) / timeSeries.noise[t] : 0;
      }
    }
    IntStream.range(0, drifts.length)
        .forEach(t -> common.setDrift(t, drifts[t] / allSeries.size()));
    List<List<Anomaly>> found =
        new ArrayList<>(
            workers.map(
                seriesModels.length,
                s ->
                    Scan.of(
                        s,
                        timeSeries(s),
                        seriesModels[s].skew(),
                        statistics(s, inContext),
                        limits)));
    Map<Anomaly, double[]> wide = hasCrowd() ? confirmed(found.removeLast()) : Map.of();
    if (hasCrowd()) {
      found.add(List.copyOf(wide.keySet()));
    }
    for (int s = 0; s < seriesModels.length; s++) {
      timeSeries(s).masked.clear();
      // What only a context shows would narrow that context's chance, and so show more.
      if (!inContext) {
        timeSeries(s).excluded.clear();
      }
    }
    found.forEach(own -> own.forEach(anomaly -> mask(anomaly.series(), anomaly, inContext)));
    wide.forEach((anomaly, scores) -> {
      BitSet spared = spared(scores);
      IntStream.range(0, scores.length)
          .filter(s -> !spared.get(s))
          .forEach(s -> mask(s, anomaly, inContext));
    });
    return found;
  }

  /** The series that a common anomaly plainly missed, by their own scores: none, if it is weak. */
  static BitSet spared(double[] scores) {
    var spared = new BitSet();
    if (Trend.median(Arrays.stream(scores).map(Math::abs).toArray()) >= PLAIN) {
      IntStream.range(0, scores.length)
          .filter(s -> Math.abs(scores[s]) < ORDINARY)
          .forEach(spared::set);
    }
    return spared;
  }

  private void mask(int series, Anomaly anomaly, boolean inContext) {
    timeSeries(series).masked.set(anomaly.from(), anomaly.to());
    if (anomaly.score() >= limits.reporting() || (anomaly.length() > BRIEF && !inContext)) {
      timeSeries(series).excluded.set(anomaly.from(), anomaly.to());
    }
  }

  /** For each of some anomalies, the signed score that each series has there by itself. */
  double[][] scores(List<Anomaly> anomalies) {
    double[][] scores = new double[anomalies.size()][allSeries.size()];
    workers.forEach(
        anomalies.isEmpty() ? 0 : allSeries.size(),
        s -> {
          var windows =
              new Windows(
                  statistics(s, false).getFirst(),
                  timeSeries(s),
                  seriesModels[s].skew(),
                  limits,
                  new BitSet());
          for (int i = 0; i < scores.length; i++) {
            scores[i][s] = windows.scoreOfTicks(anomalies.get(i).from(), anomalies.get(i).to());
          }
        });
    return scores;
  }

  /**
   * Adds to each expected value what the peers and the neighbouring ticks show, outside events, and
   * narrows the noise to match. No search may follow.
   */
  void condition() {
    usual();
    workers.forEach(
        allSeries.size(),
        s -> {
          TimeSeries timeSeries = allSeries.get(s);
          SeriesModel.Context context = Objects.requireNonNull(seriesModels[s].context());
          Peers peers = context.peers();
          Autocorrelation.Neighbourhood alone =
              seriesModels[s].autocorrelation().around(usual.get(s));
          float[] shared = peers.predict(usual, timeSeries.length());
          Autocorrelation.Neighbourhood own =
              context.autocorrelation().around(left(usual.get(s), peers));
          for (int t = 0; t < timeSeries.length(); t++) {
            boolean known = !Float.isNaN(shared[t]);
            double shift = known ? shared[t] + peers.rest() * own.means()[t] : alone.means()[t];
            double variance =
                known ? peers.rest() * peers.rest() * own.variances()[t] : alone.variances()[t];
            double expected = timeSeries.expected[t] + shift * timeSeries.noise[t];
            Skew skew = seriesModels[s].skew();
            timeSeries.expected[t] = skew.amounts() ? Math.max(0, expected) : expected;
            double noise = timeSeries.noise[t];
            timeSeries.noise[t] =
                (float) Math.sqrt(Math.max(variance * noise * noise, skew.floor(expected)));
          }
        });
    usual = List.of();
  }

  private List<float[]> usual() {
    usual = List.of();
    usual =
        workers.map(
            allSeries.size(),
            s -> TimeSeries.without(timeSeries(s).masked, timeSeries(s).departures()));
    return usual;
  }

  private List<ScanStatistic> statistics(int series, boolean inContext) {
    SeriesModel seriesModel = seriesModels[series];
    float[] departures = timeSeries(series).departures();
    List<ScanStatistic> statistics =
        new ArrayList<>(List.of(new ScanStatistic(departures, 1, null, seriesModel.plain())));
    SeriesModel.Context context = seriesModel.context();
    if (inContext && context != null) {
      float[] left = left(departures, context.peers());
      if (!context.peers().isEmpty()) {
        statistics.add(new ScanStatistic(left, context.peers().rest(), null, context.own()));
      }
      if (!context.autocorrelation().isWhite()) {
        statistics.add(
            new ScanStatistic(
                left, context.peers().rest(), context.autocorrelation(), context.contrast()));
      }
    }
    return statistics;
  }

  /** What peers leave of some departures, in units of its usual size. */
  private float[] left(float[] departures, Peers peers) {
    if (peers.isEmpty()) {
      return departures;
    }
    float[] left = peers.predict(usual, departures.length);
    for (int t = 0; t < left.length; t++) {
      left[t] = (float) ((departures[t] - left[t]) / peers.rest());
    }
    return left;
  }

  /**
   * Those of the common anomalies that most series share, with the series' scores. Those bound
   * each, since a mean of a few rare counts is far from normal.
   */
  private Map<Anomaly, double[]> confirmed(List<Anomaly> candidates) {
    double[][] scores = scores(candidates);
    Map<Anomaly, double[]> confirmed = new LinkedHashMap<>();
    for (int i = 0; i < scores.length; i++) {
      Anomaly wide = candidates.get(i);
      double[] sizes =
          Arrays.stream(scores[i]).filter(z -> !Double.isNaN(z)).map(Math::abs).toArray();
      double bound = Math.sqrt(Arrays.stream(sizes).map(z -> z * z).sum());
      boolean shared = Trend.median(sizes) >= 0.4 * Arrays.stream(sizes).average().orElse(0);
      double score = Math.min(wide.score(), bound);
      if (shared && bound >= limits.masking()) {
        confirmed.put(new Anomaly(wide.series(), wide.from(), wide.to(), score), scores[i]);
      }
    }
    return confirmed;
  }
}
