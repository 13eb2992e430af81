package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.apps.events.Event;
import dev.thresh.apps.events.EventModel;
import dev.thresh.apps.events.Events;
import dev.thresh.apps.events.Findings;
import dev.thresh.cli.output.EventResults;
import dev.thresh.cli.output.Outputs;
import dev.thresh.cli.report.EventsReport;
import dev.thresh.io.ModelFile;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.calendar.TimeTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "events",
    description = "Lists what happened in a table with timestamps, strongest first.",
    footer = {
      "",
      "Example:",
      "  thresh events rides.csv -o out",
      "  thresh events today.csv -o today --model out/model.npz"
    })
final class EventsCommand implements Callable<Integer> {
  /** How many events the terminal shows. */
  private static final int SHOWN = 5;

  @Parameters(
      paramLabel = "IN",
      description = "A table with a time column: one series, wide or long.")
  Path in;

  @Mixin FolderOption output;

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "Judge the rows by an earlier run's model.npz, without refitting.")
  @Nullable Path model;

  @Mixin NoReportOption report;
  @Mixin InputOptions input;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    Path out = output.path;
    List<Path> inputs = model == null ? List.of(in) : List.of(in, ModelFile.locate(model));
    try (Console console = common.console();
        Outputs outputs = common.outputs(inputs)) {
      var results = new EventResults(outputs, out, model == null);
      Path page = report.noReport ? null : outputs.file(out.resolve("report.html"));
      EventModel saved = model == null ? null : EventModel.read(model);
      ReadOptions reading = input.applyTo(ReadOptions.defaults().withWorkers(common.workers()));
      TimeTable table = TimeTable.read(in, saved == null ? reading : saved.reading(reading));
      console.say(in + ": " + table.readAs().replace('\n', ' '));
      Findings findings = find(table, saved, console);
      console.say(findings.summary());
      findings.warnings().forEach(console::warn);
      results.write(table, findings, console.warnings().sentences(), common.workers());
      if (page != null) {
        EventsReport.write(page, common.origin(in), findings);
      }
      outputs.commit();
      tell(findings, console);
    }
    return Exit.OK;
  }

  private Findings find(TimeTable table, @Nullable EventModel saved, Console console) {
    Events events =
        Events.defaults()
            .withThreads(common.threads)
            .withListener(share -> console.progress(share, "looking for events"));
    try {
      return saved == null ? events.find(table) : events.judge(table, saved);
    } catch (BadInputException refused) {
      throw new BadInputException(in + ": " + refused.getMessage(), refused);
    }
  }

  private void tell(Findings findings, Console console) {
    List<Event> events = findings.events();
    for (int i = 0; i < Math.min(SHOWN, events.size()); i++) {
      console.say("  " + (i + 1) + ". " + findings.describe(events.get(i)).replace('\n', ' '));
    }
    String count =
        events.isEmpty() ? "no events" : events.size() == 1 ? "1 event" : events.size() + " events";
    console.say(count + "; results are in " + output.path);
  }
}
