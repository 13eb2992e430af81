package dev.thresh.apps.events;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Finds the surprises of one series: the strongest windows first, and then those in what is left.
 */
final class Scan {
  private static final int ROUNDS = 4;

  /** The mean size of the departures in a gap that is unusual; by chance it is 0.8. */
  private static final double UNUSUAL = 1.5;

  /** A surprise so many times weaker than an event is another matter. */
  private static final double WEAKER = 4;

  /** An event looks past so many such. */
  private static final int LOOK_PAST = 8;

  private Scan() {}

  /** The surprises in order of time, with those that are near each other joined. */
  static List<Surprise> of(int series, Course course, Skew skew, List<Lens> lenses, Limits limits) {
    double range =
        lenses.stream()
            .map(Lens::filter)
            .filter(Objects::nonNull)
            .mapToDouble(Persistence::range)
            .max()
            .orElse(0);
    List<Surprise> found = new ArrayList<>();
    var taken = new BitSet();
    // After the first round, only where a strong window gave way to a stronger one.
    var open = new BitSet();
    open.set(0, course.length());
    for (int round = 0; round < ROUNDS && !open.isEmpty(); round++) {
      List<Windows.Window> windows = new ArrayList<>();
      lenses.forEach(lens ->
          new Windows(lens, course, skew, limits, taken)
              .collect(open.nextSetBit(0), open.length(), windows));
      windows.sort(Comparator.comparingDouble(window -> -window.size()));
      var used = new BitSet();
      // Set against its neighbours, whatever lies near a surprise looks like the opposite one.
      var disturbed = new BitSet();
      open.clear();
      for (Windows.Window window : windows) {
        int next = (window.contrasted() ? disturbed : used).nextSetBit(window.from());
        if (next >= 0 && next < window.to()) {
          if (window.score() > limits.reporting()) {
            open.set(window.from(), window.to());
          }
          var rival = new Surprise(series, window.from(), window.to(), window.score());
          found.replaceAll(held ->
              held.isAlike(rival) && rival.score() > held.score()
                  ? new Surprise(series, held.from(), held.to(), rival.score())
                  : held);
        } else {
          int margin = 1 + (int) Math.min(course.length(), range * Math.log(window.size()));

          used.set(window.from(), window.to());
          disturbed.set(Math.max(0, window.from() - margin), window.to() + margin);
          found.add(new Surprise(series, window.from(), window.to(), window.score()));
        }
      }
      taken.or(used);
    }

    return joined(found, course, limits);
  }

  /** Lets each, from the strongest down, take in those on either side that belong with it. */
  static List<Surprise> joined(List<Surprise> apart, Course course, Limits limits) {
    List<Surprise> sorted = apart.stream().sorted(Comparator.comparingInt(Surprise::from)).toList();
    var taken = new BitSet();
    List<Surprise> joined = new ArrayList<>();
    for (int seed :
        IntStream.range(0, sorted.size())
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -sorted.get(i).score()))
            .toList()) {
      if (taken.get(seed)) {
        continue;
      }
      Surprise whole = sorted.get(seed);
      double peak = whole.score();
      int first = taken.previousSetBit(seed) + 1;
      int last = taken.nextSetBit(seed) < 0 ? sorted.size() : taken.nextSetBit(seed);
      taken.set(seed);
      for (int direction : new int[] {-1, 1, -1, 1}) {
        for (int i = seed + direction, misses = 0;
            i >= first && i < last && misses < LOOK_PAST;
            i += direction) {
          if (taken.get(i) || !belongs(sorted.get(i), whole, peak, course, limits)) {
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
  private static List<Surprise> disjoint(List<Surprise> all, Limits limits) {
    List<Surprise> disjoint = new ArrayList<>();
    for (Surprise next : all.stream().sorted(Comparator.comparingInt(Surprise::from)).toList()) {
      if (disjoint.isEmpty() || disjoint.getLast().overlap(next) <= 0) {
        disjoint.add(next);
      } else {
        Surprise last = disjoint.removeLast();
        boolean later = next.score() > last.score();
        disjoint.add(
            isDoubtful(later ? last : next, limits)
                ? (later ? next : last)
                : last.with(next, limits.reporting()));
      }
    }
    return disjoint;
  }

  /** A score of 0 marks a stretch that others' scores vouch for. */
  private static boolean isDoubtful(Surprise surprise, Limits limits) {
    return surprise.score() > 0 && surprise.score() < limits.reporting();
  }

  /**
   * Whether a surprise touches an event, or is of its order of strength and less than half a block
   * away, across a gap that is short beside them or is itself unusual: a night in an outage.
   */
  private static boolean belongs(
      Surprise next, Surprise whole, double peak, Course course, Limits limits) {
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
    return 2 * gap <= beside || course.meanSize(end, end + gap) >= UNUSUAL;
  }
}
