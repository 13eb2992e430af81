package dev.thresh.cli.python;

import dev.thresh.apps.events.Event;
import dev.thresh.apps.events.EventModel;
import dev.thresh.apps.events.Events;
import dev.thresh.apps.events.Findings;
import dev.thresh.io.calendar.TimeTable;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What Python can start on a table with timestamps. */
public final class EventJobs {
  private EventJobs() {}

  /** Gives a {@link TimeTable}, which holds copies of the arrays. */
  public static PythonJob table(
      NumpyArray times, NumpyArray keyOfRow, String[] keys, NumpyArray values, String[] columns) {
    return new PythonJob(_ ->
        TimeTable.of(
            times.tensor.memory().toArray(ValueLayout.JAVA_LONG),
            keyOfRow.tensor.memory().toArray(ValueLayout.JAVA_INT),
            List.of(keys),
            values.tensor,
            List.of(columns)));
  }

  /** Judges by the model in a file if that exists, and otherwise learns one and writes it there. */
  public static PythonJob events(
      TimeTable table, String model, int threads, NumpyArray expected, NumpyArray deviation) {
    return new PythonJob(job -> {
      Events method = Events.defaults().withThreads(threads).withListener(job::reportShare);
      Path file = Path.of(model);
      Findings found;
      if (Files.exists(file)) {
        found = method.judge(table, EventModel.read(file));
      } else {
        found = method.find(table);
        found.model().write(file);
      }
      expected.fill(found.expected());
      deviation.fill(found.deviation());
      return Map.of(
          "events", found.events().stream().map(EventJobs::row).toList(),
          "warnings", found.warnings());
    });
  }

  private static List<Object> row(Event event) {
    return List.of(
        event.start().toString(),
        event.end().toString(),
        event.where(),
        event.observed(),
        event.expected(),
        event.score());
  }
}
