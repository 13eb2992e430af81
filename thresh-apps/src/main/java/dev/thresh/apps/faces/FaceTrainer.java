package dev.thresh.apps.faces;

import dev.thresh.BadInputException;
import dev.thresh.Memory;
import dev.thresh.Workers;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.RobustTucker;
import dev.thresh.solve.Settings;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Tensor;
import java.util.List;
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
  /** Less than one of 256 shades at the usual brightness, so it cannot be seen. */
  private static final double TOLERANCE = 5e-3;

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
    Tensor tensor = grid.tensor();
    Decomposition<Tucker> fit =
        (settings.tolerance() == null ? solver.withTolerance(TOLERANCE) : solver)
            .withRanks(FaceRanks.of(tensor, new Algebra(workers)))
            .decompose(tensor);
    Metadata labels = Metadata.NONE.withAxis(tensor.shape().order() - 3, grid.people());
    for (int mode = 0; mode < grid.factors().size(); mode++) {
      labels = labels.withAxis(mode, grid.factors().get(mode));
    }
    Gallery gallery = Gallery.learn(grid.byPerson(), workers, settings.seed());
    return new FaceModel(ModelFile.of(fit, labels), gallery, workers);
  }
}
