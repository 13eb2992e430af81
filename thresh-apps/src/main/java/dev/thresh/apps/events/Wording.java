package dev.thresh.apps.events;

import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.time.Clock;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Findings in plain words. */
final class Wording {
  private static final int MOST_NAMED = 3;

  private Wording() {}

  static String summary(Panel panel, EventModel model) {
    Ticks ticks = panel.ticks;
    List<Cycle> cycles = model.history().cycles();
    return "%d series in steps of %s, %s; %s%s"
        .formatted(
            panel.allSeries.size(),
            Clock.describe(ticks.clock().step()),
            when(panel.date(0, false), panel.date(ticks.count() - 1, true), ticks.clock()),
            cycles.isEmpty()
                ? "no cycles"
                : "cycles: "
                    + cycles.stream().map(Cycle::toString).collect(Collectors.joining(", ")),
            ticks.summer() == null ? "" : "; it follows the summer time of " + ticks.summer());
  }

  /** The parts that words and charts add up: all, unless their units may differ. */
  static List<Anomaly> shown(Episode episode, Panel panel, Deviations deviations) {
    boolean alike =
        episode.everywhere()
            && episode.parts().stream().allMatch(part -> deviations.areCounts(part.series()))
            && (panel.table.columns().size() == 1
                || panel.table.columns().size() == panel.allSeries.size());
    return alike ? episode.parts() : episode.parts().subList(0, 1);
  }

  static String sentence(Event event, Episode episode, Panel panel, Deviations deviations) {
    List<Anomaly> shown = shown(episode, panel, deviations);
    Totals totals = Totals.of(shown, deviations.allSeries);
    Clock clock = panel.ticks.clock();
    String place = deviations.allSeries.size() == 1 ? "" : ", " + where(event);
    String subject = shown.size() < event.series().size() ? event.series().getFirst() + " " : "";
    String start = when(event.start(), event.end(), clock) + place + ": " + subject;
    boolean amounts = deviations.areAmounts(shown.getFirst().series());
    if (totals.gross() <= 2 * Math.abs(totals.observed() - totals.expected())) {
      return start
          + (totals.ticks() > 1 ? "averaged " : "was ")
          + comparison(totals, amounts)
          + (deviations.lasts(episode.parts().getFirst()) ? "; the new level lasted" : "");
    }
    int furthest =
        IntStream.range(episode.from(), episode.to())
            .boxed()
            .max(Comparator.comparingDouble(t -> at(shown, t, deviations).gross()))
            .orElseThrow();
    LocalDateTime date = panel.date(furthest, false);
    return start
        + "went both ways; on "
        + when(date, date, clock)
        + " it was "
        + comparison(at(shown, furthest, deviations), amounts);
  }

  private static Totals at(List<Anomaly> parts, int tick, Deviations deviations) {
    return Totals.of(
        parts.stream().map(part -> new Anomaly(part.series(), tick, tick + 1, 0)).toList(),
        deviations.allSeries);
  }

  private static String comparison(Totals totals, boolean amounts) {
    double observed = totals.observed() / Math.max(1, totals.ticks());
    double expected = totals.expected() / Math.max(1, totals.ticks());
    double ratio = observed / expected;
    // Two digits of the difference show, whatever the offset.
    int decimals =
        Math.clamp(1 - (long) Math.floor(Math.log10(Math.abs(observed - expected) + 1e-30)), 0, 30);
    String values =
        String.format(
            Locale.ROOT,
            "%,." + decimals + "f where %,." + decimals + "f was expected",
            observed,
            expected);
    if (!amounts || !(ratio >= 0 && ratio < 1000) || Math.abs(ratio - 1) < 0.02) {
      return values;
    }
    return values
        + (ratio >= 2
            ? String.format(Locale.ROOT, " (%.1f times as much)", ratio)
            : " (" + Math.round(100 * Math.abs(ratio - 1)) + (ratio > 1 ? "% more)" : "% less)"));
  }

  private static String where(Event event) {
    List<String> names = event.series();
    if (event.everywhere()) {
      return "all series";
    }
    return names.size() <= MOST_NAMED
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, MOST_NAMED - 1))
            + " and "
            + (names.size() - MOST_NAMED + 1)
            + " more";
  }

  private static String when(LocalDateTime start, LocalDateTime end, Clock clock) {
    long step = clock.step();
    String time =
        step >= Clock.DAY
            ? ""
            : step >= Clock.MINUTE
                ? " HH:mm"
                : step >= Clock.SECOND ? " HH:mm:ss" : " HH:mm:ss.SSS";
    String whole =
        step >= Clock.YEAR ? "uuuu" : step >= Clock.MONTH ? "MMM uuuu" : "EEE d MMM uuuu" + time;
    String first = DateTimeFormatter.ofPattern(whole, Locale.ENGLISH).format(start);
    if (first.equals(DateTimeFormatter.ofPattern(whole, Locale.ENGLISH).format(end))) {
      return first;
    }
    String rest =
        start.toLocalDate().equals(end.toLocalDate())
            ? time.strip()
            : start.getYear() == end.getYear() && step < Clock.MONTH ? "EEE d MMM" + time : whole;
    return first + " to " + DateTimeFormatter.ofPattern(rest, Locale.ENGLISH).format(end);
  }
}
