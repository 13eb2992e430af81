package dev.thresh.solve.convex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.model.Decomposition;
import dev.thresh.model.Progress;
import dev.thresh.solve.Solver;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.sweep.Checkpoint;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConvexCheckpointTest {
  private static final Tensor CUBE = planted(Shape.of(11, 12, 13), 2, 2, 2);

  @TempDir Path folder;

  static Stream<Arguments> problems() {
    // Long on both sides, so that singular vectors come from warm-started random blocks.
    Tensor matrix = planted(Shape.of(400, 410), 2, 2);
    return Stream.of(
        Arguments.of(Snn.defaults().withEta(0.1).withMaxIterations(30), CUBE),
        Arguments.of(Snn.defaults().withEta(0.1).withNoiseBound(0.5).withMaxIterations(30), CUBE),
        Arguments.of(Snn.defaults().withEta(0.05).withMaxIterations(5), matrix),
        Arguments.of(Tsvd.defaults().withEta(0.1).withMaxIterations(30), CUBE),
        // Slices so large that only their leading vectors are followed.
        Arguments.of(
            Tsvd.defaults().withEta(0.1).withMaxIterations(15),
            Tensor.copyOf(planted(Shape.of(30, 28, 4), 2, 2, 2), ElementType.FLOAT32)),
        Arguments.of(Rstd.defaults().withEta(0.1).withMaxIterations(60), CUBE),
        Arguments.of(
            Rstd.defaults()
                .withEta(0.1)
                .withAlpha(1)
                .withBeta(1)
                .withGamma(1)
                .withMaxIterations(30),
            CUBE));
  }

  /** Any field that a solver fails to save is lost here, at whichever iteration it matters. */
  @ParameterizedTest
  @MethodSource("problems")
  void aSolveKilledAtEveryIterationEndsWithTheSameBits(Solver<?, ?> solver, Tensor data)
      throws IOException {
    Decomposition<?> unbroken = solver.decompose(data);
    int iterations = unbroken.diagnostics().iterations();
    for (int death = 2; death <= iterations; death++) {
      Checkpoint checkpoint = open(data, "job");
      assertThat(checkpoint.resume()).isEqualTo(death > 2);
      killAt(death, solver, mortal -> mortal.decompose(checkpoint));
    }
    Checkpoint last = open(data, "job");
    assertThat(last.resume()).isTrue();
    Decomposition<?> resumed = solver.decompose(last);
    Checkpoint.delete(folder.resolve("state"));

    assertThat(resumed.diagnostics().history()).isEqualTo(unbroken.diagnostics().history());
    assertThat(Arrays.mismatch(resumed.lowRank().toArray(), unbroken.lowRank().toArray()))
        .isEqualTo(-1);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void refusesAnotherJobAndATruncatedFile() throws IOException {
    Snn solver = Snn.defaults().withEta(0.1);
    killAt(3, solver, mortal -> mortal.decompose(open(CUBE, "job")));
    assertThatThrownBy(open(CUBE, "jo")::resume).hasMessageContaining("other options");

    Path file = folder.resolve("state");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 5000));
    Checkpoint cut = open(CUBE, "job");
    cut.resume();
    assertThatThrownBy(() -> solver.decompose(cut)).hasMessageContaining("truncated");
  }

  @Test
  @SuppressWarnings("deprecation")
  void aViewOfSnapshotsIsSavedAndResumedLikeTheDataItself() throws IOException {
    Snn solver = Snn.defaults().withEta(0.1).withMaxIterations(6);
    Tensor mask = new Planted(2).hide(CUBE, 0.2);
    killAt(4, solver, mortal -> mortal.decompose(snapshots().masked(mask).scaled(2)));
    Snapshots again = snapshots();
    TensorSource view = again.masked(mask).scaled(2);
    assertThat(again.resume()).isTrue();
    assertThat(solver.decompose(view).lowRank().toArray())
        .isEqualTo(solver.decompose(CUBE.masked(mask).scaled(2)).lowRank().toArray());
  }

  @Test
  void aSolverThatWouldSaveNothingRefusesSnapshots() {
    assertThatThrownBy(() -> RobustTucker.defaults().decompose(snapshots()))
        .hasMessageContaining("Checkpoint");
  }

  @Test
  void theFileOfAnotherKindOfSolverIsRefusedOrReplaced() throws IOException {
    Snn convex = Snn.defaults().withEta(0.1);
    killAt(3, convex, mortal -> mortal.decompose(open(CUBE, "snn")));
    try (Checkpoint sweeps = open(CUBE, "tucker")) {
      assertThatThrownBy(sweeps::resume).hasMessageContaining("other options");
      killAt(3, RobustTucker.defaults(), mortal -> mortal.decompose(sweeps));
    }
    assertThatThrownBy(open(CUBE, "snn")::resume).hasMessageContaining("other options");
    try (Checkpoint sweeps = open(CUBE, "tucker")) {
      assertThat(sweeps.resume()).isTrue();
    }
  }

  private static void killAt(int iteration, Solver<?, ?> solver, Consumer<Solver<?, ?>> solve) {
    Solver<?, ?> mortal =
        solver.withListener((Progress progress) -> {
          if (progress.iteration() == iteration) {
            throw new CancellationException();
          }
        });
    assertThatThrownBy(() -> solve.accept(mortal)).isInstanceOf(CancellationException.class);
  }

  private Checkpoint open(Tensor data, String job) {
    return Checkpoint.of(
            data, folder.resolve("state"), () -> job, text -> assertThat(text).isNull())
        .savingAfter(Duration.ZERO);
  }

  @SuppressWarnings("deprecation")
  private Snapshots snapshots() {
    return new Snapshots(CUBE, folder.resolve("state"), () -> "", text -> assertThat(text).isNull())
        .savingAfter(Duration.ZERO);
  }

  private static Tensor planted(Shape shape, int... ranks) {
    var planted = new Planted(1);
    return planted.spikes(planted.tucker(shape, ranks), 0.05);
  }
}
