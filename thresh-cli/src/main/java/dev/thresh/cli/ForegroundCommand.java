package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.apps.foreground.Footage;
import dev.thresh.apps.foreground.Foreground;
import dev.thresh.apps.foreground.ForegroundStream;
import dev.thresh.io.Frame;
import dev.thresh.model.Diagnostics;
import dev.thresh.tensor.Allocator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "foreground",
    description = "Finds what moves in a video: a mask for each frame, and the clean background.",
    footer = {"", "Example:", "  thresh foreground street.mp4 -o out"})
final class ForegroundCommand implements Callable<Integer> {
  /** A long video has many windows, whose warnings differ only in their figures. */
  private static final int MAX_WARNINGS = 5;

  @Parameters(paramLabel = "IN", description = "A video, or a folder of frames.")
  Path in;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The folder for the results.")
  Path out;

  @Option(names = "--raw", description = "Judge each pixel by itself, with no spatial tidying.")
  boolean raw;

  @Option(
      names = "--window",
      paramLabel = "FRAMES",
      description = "How many frames to learn from at a time. Default: ${DEFAULT-VALUE}.")
  int window = Foreground.DEFAULT_WINDOW;

@Mixin ReportOptions pictures;
  @Mixin MethodOptions method;
  @Mixin SolverOptions solving;
  @Mixin CommonOptions common;

  private final Set<String> warnings = new LinkedHashSet<>();
  private boolean converged = true;

  @Override
  public Integer call() throws IOException {
    try (Console console = common.console();
        var outputs = new Outputs(common.force, List.of(in));
        Footage footage = Footage.open(in, common.workers())) {
      Foreground foreground = foreground(console);
      if (Files.exists(out) && Files.isSameFile(in, out)) {
        throw new BadInputException(out + " is the input; choose another output");
      }
      var masks = new ForegroundMasks(outputs, out);
      try (var replay = new Replay(in);
var results = new ForegroundResults(masks, footage, console)) {
        if (!pictures.noPreviews) {
          results.add(new ForegroundPreviews(outputs, out, replay, footage.frameRate()));
        }
        if (!pictures.noReport) {
          results.add(new ForegroundSummary(outputs, out, footage, replay, this::describe));
        }
        separate(footage, foreground.open(results));
        results.finish();
      }
      outputs.commit();
      masks.removeLeftovers();
      console.say(masks.count() + " masks; results are in " + out);
      warnings.forEach(console::warn);
      return converged && footage.endedEarly().isEmpty() ? Exit.OK : Exit.INCOMPLETE;
    }
  }

  private void separate(Footage footage, ForegroundStream stream) throws IOException {
    try (stream) {
      for (Frame frame; (frame = footage.next()) != null; ) {
        stream.push(frame);
      }
    }
    footage.endedEarly().ifPresent(warnings::add);
  }

  private Foreground foreground(Console console) {
    if (method.method == Method.RTD) {
      throw new BadInputException("--method rtd needs a symmetric tensor; for video use cp");
    }
    Foreground foreground =
        Foreground.defaults()
            .withWindow(window)
            .withRawMasks(raw)
            .withThreads(common.threads)
            .withSeed(common.seed);
    var solver = method.solver();
    // The streaming model has no parameter, so any that is given asks for the plain solver.
    boolean tuned =
        method.ranks != null
            || solving.tolerance != null
            || solving.maxIterations != null
            || solving.precision != null;
    return method.method == Method.TUCKER && !tuned
        ? foreground
        : foreground.withSolver(
            solver.with(solving.settings(common, console, Allocator.memory())), this::note);
  }

  private void note(Diagnostics diagnostics) {
    converged &= diagnostics.converged();
    for (String warning : diagnostics.warnings()) {
      if (warnings.size() < MAX_WARNINGS) {
        warnings.add(warning);
      }
    }
  }

  private ForegroundSummary.Run describe() {
    return new ForegroundSummary.Run(in, common, method.method, raw, converged, new ArrayList<>(warnings));
  }
}
