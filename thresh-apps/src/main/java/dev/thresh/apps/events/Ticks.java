package dev.thresh.apps.events;

import dev.thresh.BadInputException;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.time.Clock;
import dev.thresh.io.time.WallTimes;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A run of a clock's ticks, numbered from 0.
 *
 * @param first the clock's own number for tick 0
 * @param summer whose summer time the data follows although its timestamps do not, if any
 */
record Ticks(Clock clock, @Nullable ZoneId summer, long first, int count) {
  /** More ticks than this for each different time come from a stray date. */
  private static final int MOST_EMPTY = 200;

  private static final int FEW = 100_000;

  /** Those from the earliest of some times to the latest. */
  static Ticks spanning(long[] times, Clock clock, @Nullable ZoneId summer) {
    var range =
        Arrays.stream(times).map(time -> clock.tick(shifted(time, summer, 1))).summaryStatistics();
    long count = range.getMax() - range.getMin() + 1;
    if (count > Math.max(FEW, Math.min(Integer.MAX_VALUE / 4, (long) MOST_EMPTY * times.length))) {
      throw new BadInputException(
          "its times run from %s to %s, which steps of %s leave almost empty; remove stray dates"
              .formatted(
                  WallTimes.toDate(clock.time(range.getMin())),
                  WallTimes.toDate(clock.time(range.getMax())),
                  Clock.describe(clock.step())));
    }
    return new Ticks(clock, summer, range.getMin(), (int) count);
  }

  /** The tick of one of the table's times. */
  int of(long time) {
    return (int) (clock.tick(shifted(time, summer, 1)) - first);
  }

  /** A tick's time, as the table would have it. */
  long time(int tick) {
    return shifted(clock.time(first + tick), summer, -1);
  }

  /** How many ticks a cycle has, rounded. */
  int per(Cycle cycle) {
    return Math.toIntExact(Math.round((double) cycle.length() / (double) clock.step()));
  }

  /** The most ticks that a turn of a cycle has: a year may have a leap day, or 53 weeks. */
  int phases(Cycle cycle) {
    if (cycle != Cycle.YEAR || clock.step() >= Clock.MONTH) {
      return per(cycle);
    }
    return clock.step() == Clock.WEEK ? 53 : 366 * per(Cycle.DAY);
  }

  /**
   * A tick's place in a cycle. Weeks start on Monday. A leap day or week repeats the one before.
   */
  int phase(Cycle cycle, int tick) {
    long time = clock.time(first + tick);
    if (cycle != Cycle.YEAR) {
      return (int) (Math.floorMod(time - 4 * Clock.DAY, cycle.length()) / clock.step());
    }
    if (clock.step() >= Clock.MONTH) {
      return Math.floorMod(first + tick, per(cycle));
    }
    LocalDateTime date = WallTimes.toDate(time);
    return clock.step() == Clock.WEEK
        ? Math.min(52, date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)) - 1
        : (date.withYear(2001).getDayOfYear() - 1) * per(Cycle.DAY) + phase(Cycle.DAY, tick);
  }

  private static long shifted(long time, @Nullable ZoneId summer, int direction) {
    if (summer == null) {
      return time;
    }
    Duration saving =
        summer.getRules().getDaylightSavings(Instant.ofEpochSecond(time / Clock.SECOND));
    return time + direction * saving.toSeconds() * Clock.SECOND;
  }
}
