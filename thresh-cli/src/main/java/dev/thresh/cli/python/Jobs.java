package dev.thresh.cli.python;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.apps.foreground.Foreground;
import dev.thresh.apps.foreground.ForegroundStream;
import dev.thresh.apps.foreground.Separation;
import dev.thresh.apps.repair.Repair;
import dev.thresh.apps.repair.Repaired;
import dev.thresh.cli.Embedded;
import dev.thresh.io.Frame;
import dev.thresh.io.ModelFile;
import dev.thresh.io.calendar.Folding;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.solve.Solver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** What Python can start from arrays and files. */
public final class Jobs {
  /** Parsing options takes as long as a small solve. */
  private static final Map<List<String>, Solver<?, ?>> SOLVERS = new ConcurrentHashMap<>();

  private static final int MOST_SOLVERS = 100;

  private Jobs() {}

  /** Links OpenBLAS. A later job meets any failure again, and reports it. */
  public static PythonJob warmUp() {
    return new PythonJob(_ -> {
      Blas.load();
      return true;
    });
  }

  /** How many threads a job gets by default. */
  public static int processors() {
    return Workers.all().threads();
  }

  /** A value that seems to stand for "not measured", if there is one. */
  public static double[] dropouts(NumpyArray data) {
    return Embedded.dropouts(data.tensor).stream().toArray();
  }

  /** Gives a {@link Parts}; the options are those of {@code thresh decompose}. */
  public static PythonJob decompose(NumpyArray data, String[] options) {
    return new PythonJob(job -> {
      if (SOLVERS.size() > MOST_SOLVERS) {
        SOLVERS.clear();
      }
      return new Parts(
          SOLVERS
              .computeIfAbsent(List.of(options), _ -> Embedded.solver(options))
              .withListener(
                  step -> job.report("iteration " + step.iteration() + ", ranks " + step.ranks()))
              .decompose(data.tensor));
    });
  }

  /** Gives the four figures of {@code ranks.csv} for each rank. */
  public static PythonJob compareRanks(NumpyArray data, String[] options, int first, int last) {
    return new PythonJob(job -> {
      if (!(Embedded.solver(options) instanceof RobustCp solver)) {
        throw new BadInputException("compare_ranks needs method=\"cp\"");
      }
      return solver
          .withListener(step -> job.report("rank " + step.ranks().getFirst()))
          .compareRanks(data.tensor, first, last)
          .stream()
          .flatMapToDouble(row ->
              DoubleStream.of(
                  row.explained(), row.heldOutError(), row.coreConsistency(), row.splitHalf()))
          .toArray();
    });
  }

  /** Gives a {@link SavedModel}. */
  public static PythonJob load(String file) {
    return new PythonJob(_ -> new SavedModel(ModelFile.read(Path.of(file))));
  }

  /** Fills the last three arrays, and gives a summary. An axis of times is folded as it suits. */
  public static PythonJob repair(
      NumpyArray data,
      @Nullable NumpyArray damage,
      String[][] axes,
      boolean denoise,
      int threads,
      NumpyArray repaired,
      NumpyArray changed,
      NumpyArray uncertainty) {
    return new PythonJob(job -> {
      Repair flat =
          Repair.defaults()
              .withDenoising(denoise)
              .withUncertainty(true)
              .withThreads(threads)
              .withListener(job::reportShare);
      Repair repair =
          Folding.find(data.tensor.shape(), Parts.metadata(axes), null)
              .map(flat::withFolding)
              .orElse(flat);
      Repaired result =
          damage == null ? repair.repair(data.tensor) : repair.repair(data.tensor, damage.tensor);
      repaired.fill(result.tensor());
      changed.fill(result.changed());
      uncertainty.fill(Objects.requireNonNull(result.uncertainty()));
      return Map.of(
          "replaced", result.replaced(),
          "filled", result.filled(),
          "warnings", result.doubts().stream().map(Object::toString).toList());
    });
  }

  /** Takes 8-bit frames, and fills the masks, with 255 for foreground, and the backgrounds. */
  public static PythonJob foreground(
      NumpyArray frames,
      boolean raw,
      int threads,
      long seed,
      NumpyArray masks,
      NumpyArray backgrounds) {
    return new PythonJob(job -> {
      int count = frames.tensor.shape().length(0);
      Foreground method =
          Foreground.defaults().withRawMasks(raw).withThreads(threads).withSeed(seed);
      try (ForegroundStream stream =
          method.open((Separation result) -> {
            int index = (int) result.index();
            store(result.mask(), masks.tensor, index);
            store(result.background(frame(frames.tensor, index)), backgrounds.tensor, index);
            job.reportShare((index + 1.0) / count);
          })) {
        stream.lookAhead(count, index -> frame(frames.tensor, (int) index));
        for (int index = 0; index < count; index++) {
          stream.push(frame(frames.tensor, index));
        }
      }
      return count;
    });
  }

  private static Frame frame(Tensor frames, int index) {
    Shape shape = frames.shape();
    byte[] pixels = frames.slices(index, index + 1).memory().toArray(ValueLayout.JAVA_BYTE);
    return new Frame(
        shape.length(2), shape.length(1), shape.order() == 4 ? shape.length(3) : 1, pixels);
  }

  private static void store(Frame frame, Tensor frames, int index) {
    frames.slices(index, index + 1).memory().copyFrom(MemorySegment.ofArray(frame.pixels()));
  }
}
