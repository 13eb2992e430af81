package dev.thresh.apps.faces;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.io.Provenance;
import dev.thresh.memory.Memory;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Settings;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Learns a {@link FaceModel} from labelled faces. Immutable and thread-safe.
 *
 * {@snippet :
 * FaceModel model = FaceTrainer.defaults().train(FaceList.read(Path.of("train.csv")).labelled());
 * Identity who = model.identify(FaceImage.of(Tensors.read(Path.of("visitor.png"))));
 * }
 */
public final class FaceTrainer {
  /** A change of less than one shade in 256 cannot be seen. */
  private static final double TOLERANCE = 5e-3;

  /** The entries that the Tucker fit may visit in all, so that training time has a bound. */
  private static final long VISITS = 80_000_000;

  /** Faces usually reach the tolerance in a dozen iterations. */
  private static final int LEAST_ITERATIONS = 14;

  private static final int MOST_ITERATIONS = 100;

  private final RobustTucker solver;
  private final Consumer<String> warnings;

  private FaceTrainer(RobustTucker solver, Consumer<String> warnings) {
    this.solver = solver;
    this.warnings = warnings;
  }

  /** The trainer that needs no choices. */
  public static FaceTrainer defaults() {
    return new FaceTrainer(RobustTucker.defaults(), _ -> {});
  }

  /** Sets the threads, the seed, and the stopping rule and listener of the Tucker fit. */
  public FaceTrainer with(Settings settings) {
    return new FaceTrainer(solver.with(settings), warnings);
  }

  /** Sets who is told of a label that cannot serve as a factor and is left out. */
  public FaceTrainer withWarnings(Consumer<String> listener) {
    return new FaceTrainer(solver, listener);
  }

  /**
   * Learns from faces that are cropped alike. Their sizes may differ.
   *
   * @throws BadInputException if there are fewer than two people, or memory is too short
   */
  public FaceModel train(List<LabelledFace> faces) {
    var grid = new FaceGrid(faces);
    grid.warnings().forEach(warnings);
    Memory.require(
        Gallery.bytesToLearn(faces.size(), grid.people().labels().size()),
        "learning " + faces.size() + " faces");
    Settings settings = solver.settings();
    Workers workers = settings.workers();
    ModelFile fitted = fit(grid, workers);
    Gallery gallery = Gallery.learn(grid.byPerson(), workers, settings.seed());
    return new FaceModel(fitted, gallery, workers);
  }

  private ModelFile fit(FaceGrid grid, Workers workers) {
    Tensor tensor = grid.tensor();
    int person = tensor.shape().order() - 3;
    // Sweeps are several times quicker when the first mode is long, so the people go first for now.
    int[] there = new int[tensor.shape().order()];
    Arrays.setAll(there, mode -> mode > person ? mode : (mode + person) % (person + 1));
    int[] back = new int[there.length];
    Arrays.setAll(back, mode -> mode > person ? mode : (mode + 1) % (person + 1));
    StandIns standIns = StandIns.fill(tensor);
    Tucker start =
        permute(FaceRanks.truncate(tensor, standIns.facesEach(), new Algebra(workers)), there);
    standIns.withdrawIfFew();
    Settings settings = solver.settings();
    int budget = Math.clamp(VISITS / tensor.shape().size(), LEAST_ITERATIONS, MOST_ITERATIONS);
    Decomposition<Tucker> fit =
        solver
            .withRanks(start.ranks())
            .withStart(start)
            .withTolerance(Objects.requireNonNullElse(settings.tolerance(), TOLERANCE))
            .withMaxIterations(Objects.requireNonNullElse(settings.maxIterations(), budget))
            .decompose(tensor.permute(there, settings.allocator(), workers));
    Metadata labels = Metadata.NONE.withAxis(person, grid.people());
    for (int mode = 0; mode < grid.factors().size(); mode++) {
      labels = labels.withAxis(mode, grid.factors().get(mode));
    }
    return new ModelFile(permute(fit.model(), back), Provenance.of(fit), labels);
  }

  private static Tucker permute(Tucker model, int[] modes) {
    return new Tucker(
        model.core().permute(modes), Arrays.stream(modes).mapToObj(model::factor).toList());
  }
}
