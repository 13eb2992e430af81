package dev.thresh.bench;

import dev.thresh.BadInputException;
import dev.thresh.apps.foreground.Foreground;
import dev.thresh.apps.foreground.ForegroundStream;
import dev.thresh.io.Frame;
import dev.thresh.io.Tensors;
import dev.thresh.model.Diagnostics;
import dev.thresh.solve.Solver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.DoubleAdder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The RTD poster's Figure 4: a tensor method against a matrix method on one clip. */
@Command(
    name = "curtain",
    showDefaultValues = true,
    description = "Times foreground separation by a tensor method and by a matrix method.",
    footer = {"", "Example:", "  ./bench curtain path/to/curtain"})
final class Curtain implements Callable<Integer> {
  /** Enough for the JIT to compile each solver's loops. */
  private static final int WARM_UP_ITERATIONS = 5;

  private static final String ROW = "%-22s%-22s%9.2f%11.1f%%%n";

  @Parameters(paramLabel = "CLIP", description = "A video or a folder of frames.")
  Path clip;

  @Option(names = "--rank", paramLabel = "R", description = "The rank of both models.")
  int rank = 1;

  @Option(names = "--tolerance", paramLabel = "X", description = "Where both solvers stop.")
  double tolerance = 1e-3;

  @Override
  public Integer call() throws IOException {
    Tensor video = Tensors.read(clip);
    Shape shape = video.shape();
    if (video.type() != ElementType.UINT8 || shape.order() < 3) {
      throw new BadInputException(clip + " is not a video of 8 bits; give the curtain clip");
    }
    int frames = shape.length(0);
    int pixels = shape.length(1) * shape.length(2);
    int colours = (int) shape.size(3, shape.order());
    System.out.printf("%-22s%-22s%9s%12s%n", "method", "shape", "seconds", "sparse");
    time(
        "tensor: robust CP",
        RobustCp.defaults().withRank(rank),
        video.reshape(Shape.of(frames, pixels, colours)));
    time(
        "matrix: robust PCA",
        RobustTucker.defaults().withRanks(rank, rank),
        video.reshape(Shape.of(frames, pixels * colours)));
    stream(video, colours);
    long start = System.nanoTime();
    double share = stream(video, colours);
    double seconds = (double) (System.nanoTime() - start) / 1e9;
    System.out.printf(Locale.ROOT, ROW, "thresh foreground", shape, seconds, 100 * share);
    return 0;
  }

  private void time(String name, Solver<?, ?> solver, Tensor data) {
    solver.withMaxIterations(WARM_UP_ITERATIONS).decompose(data);
    Diagnostics run = solver.withTolerance(tolerance).decompose(data).diagnostics();
    String label = run.converged() ? name : name + " (cut)";
    System.out.printf(
        Locale.ROOT, ROW, label, data.shape(), run.solveSeconds(), 100 * run.outlierFraction());
  }

  /** Returns the share of the clip that is foreground. */
  private static double stream(Tensor video, int colours) {
    Shape shape = video.shape();
    var shares = new DoubleAdder();
    try (ForegroundStream stream =
        Foreground.defaults().open(result -> shares.add(result.foregroundShare()))) {
      for (int t = 0; t < shape.length(0); t++) {
        byte[] pixels = video.slices(t, t + 1).memory().toArray(ValueLayout.JAVA_BYTE);
        stream.push(new Frame(shape.length(2), shape.length(1), colours, pixels));
      }
    }
    return shares.sum() / shape.length(0);
  }
}
