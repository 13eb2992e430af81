package dev.thresh.cli.output;

import dev.thresh.Workers;
import dev.thresh.apps.foreground.Footage;
import dev.thresh.apps.foreground.Separation;
import dev.thresh.cli.report.Json;
import dev.thresh.cli.report.Origin;
import dev.thresh.cli.report.Reel;
import dev.thresh.io.Frame;
import dev.thresh.io.table.CsvWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code report.html}, {@code summary.json}, and {@code frames.csv} with a row for each frame. */
final class ForegroundSummary implements ForegroundResults.Part {

  private final long started = System.nanoTime();
  private final Reel reel;
  private final Replay replay;
  private final Path page;
  private final Path summary;
  private final CsvWriter table;
  private final Footage footage;
  private final Origin origin;
  private final Workers workers;
  private long frames;
  private double shares;

  ForegroundSummary(
      Outputs outputs, Path folder, Footage footage, Replay replay, Origin origin, Workers workers)
      throws IOException {
    this.footage = footage;
    this.replay = replay;
    reel = new Reel(footage.frameCount());
    this.origin = origin;
    this.workers = workers;
    page = outputs.file(folder.resolve("report.html"));
    summary = outputs.file(folder.resolve("summary.json"));
    table = new CsvWriter(outputs.file(folder.resolve("frames.csv")));
    table.row("frame", "file", "mask", "foreground_fraction");
  }

  @Override
  public void write(Separation separation) throws IOException {
    long index = separation.index();
    table.row(
        index, footage.nameOf(index), ForegroundMasks.name(index), separation.foregroundShare());
    if (reel.next(separation.foregroundShare())) {
      Frame frame = replay.frame(index);
      reel.keep(frame, separation.background(frame), separation.mask());
    }
    frames++;
    shares += separation.foregroundShare();
  }

  @Override
  public void finish(ForegroundResults.Run ended) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("method", ended.method());
    fields.put("raw", ended.raw());
    fields.put("frames", frames);
    fields.put("foreground_fraction", shares / (double) frames);
    fields.put("converged", ended.converged());
    fields.put("ended_early", footage.endedEarly().isPresent());
    fields.put("warnings", origin.warnings().sentences());
    fields.put("seconds", (double) (System.nanoTime() - started) / 1e9);
    Json.write(summary, fields);
    reel.write(page, origin, footage::nameOf, workers);
  }

  @Override
  public void close() throws IOException {
    table.close();
  }
}
