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
 * Joins surprises across series. A stretch in which all or many series are unusual takes in theirs;
 * the rest join a stronger one that has much the same ticks, so nothing chains.
 */
final class Joining {
  /** A stretch is general if one series in so many is in a surprise. */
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
    count = detector.courses.size();
    reporting = detector.limits.reporting();
    naming = Math.min(reporting, Gauge.deviate(0.002 / count));
  }

  /** The episodes that reach the threshold, strongest first. */
  List<Episode> of(List<List<Surprise>> found) {
    List<Surprise> own =
        found.subList(0, count).stream()
            .flatMap(List::stream)
            .filter(surprise -> surprise.score() >= naming)
            .sorted(Comparator.comparingDouble(surprise -> -surprise.score()))
            .toList();
    List<Surprise> general = detector.hasCrowd() ? general(found.getLast(), own) : List.of();
    List<List<Surprise>> taken =
        general.stream().<List<Surprise>>map(_ -> new ArrayList<>()).toList();
    int[] generalAt = new int[detector.common.length()];
    for (int i = 0; i < general.size(); i++) {
      Arrays.fill(generalAt, general.get(i).from(), general.get(i).to(), i + 1);
    }
    TreeMap<Integer, List<List<Surprise>>> byStart = new TreeMap<>();
    for (Surprise surprise : own) {
      int at = generalAt[(surprise.from() + surprise.to()) / 2] - 1;
      boolean inside = at >= 0 && 2 * surprise.overlap(general.get(at)) >= surprise.length();
      (inside && !standsOut(surprise) ? taken.get(at) : group(surprise, byStart)).add(surprise);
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

  /** The common surprises, and with a score of 0 the ticks at which many series have their own. */
  private List<Surprise> general(List<Surprise> common, List<Surprise> own) {
    int[] changes = new int[detector.common.length() + 1];
    for (Surprise surprise : own) {
      changes[surprise.from()]++;
      changes[surprise.to()]--;
    }
    var crowded = new BitSet();
    for (int t = 0, unusual = 0; t < changes.length; t++) {
      unusual += changes[t];
      crowded.set(t, unusual >= Detector.CROWD && MANY * unusual >= count);
    }
    List<Surprise> all = new ArrayList<>(common);
    for (int t = crowded.nextSetBit(0); t >= 0; t = crowded.nextSetBit(crowded.nextClearBit(t))) {
      all.add(new Surprise(count, t, crowded.nextClearBit(t), 0));
    }
    return Scan.joined(all, detector.common, detector.limits);
  }

  /** Whether few other series depart by a third as much at that time. */
  private boolean standsOut(Surprise surprise) {
    double size = meanSize(surprise.series(), surprise);
    int sample = Math.min(count, 64);
    long alike =
        IntStream.range(0, sample)
            .map(i -> (int) ((long) i * count / sample))
            .filter(s -> 3 * meanSize(s, surprise) >= size)
            .count();
    return MANY * (alike - 1) < sample;
  }

  private double meanSize(int series, Surprise during) {
    return detector.course(series).meanSize(during.from(), during.to());
  }

  /** The group whose strongest member has much the same ticks, or a new one. */
  private static List<Surprise> group(
      Surprise surprise, SortedMap<Integer, List<List<Surprise>>> byStart) {
    int from = surprise.from();
    for (var groups : byStart.subMap(from - surprise.length(), surprise.to()).values()) {
      for (List<Surprise> group : groups) {
        if (group.getFirst().isAlike(surprise)) {
          return group;
        }
      }
    }
    List<Surprise> group = new ArrayList<>();
    byStart.computeIfAbsent(from, _ -> new ArrayList<>()).add(group);
    return group;
  }

  private Episode episode(Surprise general, List<Surprise> own, double[] scores) {
    Episode named = episode(own, general.score());
    double[] sizes = Arrays.stream(scores).map(Math::abs).toArray();
    long present = Arrays.stream(sizes).filter(size -> !Double.isNaN(size)).count();
    boolean resolved = Detector.spared(scores).cardinality() > (1 - ALL) * (double) present;
    if (!own.isEmpty() && !named.everywhere() && (general.score() == 0 || resolved)) {
      return named;
    }
    List<Surprise> parts =
        IntStream.range(0, count)
            .filter(s -> !Double.isNaN(sizes[s]))
            .mapToObj(s -> new Surprise(s, general.from(), general.to(), sizes[s]))
            .sorted(Comparator.comparingDouble(part -> -part.score()))
            .toList();
    return new Episode(parts, true, parts.isEmpty() ? 0 : named.score());
  }

  /** The group is in order of strength. */
  private Episode episode(List<Surprise> group, double besides) {
    Map<Integer, Surprise> parts = new LinkedHashMap<>();
    double score = besides;
    for (Surprise next : group) {
      score = Surprise.joint(score, next.score(), reporting);
      parts.merge(next.series(), next, (a, b) -> a.with(b, reporting));
    }
    return new Episode(
        List.copyOf(parts.values()), count > 1 && parts.size() >= ALL * count, score);
  }
}
