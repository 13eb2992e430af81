package dev.thresh.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.model.Decomposition;
import dev.thresh.solve.SweepSolver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.tucker.Hooi;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CheckpointTest {
  private static final Planted PLANTED = new Planted(1);
  private static final Tensor DATA =
      PLANTED.spikes(PLANTED.tucker(Shape.of(50, 52, 54), 2, 2, 2), 0.1);

  private final List<String> warnings = new ArrayList<>();

  @TempDir Path folder;

  /** Counts the sweeps that really run, and dies after so many. */
  private static final class Mortal implements Sweeper {
    private final int life;
    int sweeps;

    Mortal(int life) {
      this.life = life;
    }

    @Override
    public Shape shape() {
      return DATA.shape();
    }

    @Override
    public ElementType type() {
      return DATA.type();
    }

    @Override
    public <S extends Serializable> S run(Pass<S> pass) {
      if (sweeps++ == life) {
        throw new CancellationException();
      }
      return Sweeper.of(DATA, Workers.all()).run(pass);
    }
  }

  private record Constant<S extends Serializable>(S value) implements Pass<S> {
    @Override
    public S visit(TensorSource data, Box block) {
      return value;
    }

    @Override
    public S merge(S total, S next) {
      return total;
    }
  }

  static Stream<SweepSolver<?, ?>> solvers() {
    return Stream.of(
        RobustTucker.defaults(),
        Hooi.defaults().withRanks(2, 2, 2),
        RobustCp.defaults().withMaxIterations(25));
  }

  @ParameterizedTest
  @MethodSource("solvers")
  void resumesTwiceToTheSameBitsAndRepeatsNoSweep(SweepSolver<?, ?> solver) throws IOException {
    var unbroken = new Mortal(-1);
    double[] expected = solver.decompose(unbroken).model().toTensor().toArray();
    int life = unbroken.sweeps / 3;
    for (int death = 0; death < 2; death++) {
      try (Checkpoint checkpoint = open(new Mortal(life), "job")) {
        assertThat(checkpoint.resume()).isEqualTo(death > 0);
        assertThatThrownBy(() -> solver.decompose(checkpoint))
            .isInstanceOf(CancellationException.class);
      }
    }
    var rest = new Mortal(-1);
    try (Checkpoint checkpoint = open(rest, "job")) {
      checkpoint.resume();
      double[] resumed = solver.decompose(checkpoint).model().toTensor().toArray();
      assertThat(Arrays.mismatch(resumed, expected)).isEqualTo(-1);
    }
    assertThat(rest.sweeps).isLessThanOrEqualTo(unbroken.sweeps - 2 * life);
    assertThat(warnings).isEmpty();
  }

  @Test
  void computesAgainWhatIsCutOffOrDamaged() throws IOException {
    assertThat(sweepsFor("job", false, 1L, 2L)).isEqualTo(2);
    byte[] whole = Files.readAllBytes(file());
    for (int length = 0; length < whole.length; length += 13) {
      Files.write(file(), Arrays.copyOf(whole, length));
      assertThat(sweepsFor("job", true, 1L, 2L)).isBetween(1, 2);
      assertThat(sweepsFor("job", true, 1L, 2L)).isZero();
    }
    whole[whole.length - 1] ^= 1;
    Files.write(file(), whole);
    assertThat(sweepsFor("job", true, 1L, 2L)).isEqualTo(1);
  }

  @Test
  void readsBackNoForeignClass() throws IOException {
    sweepsFor("job", false, URI.create("file:/a"), 1L);
    assertThat(sweepsFor("job", true, URI.create("file:/a"), 1L)).isEqualTo(1);
  }

  @Test
  void refusesAnotherJobAndIsReplacedByIt() throws IOException {
    sweepsFor("job", false, 1L);
    assertThatThrownBy(() -> sweepsFor("other", true, 1L))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("another input or other options");
    sweepsFor("other", false, 2L);
    assertThat(sweepsFor("other", true, 1L, 2L)).isEqualTo(1);
  }

  @Test
  void losesNothingToARunThatForgetsToResume() throws IOException {
    sweepsFor("job", false, 1L, 2L);
    assertThat(sweepsFor("job", false, 1L)).isEqualTo(1);
    assertThat(sweepsFor("job", true, 1L, 2L)).isZero();
  }

  @Test
  void savesNothingDuringItsGrace() throws IOException {
    try (Checkpoint checkpoint = open(new Mortal(-1), "job").savingAfter(Duration.ofDays(1))) {
      checkpoint.run(new Constant<>(1L));
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void warnsOnceAndGoesOnIfItCannotSave() throws IOException {
    Files.createDirectory(file());
    assertThat(sweepsFor("job", false, 1L, 2L)).isEqualTo(2);
    assertThat(warnings).singleElement().asString().contains("going on without");
  }

  @Test
  void aResultOutlivesItsCheckpoint() throws IOException {
    Hooi solver = Hooi.defaults().withRanks(2, 2, 2).withMaxIterations(2);
    Checkpoint checkpoint = open(new Mortal(-1), "job");
    Decomposition<?> result = solver.decompose(checkpoint);
    double[] whileOpen = result.sparse().toArray();
    checkpoint.close();
    Files.delete(file());
    assertThat(Arrays.mismatch(result.sparse().toArray(), whileOpen)).isEqualTo(-1);
    assertThat(Planted.error(result.model().toTensor(), result.lowRank())).isLessThan(1e-14);
    assertThat(checkpoint.run(new Constant<>(1L))).isEqualTo(1);
    assertThat(warnings).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  private int sweepsFor(String job, boolean resume, Serializable... values) throws IOException {
    var data = new Mortal(-1);
    try (Checkpoint checkpoint = open(data, job)) {
      if (resume) {
        checkpoint.resume();
      }
      for (Serializable value : values) {
        assertThat(checkpoint.run(new Constant<>(value))).isEqualTo(value);
      }
    }
    return data.sweeps;
  }

  private Checkpoint open(Sweeper data, String job) {
    return new Checkpoint(data, file(), () -> job, warnings::add).savingAfter(Duration.ZERO);
  }

  private Path file() {
    return folder.resolve("checkpoint");
  }
}
