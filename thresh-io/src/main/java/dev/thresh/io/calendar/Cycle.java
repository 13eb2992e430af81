package dev.thresh.io.calendar;

import dev.thresh.io.time.Clock;
import java.util.Locale;

/** A period of the calendar, from the shortest to the longest. */
public enum Cycle {
  MINUTE(Clock.MINUTE),
  HOUR(Clock.HOUR),
  DAY(Clock.DAY),
  WEEK(Clock.WEEK),
  YEAR(Clock.YEAR);

  private final long length;

  Cycle(long length) {
    this.length = length;
  }

  /** In microseconds; for the year, on average. */
  public long length() {
    return length;
  }

  /** Whether a clock's ticks fall at the same two or more places in each turn of this cycle. */
  public boolean suits(Clock clock) {
    long step = clock.step();
    boolean whole =
        length % step == 0 || (this == YEAR && (Clock.DAY % step == 0 || step == Clock.WEEK));
    return whole && step < length;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
