package dev.thresh.apps.events;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Joins anomalies across series. A stretch in which all or many series are unusual takes in theirs;
 * the rest join a stronger one that has much the same ticks, so nothing chains.
 */
final class Joining {
  /** A stretch is general if one series in so many is in an anomaly. */
  private static final int MANY = 4;

  /** An event in this share of the series is in all. */
  private static final double ALL = 0.9;

  private final Detector detector;
  private final int count;
  private final double reporting;

  /** The score at which a series is named in an event that others have shown. */
  private final double naming;

  Joining(Detector detector) {
    this.detector = detector;
    count = detector.allSeries.size();
    reporting = detector.limits.reporting();
    naming = Math.min(reporting, NullDistribution.deviate(0.002 / count));
  }

  /** The episodes that reach the threshold, strongest first. */
  List<Episode> of(List<List<Anomaly>> found) {
    List<Anomaly> own =
        found.subList(0, count).stream()
            .flatMap(List::stream)
            .filter(anomaly -> anomaly.score() >= naming)
            .sorted(Comparator.comparingDouble(anomaly -> -anomaly.score()))
            .toList();
    List<Anomaly> general = detector.hasCrowd() ? general(found.getLast(), own) : List.of();
    List<List<Anomaly>> taken =
        general.stream().<List<Anomaly>>map(_ -> new ArrayList<>()).toList();
    int[] generalAt = new int[detector.common.length()];
    for (int i = 0; i < general.size(); i++) {
      Arrays.fill(generalAt, general.get(i).from(), general.get(i).to(), i + 1);
    }
    TreeMap<Integer, List<List<Anomaly>>> byStart = new TreeMap<>();
    for (Anomaly anomaly : own) {
      int at = generalAt[(anomaly.from() + anomaly.to()) / 2] - 1;
      boolean inside = at >= 0 && 2 * anomaly.overlap(general.get(at)) >= anomaly.length();
      (inside && !standsOut(anomaly) ? taken.get(at) : group(anomaly, byStart)).add(anomaly);
    }
    List<Episode> episodes = new ArrayList<>();
    double[][] scores = detector.scores(general);
    for (int i = 0; i < scores.length; i++) {
      episodes.add(episode(general.get(i), taken.get(i), scores[i]));
    }
    byStart.values().forEach(groups -> groups.forEach(group -> episodes.add(episode(group, 0))));
    return episodes.stream()
        .filter(episode -> episode.score() >= reporting)
        .sorted(Comparator.comparingDouble(episode -> -episode.score()))
        .toList();
  }

  /** The common anomalies, and with a score of 0 the ticks at which many series have their own. */
  private List<Anomaly> general(List<Anomaly> common, List<Anomaly> own) {
    int[] changes = new int[detector.common.length() + 1];
    for (Anomaly anomaly : own) {
      changes[anomaly.from()]++;
      changes[anomaly.to()]--;
    }
    var crowded = new BitSet();
    for (int t = 0, unusual = 0; t < changes.length; t++) {
      unusual += changes[t];
      crowded.set(t, unusual >= Detector.CROWD && MANY * unusual >= count);
    }
    List<Anomaly> all = new ArrayList<>(common);
    for (int t = crowded.nextSetBit(0); t >= 0; t = crowded.nextSetBit(crowded.nextClearBit(t))) {
      all.add(new Anomaly(count, t, crowded.nextClearBit(t), 0));
    }
    return Scan.joined(all, detector.common, detector.limits);
  }

  /** Whether few other series depart by a third as much at that time. */
  private boolean standsOut(Anomaly anomaly) {
    double size = meanSize(anomaly.series(), anomaly);
    int sample = Math.min(count, 64);
    long alike =
        IntStream.range(0, sample)
            .map(i -> (int) ((long) i * count / sample))
            .filter(s -> 3 * meanSize(s, anomaly) >= size)
            .count();
    return MANY * (alike - 1) < sample;
  }

  private double meanSize(int series, Anomaly during) {
    return detector.timeSeries(series).meanSize(during.from(), during.to());
  }

  /** The group whose strongest member has much the same ticks, or a new one. */
  private static List<Anomaly> group(
      Anomaly anomaly, SortedMap<Integer, List<List<Anomaly>>> byStart) {
    for (var groups : anomaly.mayBeAlike(byStart).values()) {
      for (List<Anomaly> group : groups) {
        if (group.getFirst().isAlike(anomaly)) {
          return group;
        }
      }
    }
    List<Anomaly> group = new ArrayList<>();
    byStart.computeIfAbsent(anomaly.from(), _ -> new ArrayList<>()).add(group);
    return group;
  }

  private Episode episode(Anomaly general, List<Anomaly> own, double[] scores) {
    Episode named = episode(own, general.score());
    double[] sizes = Arrays.stream(scores).map(Math::abs).toArray();
    long present = Arrays.stream(sizes).filter(size -> !Double.isNaN(size)).count();
    boolean resolved = Detector.spared(scores).cardinality() > (1 - ALL) * (double) present;
    if (!own.isEmpty() && !named.everywhere() && (general.score() == 0 || resolved)) {
      return named;
    }
    List<Anomaly> parts =
        IntStream.range(0, count)
            .filter(s -> !Double.isNaN(sizes[s]))
            .mapToObj(s -> new Anomaly(s, general.from(), general.to(), sizes[s]))
            .sorted(Comparator.comparingDouble(part -> -part.score()))
            .toList();
    return new Episode(parts, true, parts.isEmpty() ? 0 : named.score());
  }

  /** The group is in order of strength. */
  private Episode episode(List<Anomaly> group, double besides) {
    Map<Integer, Anomaly> parts = new LinkedHashMap<>();
    double score = besides;
    for (Anomaly next : group) {
      score = Anomaly.joint(score, next.score(), reporting);
      parts.merge(next.series(), next, (a, b) -> a.with(b, reporting));
    }
    return new Episode(
        List.copyOf(parts.values()), count > 1 && parts.size() >= ALL * count, score);
  }
}
