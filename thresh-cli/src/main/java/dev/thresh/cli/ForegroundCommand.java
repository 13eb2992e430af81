package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.apps.foreground.Footage;
import dev.thresh.apps.foreground.Foreground;
import dev.thresh.apps.foreground.ForegroundStream;
import dev.thresh.cli.output.ForegroundResults;
import dev.thresh.cli.output.Outputs;
import dev.thresh.io.Frame;
import dev.thresh.io.format.Unmeasured;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Allocator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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
  /** A quarter of a grey level in 255: a solver that goes on refines only the noise. */
  private static final double TOLERANCE = 1e-3;

  /** A still scene in changing light. The rank that cp would find takes in slow objects too. */
  private static final int CP_RANK = 1;

  /** Progress is redrawn far less often than this, and its text is not free to make. */
  private static final int FRAMES_PER_UPDATE = 16;

  @Parameters(paramLabel = "IN", description = "A video, or a folder of frames.")
  Path in;

  @Mixin FolderOption output;

  @Option(names = "--raw", description = "Judge each pixel by itself, with no spatial tidying.")
  boolean raw;

  @Option(
      names = "--window",
      paramLabel = "FRAMES",
      description = "How many frames to learn from at a time. Default: ${DEFAULT-VALUE}.")
  int window = Foreground.DEFAULT_WINDOW;

  @Mixin MissingOption missing;
  @Mixin ReportOptions pictures;
  @Mixin MethodOptions method;
  @Mixin SolverOptions solving;
  @Mixin MemoryOptions memory;
  @Mixin CommonOptions common;

  private boolean converged = true;

  @Override
  public Integer call() throws IOException {
    try (Console console = common.console();
        Outputs outputs = common.outputs(List.of(in));
        Footage footage = Footage.open(in, common.workers())) {
      Foreground foreground = foreground(console);
      try (var results = new ForegroundResults(outputs, output.path, in, footage)) {
        if (!pictures.noPreviews) {
          results.addPreviews(console::warn);
        }
        if (!pictures.noReport) {
          results.addReport(common.origin(in), common.workers());
        }
        separate(
            footage, foreground.open(results.andThen(each -> show(each.index() + 1, footage))));
        footage.endedEarly().ifPresent(console::warn);
        if (!converged) {
          console.doubt(
              new Doubt(Doubt.Kind.UNFINISHED, "the solver did not converge on every window"));
        }
        var run = new ForegroundResults.Run(method.method.toString(), raw, converged);
        console.say(results.commit(run) + " masks; results are in " + output.path);
      }
      return converged && footage.endedEarly().isEmpty() ? Exit.OK : Exit.INCOMPLETE;
    }
  }

  private void separate(Footage footage, ForegroundStream stream) throws IOException {
    var unmeasured = new Unmeasured(missing.values);
    try (stream) {
      stream.lookAhead(footage.frameCount(), footage::peek);
      for (Frame frame; (frame = footage.next()) != null; ) {
        stream.push(unmeasured.hold(frame));
      }
    }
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
    if (method.method == Method.CP && method.ranks == null) {
      method.ranks = new int[] {CP_RANK};
    }
    Allocator allocator = memory.allocator(output.path);
    Solver<?, ?> solver = method.solver();
    if (method.method == Method.TUCKER) {
      refuseSolverOptions();
      return foreground;
    }
    solver = solver.with(solving.settings(common, console, allocator));
    return foreground.withSolver(
        solving.tolerance == null ? solver.withTolerance(TOLERANCE) : solver, this::note);
  }

  private void refuseSolverOptions() {
    for (String option : List.of("--ranks", "--tolerance", "--max-iterations", "--precision")) {
      if (common.command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new BadInputException(
            option
                + " does not apply to foreground's default method; leave it out or add --method");
      }
    }
  }

  /** A solver's other warnings say that the model is not the whole video, which is the intent. */
  private void note(Diagnostics diagnostics) {
    converged &= diagnostics.converged();
  }

  private void show(long done, Footage footage) {
    if (done % FRAMES_PER_UPDATE == 0) {
      long expected = footage.frameCount();
      common
          .console()
          .progress(expected > 0 ? (double) done / (double) expected : Double.NaN, "frame " + done);
    }
  }
}
