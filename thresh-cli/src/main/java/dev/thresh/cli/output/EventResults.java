package dev.thresh.cli.output;

import dev.thresh.Workers;
import dev.thresh.apps.events.Event;
import dev.thresh.apps.events.Findings;
import dev.thresh.cli.report.Json;
import dev.thresh.io.calendar.TimeTable;
import dev.thresh.io.table.CsvWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files of {@code thresh events}, but for its report. */
public final class EventResults {
  private final Path events;
  private final Path expected;
  private final Path deviation;
  private final Path summary;
  private final @Nullable Path model;

  /** Claims the files, so that one in the way is refused before any work. */
  public EventResults(Outputs outputs, Path folder, boolean withModel) throws IOException {
    outputs.folder(folder);
    // An earlier model stays, since it may be the one that judges these rows.
    outputs.supersede(folder, "report.html"::equals);
    events = outputs.file(folder.resolve("events.csv"));
    expected = outputs.file(folder.resolve("expected.csv"));
    deviation = outputs.file(folder.resolve("deviation.csv"));
    summary = outputs.file(folder.resolve("summary.json"));
    model = withModel ? outputs.file(folder.resolve("model.npz")) : null;
  }

  /** Writes them all. */
  public void write(TimeTable table, Findings findings, List<String> warnings, Workers workers)
      throws IOException {
    try (var csv = new CsvWriter(events)) {
      csv.row("start", "end", "where", "observed", "expected", "score");
      for (Event event : findings.events()) {
        List<String> stamps = findings.stamps(event);
        csv.row(
            stamps.getFirst(),
            stamps.getLast(),
            event.where(),
            plain(event.observed(), 15),
            plain(event.expected(), 8),
            plain(event.score(), 3));
      }
    }
    try {
      workers.forEach(
          2,
          which -> {
            try {
              if (which == 0) {
                table.write(expected, findings.expected(), 8);
              } else {
                table.write(deviation, findings.deviation(), 4);
              }
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (model != null) {
      findings.model().write(model);
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("events", findings.events().size());
    fields.put("threshold", findings.threshold());
    fields.put("rows", table.rows());
    fields.put("series", table.series().size());
    fields.put("read_as", table.readAs());
    fields.put("calendar", findings.summary());
    fields.put("warnings", warnings);
    Json.write(summary, fields);
  }

  /** So many digits, with no exponent. */
  private static String plain(double value, int digits) {
    return Double.isFinite(value)
        ? new BigDecimal(value, new MathContext(digits)).stripTrailingZeros().toPlainString()
        : "";
  }
}
