package dev.thresh.io.calendar;

import dev.thresh.io.time.Clock;
import dev.thresh.io.time.WallTimes;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** One of the modes that time folds into: where a date falls along it, and that place's label. */
record CalendarMode(
    String name, ToLongFunction<LocalDateTime> place, Function<LocalDateTime, String> label) {

  /** The modes for cycles in ascending order: whole turns of the longest first, and ticks last. */
  static List<CalendarMode> of(List<Cycle> cycles, Clock clock) {
    boolean byWeeks = cycles.contains(Cycle.WEEK) || clock.step() == Clock.WEEK;
    List<CalendarMode> modes = new ArrayList<>();
    long inner = clock.step();
    for (Cycle cycle : cycles) {
      modes.addFirst(cycle == Cycle.YEAR ? withinYear(inner) : within(cycle, inner));
      inner = cycle.length();
    }
    modes.addFirst(turns(cycles.getLast(), byWeeks));
    return modes;
  }

  private static CalendarMode turns(Cycle cycle, boolean byWeeks) {
    String name = cycle.toString();
    return switch (cycle) {
      case YEAR ->
          numbered(name, date -> date.get(byWeeks ? IsoFields.WEEK_BASED_YEAR : ChronoField.YEAR));
      case WEEK -> new CalendarMode(name, d -> monday(d).toEpochDay(), d -> monday(d).toString());
      case DAY, HOUR, MINUTE ->
          new CalendarMode(
              name,
              date -> Math.floorDiv(WallTimes.of(date), cycle.length()),
              written(
                  cycle == Cycle.DAY ? "uuuu-MM-dd" : "uuuu-MM-dd HH:" + minutes(cycle.length())));
    };
  }

  private static CalendarMode withinYear(long inner) {
    if (inner == Clock.WEEK) {
      return numbered("week", date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    }
    if (inner > Clock.WEEK) {
      return numbered("month", LocalDateTime::getMonthValue);
    }
    // In a leap year, every date has a place.
    return new CalendarMode(
        inner < Clock.DAY ? "time_of_year" : "day_of_year",
        date -> WallTimes.of(date.withYear(2000)) / inner,
        written(inner < Clock.DAY ? "MMM d " + timeOfDay(inner) : "MMM d"));
  }

  private static CalendarMode within(Cycle cycle, long inner) {
    long monday = 4 * Clock.DAY;
    ToLongFunction<LocalDateTime> place =
        date -> Math.floorMod(WallTimes.of(date) - monday, cycle.length()) / inner;
    if (cycle == Cycle.WEEK) {
      return inner == Clock.DAY
          ? new CalendarMode("weekday", place, written("EEE"))
          : new CalendarMode("time_of_week", place, written("EEE " + timeOfDay(inner)));
    }
    return cycle == Cycle.DAY
        ? new CalendarMode("time_of_day", place, written(timeOfDay(inner)))
        : numbered("step_of_" + cycle, place);
  }

  private static String timeOfDay(long step) {
    String seconds =
        step % Clock.MINUTE == 0 ? "" : step % Clock.SECOND == 0 ? ":ss" : ":ss.SSSSSS";
    return "HH:mm" + seconds;
  }

  private static String minutes(long length) {
    return length == Clock.HOUR ? "00" : "mm";
  }

  private static LocalDate monday(LocalDateTime date) {
    return date.toLocalDate().with(DayOfWeek.MONDAY);
  }

  private static CalendarMode numbered(String name, ToLongFunction<LocalDateTime> place) {
    return new CalendarMode(name, place, date -> Long.toString(place.applyAsLong(date)));
  }

  private static Function<LocalDateTime, String> written(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)::format;
  }
}
