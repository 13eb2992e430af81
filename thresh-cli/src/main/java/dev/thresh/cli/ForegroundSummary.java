package dev.thresh.cli;

import dev.thresh.apps.foreground.Footage;
import dev.thresh.apps.foreground.Separation;
import dev.thresh.io.CsvWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** {@code frames.csv}, a row for each frame, and {@code summary.json}. */
final class ForegroundSummary implements ForegroundResults.Part {
  /** What is known of the run once it is over. */
  record Run(Method method, boolean raw, boolean converged, List<String> warnings) {}

  private final long started = System.nanoTime();
  private final Path summary;
  private final CsvWriter table;
  private final Footage footage;
  private final Supplier<Run> run;
  private long frames;
  private double shares;

  ForegroundSummary(Outputs outputs, Path folder, Footage footage, Supplier<Run> run)
      throws IOException {
    this.footage = footage;
    this.run = run;
    summary = outputs.file(folder.resolve("summary.json"));
    table = new CsvWriter(outputs.file(folder.resolve("frames.csv")));
    table.row("frame", "file", "mask", "foreground_fraction");
  }

  @Override
  public void write(Separation separation) throws IOException {
    long index = separation.index();
    table.row(
        index, footage.nameOf(index), ForegroundMasks.name(index), separation.foregroundShare());
    frames++;
    shares += separation.foregroundShare();
  }

  @Override
  public void finish() throws IOException {
    Run ended = run.get();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("method", ended.method());
    fields.put("raw", ended.raw());
    fields.put("frames", frames);
    fields.put("foreground_fraction", shares / (double) frames);
    fields.put("converged", ended.converged());
    fields.put("ended_early", footage.endedEarly().isPresent());
    fields.put("warnings", ended.warnings());
    fields.put("seconds", (double) (System.nanoTime() - started) / 1e9);
    Json.write(summary, fields);
  }

  @Override
  public void close() throws IOException {
    table.close();
  }
}
