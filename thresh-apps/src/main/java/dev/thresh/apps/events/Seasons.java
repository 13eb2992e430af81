package dev.thresh.apps.events;

import dev.thresh.BadInputException;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cycles that a history is long enough to show, and the predictions that each of them offers.
 */
final class Seasons {
  /** A cycle counts once the history spans so many turns, less half a turn for ragged ends. */
  private static final int TURNS = 3;

  private static final int LEAST_TICKS = 24;

  /** At shorter steps, a few hours are a history worth having, though they show no day. */
  private static final long FINE = 5 * Clock.MINUTE;

  /** Without days, a history is cut into so many blocks. */
  private static final int BLOCKS = 100;

  final Ticks ticks;

  /** The ticks whose mean is one point of the trend: a day, where steps are shorter. */
  final int block;

  /** The ticks, and one more turn of the longest cycle, where predictions become a forecast. */
  final int length;

  /** The short cycles and the year, whose predictions add up; each goes from coarse to fine. */
  final List<List<SeasonalMean>> stages = new ArrayList<>();

  /** Those by which the noise may vary, as the first stage does. */
  final List<SeasonalMean> ofNoise = new ArrayList<>();

  Seasons(Ticks ticks) {
    this.ticks = ticks;
    List<Cycle> cycles = cycles(ticks);
    boolean daily = cycles.contains(Cycle.DAY);
    boolean fine = ticks.clock().step() < FINE;
    block = daily ? ticks.per(Cycle.DAY) : fine ? Math.ceilDiv(ticks.count(), BLOCKS) : 1;
    length = ticks.count() + (cycles.isEmpty() ? 0 : ticks.phases(stageCycles(ticks).getLast()));
    List<SeasonalMean> plain = new ArrayList<>();
    cycles.stream().filter(c -> c != Cycle.YEAR).forEach(c -> plain.add(seasonalMean(c)));
    if (daily || cycles.contains(Cycle.WEEK)) {
      plain.add(daily ? 1 : 0, likeDays());
    }
    if (!plain.isEmpty()) {
      stages.add(plain.stream().flatMap(this::variants).toList());
    }
    if (cycles.contains(Cycle.YEAR)) {
      stages.add(yearly());
    }
    for (SeasonalMean each : daily ? plain.subList(0, 2) : plain) {
      ofNoise.add(each);
      if (reach(each) > 0) {
        ofNoise.add(each.pooling(2 * reach(each)));
      }
    }
  }

  /** Refuses a history from which nothing usual can be learnt. */
  static void requireHistory(Ticks ticks) {
    Clock clock = ticks.clock();
    long needed = LEAST_TICKS * clock.step();
    for (Cycle cycle : List.of(Cycle.DAY, Cycle.WEEK, Cycle.YEAR)) {
      if (cycle.suits(clock) && clock.step() >= FINE && clock.step() != Clock.WEEK) {
        needed = TURNS * cycle.length();
        break;
      }
    }
    if ((double) ticks.count() * (double) clock.step() < 0.95 * (double) needed) {
      throw new BadInputException(
          "it spans %s, and steps of %s need at least %s to show what is usual;"
                  .formatted(
                      Clock.describe(ticks.count() * clock.step()),
                      Clock.describe(clock.step()),
                      Clock.describe(needed))
              + " give a longer history, or judge these rows with the --model of one");
    }
  }

  /** The cycle by whose phases each stage is kept. Weekends differ even in a short history. */
  static List<Cycle> stageCycles(Ticks ticks) {
    List<Cycle> cycles = cycles(ticks);
    List<Cycle> kept = new ArrayList<>();
    cycles.stream()
        .filter(cycle -> cycle != Cycle.YEAR)
        .max(Comparator.naturalOrder())
        .ifPresent(cycle -> kept.add(cycle == Cycle.DAY ? Cycle.WEEK : cycle));
    if (cycles.contains(Cycle.YEAR)) {
      kept.add(Cycle.YEAR);
    }
    return kept;
  }

  /** Days hold whatever happens each minute or hour. */
  static List<Cycle> cycles(Ticks ticks) {
    double span = (double) ticks.count() * (double) ticks.clock().step();
    List<Cycle> cycles =
        Stream.of(Cycle.values())
            .filter(c -> c.suits(ticks.clock()) && span >= (TURNS - 0.5) * (double) c.length())
            .toList();
    return cycles.stream()
        .filter(cycle -> cycle.compareTo(Cycle.DAY) >= 0 || !cycles.contains(Cycle.DAY))
        .toList();
  }

  /** The longest window that is scanned: a trend follows whatever lasts much longer. */
  int longestEvent() {
    return Math.max(1, Math.min(12 * block, ticks.count() / 6));
  }

  /** The last value that each phase of a cycle has, of one value for each tick. */
  double[] lastTurn(Cycle cycle, double[] values) {
    double[] last = new double[ticks.phases(cycle)];
    for (int t = length - last.length; t < length; t++) {
      last[ticks.phase(cycle, t)] = values[t];
    }
    return last;
  }

  /** The same for the first stage, with NaN at each time of day at which a series has no values. */
  double[] ofOpenTimes(TimeSeries timeSeries, double[] values) {
    if (stages.isEmpty()) {
      return new double[] {values[0]};
    }
    Cycle cycle = stageCycles(ticks).getFirst();
    double[] last = lastTurn(cycle, values);
    SeasonalMean shortest = stages.getFirst().getFirst();
    if (shortest.cycle() == Cycle.DAY) {
      var open = new BitSet();
      IntStream.range(0, timeSeries.length())
          .filter(t -> !Double.isNaN(timeSeries.values[t]))
          .forEach(t -> open.set(shortest.phase()[t]));
      Arrays.setAll(last, phase -> open.get(phase % block) ? last[phase] : Double.NaN);
    }
    return last;
  }

  /** Pooled with neighbouring ticks for less noise, and fading for a pattern that changes. */
  private Stream<SeasonalMean> variants(SeasonalMean plain) {
    List<SeasonalMean> all = new ArrayList<>(List.of(plain));
    if (reach(plain) > 0) {
      all.add(plain.pooling(reach(plain)));
    }
    // With a tick a day, one that fades would take the trend's place, and the year's.
    if (block > 1 && ticks.count() >= 6L * plain.phases()) {
      all.add(plain.fading(0.75));
    }
    return all.stream();
  }

  private int reach(SeasonalMean plain) {
    int phases = Math.min(plain.phases(), ticks.per(Cycle.DAY));
    return phases < 24 ? 0 : Math.ceilDiv(phases, 150);
  }

  private List<SeasonalMean> yearly() {
    SeasonalMean plain = seasonalMean(Cycle.YEAR);
    List<SeasonalMean> all = new ArrayList<>(List.of(plain, plain.fading(0.7)));
    for (int parts : new int[] {730, 100, 25}) {
      if (plain.phases() >= parts) {
        all.add(plain.pooling(plain.phases() / parts));
      }
    }
    return all;
  }

  /** The same time of day, among weekdays or among the days of weekends. */
  private SeasonalMean likeDays() {
    int day = ticks.per(Cycle.DAY);
    int[] phase = seasonalMean(Cycle.WEEK).phase();
    return new SeasonalMean(
        Cycle.WEEK, Arrays.stream(phase).map(p -> p % day + (p < 5 * day ? 0 : day)).toArray());
  }

  private SeasonalMean seasonalMean(Cycle cycle) {
    return new SeasonalMean(
        cycle, IntStream.range(0, length).map(t -> ticks.phase(cycle, t)).toArray());
  }
}
