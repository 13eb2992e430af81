package dev.thresh.cli.report;

import dev.thresh.apps.events.Event;
import dev.thresh.apps.events.Findings;
import dev.thresh.apps.events.Trace;
import dev.thresh.cli.report.Section.Row;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** What the report says of {@code events}. */
public final class EventsReport {
  private static final int MOST_EVENTS = 24;
  private static final int NAMED_SERIES = 3;

  /** The letters of the sentence on the strongest event, which quotes the table's labels. */
  private static final int LONGEST_SENTENCE = 600;

  private EventsReport() {}

  /** Writes the page. */
  public static void write(Path file, Origin origin, Findings findings) throws IOException {
    List<Event> events = findings.events();
    Trace all = findings.overview();
    List<Row> rows = new ArrayList<>();
    List<Chart> charts = new ArrayList<>();
    List<Chart.Mark> marks = new ArrayList<>();
    for (Event event : events.subList(0, Math.min(MOST_EVENTS, events.size()))) {
      String number = Integer.toString(rows.size() + 1);
      Trace trace = findings.trace(event);
      String title = number + ". " + when(event, trace);
      // The only series of a table needs no naming.
      boolean alone = !event.everywhere() && event.series().equals(List.of(all.name()));
      List<String> cells =
          List.of(
              alone ? title : title + where(event),
              Phrasing.beside(event.observed(), event.expected()),
              Phrasing.beside(event.expected(), event.observed()),
              Phrasing.number(event.score()));
      rows.add(new Row(cells, null, charts.size()));
      double from = seconds(event.start());
      double to = seconds(event.end());
      marks.add(new Chart.Mark(from, to, number));

      charts.add(
          chart(
              alone ? title : title + ": " + name(trace),
              trace,
              List.of(new Chart.Mark(from, to, ""))));
    }

    Section overview =
        Section.of(
            "The whole span",
            "The band holds values within 3 deviations of what was expected. A long span is"
                + " averaged, which can hide a short event. Drag to zoom; double-click to go back.",
            List.of(chart(name(all), all, marks)));
    String listed =
        rows.size() < events.size()
            ? " These are the strongest " + rows.size() + "; events.csv has all."
            : "";
    Section each =
        Section.of(
                "Events",
                "Observed and expected are sums over an event. Its score is the normal deviate that"
                    + " is as rare."
                    + listed,
                List.of("when and where", "observed", "expected", "score"),
                rows)
            .with(charts);
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Read as", Phrasing.shorten(findings.summary(), LONGEST_SENTENCE));
    facts.put("Least score listed", Phrasing.number(findings.threshold()));
    new Report(finding(findings), facts, List.of(overview, each), null, List.of())
        .write(file, origin, null);
  }

  private static String finding(Findings findings) {
    List<Event> events = findings.events();
    if (events.isEmpty()) {
      return "No event stands out from the noise.";
    }
    String strongest = Phrasing.shorten(findings.describe(events.getFirst()), LONGEST_SENTENCE);
    return events.size() == 1
        ? "One event stands out. " + strongest + "."
        : Phrasing.count(events.size()) + " events stand out. The strongest is " + strongest + ".";
  }

  private static String when(Event event, Trace trace) {
    LocalDateTime start = event.start();
    LocalDateTime end = event.end();
    if (Arrays.stream(trace.times()).allMatch(time -> time % TimeUnit.DAYS.toMicros(1) == 0)) {
      return start.toLocalDate() + (start.equals(end) ? "" : " to " + end.toLocalDate());
    }
    String day = start.toLocalDate().equals(end.toLocalDate()) ? "" : end.toLocalDate() + " ";
    return start.toLocalDate()
        + " "
        + start.toLocalTime()
        + (start.equals(end) ? "" : " to " + day + end.toLocalTime());
  }

  private static String where(Event event) {
    if (event.everywhere()) {
      return ", everywhere";
    }
    int more = event.series().size() - NAMED_SERIES;
    return event.series().stream()
        .limit(NAMED_SERIES)
        .map(Phrasing::shorten)
        .collect(Collectors.joining("; ", ", ", more > 0 ? " and " + more + " more" : ""));
  }

  private static String name(Trace trace) {
    return Phrasing.shorten(trace.name());
  }

  private static Chart chart(String title, Trace trace, List<Chart.Mark> marks) {
    double[] seconds = new double[trace.times().length];
    for (int i = 0; i < seconds.length; i++) {
      seconds[i] = (double) trace.times()[i] / 1e6;
    }
    List<Chart.Line> lines =
        List.of(
            new Chart.Line("expected", DoubleBuffer.wrap(trace.expected())),
            new Chart.Line("observed", DoubleBuffer.wrap(trace.observed())),
            new Chart.Line("band from", DoubleBuffer.wrap(trace.low())),
            new Chart.Line("to", DoubleBuffer.wrap(trace.high())));
    var time = new Chart.Axis("time", View.NONE, new int[0], DoubleBuffer.wrap(seconds));
    return new Chart(title, time, "value", Chart.Style.BANDED, lines, marks);
  }

  private static double seconds(LocalDateTime time) {
    return (double) time.toInstant(ZoneOffset.UTC).toEpochMilli() / 1e3;
  }
}
