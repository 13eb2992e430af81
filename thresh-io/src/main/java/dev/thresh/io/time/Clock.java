package dev.thresh.io.time;

import dev.thresh.BadInputException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Evenly spaced {@link WallTimes}, numbered from the first of 1970. A time belongs to the nearest
 * tick, or else to its month.
 *
 * @param step microseconds from tick to tick; a multiple of {@link #MONTH} means calendar months
 * @param offset the time of tick 0, which is less than a step
 */
public record Clock(long step, long offset) {
  /** In microseconds, as are the next. */
  public static final long SECOND = 1_000_000;

  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;
  public static final long WEEK = 7 * DAY;

  /** A twelfth of the mean Gregorian year. */
  public static final long MONTH = 2_629_746 * SECOND;

  public static final long YEAR = 12 * MONTH;

  /** The steps at which people record things. */
  private static final long[] ROUND =
      Arrays.stream(
              new long[][] {
                {1000, 1, 2, 5, 10, 20, 50, 100, 200, 250, 500},
                {SECOND, 1, 2, 5, 10, 15, 20, 30},
                {MINUTE, 1, 2, 3, 5, 10, 15, 20, 30},
                {HOUR, 1, 2, 3, 4, 6, 8, 12},
                {DAY, 1, 2, 7, 14},
                {MONTH, 1, 2, 3, 6, 12}
              })
          .flatMapToLong(row -> Arrays.stream(row).skip(1).map(count -> count * row[0]))
          .toArray();

  /** The share of gaps that must be whole steps, and one step, for times to be exact. */
  private static final double WHOLE = 0.95;

  private static final double SINGLE = 0.02;

  /** Refuses a step that is not positive. */
  public Clock {
    if (step <= 0) {
      throw new BadInputException("a clock's step must be positive, not " + step);
    }
  }

  /** The clock of one series' times, in any order. */
  public static Clock of(long[] times) {
    return of(times, gaps(times));
  }

  /** The intervals from each of some times to the next that differs. */
  public static long[] gaps(long[] times) {
    long[] sorted = times.clone();
    Arrays.sort(sorted);
    return IntStream.range(1, sorted.length)
        .mapToLong(i -> sorted[i] - sorted[i - 1])
        .filter(gap -> gap > 0)
        .toArray();
  }

  /**
   * The clock of several series, which need not be read at the same moments.
   *
   * @param gaps a sample of the intervals from one reading of a series to its next
   */
  public static Clock of(long[] times, long[] gaps) {
    long step = step(gaps);
    if (step % MONTH == 0) {
      return new Clock(step, Math.floorMod(month(times[0]) * MONTH, step));
    }
    // The circular mean of the phases, measured from one of them so that exact times stay exact.
    double sine = 0;
    double cosine = 0;
    for (long time : times) {
      double angle = 2 * Math.PI * Math.floorMod(time - times[0], step) / (double) step;
      sine += Math.sin(angle);
      cosine += Math.cos(angle);
    }
    long shift = Math.round(Math.atan2(sine, cosine) / (2 * Math.PI) * (double) step);
    long phase = Math.floorMod(times[0] + shift, step);
    return new Clock(step, shift != 0 && Math.min(phase, step - phase) < step / 8 ? 0 : phase);
  }

  /** The tick that a time belongs to. */
  public long tick(long time) {
    return step % MONTH == 0
        ? Math.floorDiv(month(time) * MONTH - offset, step)
        : Math.floorDiv(time - offset + step / 2, step);
  }

  /** The time of a tick. */
  public long time(long tick) {
    long time = offset + tick * step;
    return step % MONTH == 0 ? WallTimes.of(WallTimes.toDate(0).plusMonths(time / MONTH)) : time;
  }

  /** A length of time in the largest unit that divides it, such as "90 minutes". */
  public static String describe(long length) {
    long[] units = {YEAR, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, 1000, 1};
    String[] names =
        "year month week day hour minute second millisecond microsecond".split(" ", -1);
    int at = 0;
    while (length % units[at] != 0) {
      at++;
    }
    return length / units[at] + " " + names[at] + (length == units[at] ? "" : "s");
  }

  private static long month(long time) {
    LocalDateTime date = WallTimes.toDate(time);
    return 12L * (date.getYear() - 1970) + date.getMonthValue() - 1;
  }

  /** A gap of which the others are multiples, or else the round step nearest to the most gaps. */
  private static long step(long[] gaps) {
    if (gaps.length == 0) {
      throw new BadInputException("no series has two different times, so there is no step");
    }
    Map<Long, Integer> counts = new TreeMap<>();
    Arrays.stream(gaps).forEach(gap -> counts.merge(gap, 1, Integer::sum));
    Map<Long, Integer> rounded = new TreeMap<>();
    for (Map.Entry<Long, Integer> entry : counts.entrySet()) {
      long gap = entry.getKey();
      if (entry.getValue() >= SINGLE * gaps.length
          && (DAY % gap == 0 || (gap % DAY == 0 && gap <= 4 * WEEK))
          && (double) Arrays.stream(gaps).filter(other -> other % gap == 0).count()
              >= WHOLE * gaps.length) {
        return gap;
      }
      rounded.merge(nearestRound(gap), entry.getValue(), Integer::sum);
    }
    return rounded.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
  }

  private static long nearestRound(long gap) {
    int above = Math.abs(Arrays.binarySearch(ROUND, gap) + 1);
    return LongStream.of(ROUND[Math.max(0, above - 1)], ROUND[Math.min(above, ROUND.length - 1)])
        .boxed()
        .min(Comparator.comparingDouble(round -> Math.abs(Math.log((double) round / (double) gap))))
        .orElseThrow();
  }
}
