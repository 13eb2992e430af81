package dev.thresh.apps.events;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds the anomalies of one series: the strongest windows first, and then those in what is left.
 */
final class Scan {
  private static final int ROUNDS = 4;

  /** The mean size of the departures in a gap that is unusual; by chance it is 0.8. */
  private static final double UNUSUAL = 1.5;

  /** An anomaly so many times weaker than an event is another matter. */
  private static final double WEAKER = 4;

  /** An event looks past so many such. */
  private static final int LOOK_PAST = 8;

  private Scan() {}

  /** The anomalies in order of time, with those that are near each other joined. */
  static List<Anomaly> of(
      int series, TimeSeries timeSeries, Skew skew, List<ScanStatistic> statistics, Limits limits) {
    double range =
        statistics.stream()
            .map(ScanStatistic::filter)
            .filter(Objects::nonNull)
            .mapToDouble(Autocorrelation::range)
            .max()
            .orElse(0);
    SortedMap<Integer, Anomaly> byStart = new TreeMap<>();
    var taken = new BitSet();
    // After the first round, only where a strong window gave way to a stronger one.
    var open = new BitSet();
    open.set(0, timeSeries.length());
    for (int round = 0; round < ROUNDS && !open.isEmpty(); round++) {
      List<Windows.Window> windows = new ArrayList<>();
      statistics.forEach(statistic ->
          new Windows(statistic, timeSeries, skew, limits, taken)
              .collect(open.nextSetBit(0), open.length(), windows));
      windows.sort(Comparator.comparingDouble(window -> -window.size()));
      var used = new BitSet();
      // Set against its neighbours, whatever lies near an anomaly looks like the opposite one.
      var disturbed = new BitSet();
      open.clear();
      for (Windows.Window window : windows) {
        int next = (window.contrasted() ? disturbed : used).nextSetBit(window.from());
        if (next >= 0 && next < window.to()) {
          if (window.score() > limits.reporting()) {
            open.set(window.from(), window.to());
          }
          var rival = new Anomaly(series, window.from(), window.to(), window.score());
          rival
              .mayBeAlike(byStart)
              .replaceAll((_, held) ->
                  held.isAlike(rival) && rival.score() > held.score()
                      ? new Anomaly(series, held.from(), held.to(), rival.score())
                      : held);
        } else {
          int margin = 1 + (int) Math.min(timeSeries.length(), range * Math.log(window.size()));

          used.set(window.from(), window.to());
          disturbed.set(Math.max(0, window.from() - margin), window.to() + margin);
          byStart.put(
              window.from(), new Anomaly(series, window.from(), window.to(), window.score()));
        }
      }
      taken.or(used);
    }

    return joined(List.copyOf(byStart.values()), timeSeries, limits);
  }

  /** Lets each, from the strongest down, take in those on either side that belong with it. */
  static List<Anomaly> joined(List<Anomaly> apart, TimeSeries timeSeries, Limits limits) {
    List<Anomaly> sorted = apart.stream().sorted(Comparator.comparingInt(Anomaly::from)).toList();
    var taken = new BitSet();
    List<Anomaly> joined = new ArrayList<>();
    for (int seed :
        IntStream.range(0, sorted.size())
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -sorted.get(i).score()))
            .toList()) {
      if (taken.get(seed)) {
        continue;
      }
      Anomaly whole = sorted.get(seed);
      double peak = whole.score();
      int first = taken.previousSetBit(seed) + 1;
      int last = taken.nextSetBit(seed) < 0 ? sorted.size() : taken.nextSetBit(seed);
      taken.set(seed);
      for (int direction : new int[] {-1, 1, -1, 1}) {
        for (int i = seed + direction, misses = 0;
            i >= first && i < last && misses < LOOK_PAST;
            i += direction) {
          if (taken.get(i) || !belongs(sorted.get(i), whole, peak, timeSeries, limits)) {
            misses += taken.get(i) ? 0 : 1;
          } else {
            whole = whole.with(sorted.get(i), limits.reporting());
            taken.set(i);
          }
        }
      }
      joined.add(whole);
    }
    return disjoint(joined, limits);
  }

  /** In order of time. Of two that overlap, one that may be chance gives way; others unite. */
  private static List<Anomaly> disjoint(List<Anomaly> all, Limits limits) {
    List<Anomaly> disjoint = new ArrayList<>();
    for (Anomaly next : all.stream().sorted(Comparator.comparingInt(Anomaly::from)).toList()) {
      if (disjoint.isEmpty() || disjoint.getLast().overlap(next) <= 0) {
        disjoint.add(next);
      } else {
        Anomaly last = disjoint.removeLast();
        boolean later = next.score() > last.score();
        disjoint.add(
            isDoubtful(later ? last : next, limits)
                ? (later ? next : last)
                : last.with(next, limits.reporting()));
      }
    }
    return disjoint;
  }

  /** A score of 0 marks a stretch whose evidence is the series' own scores. */
  private static boolean isDoubtful(Anomaly anomaly, Limits limits) {
    return anomaly.score() > 0 && anomaly.score() < limits.reporting();
  }

  /**
   * Whether an anomaly touches an event, or is of its order of strength and less than half a block
   * away, across a gap that is short beside them or is itself unusual: a night in an outage.
   */
  private static boolean belongs(
      Anomaly next, Anomaly whole, double peak, TimeSeries timeSeries, Limits limits) {
    int gap = -whole.overlap(next);
    if (WEAKER * next.score() < peak) {
      // Beside a strong event, one that may be chance must not blur its ends.
      return isDoubtful(next, limits)
          ? -gap >= next.length()
          : gap <= (whole.length() >= 2 * WEAKER ? 1 : 0);
    }
    if (gap <= 0 || 2 * gap > limits.block() + 1) {
      return gap <= 0;
    }
    int end = Math.min(next.to(), whole.to());
    int beside =
        isDoubtful(next, limits)
            ? Math.min(next.length(), whole.length())
            : Math.max(next.length(), whole.length());
    return 2 * gap <= beside || timeSeries.meanSize(end, end + gap) >= UNUSUAL;
  }
}
