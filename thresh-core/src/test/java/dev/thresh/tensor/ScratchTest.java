package dev.thresh.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.solve.convex.Snn;
import dev.thresh.synthetic.Planted;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
  @TempDir Path folder;

  @Test
  void usesMemoryWhileThereIsRoom() {
    Tensor small = Scratch.in(folder).zeros(Shape.of(10, 10), ElementType.FLOAT32);
    assertThat(small.memory().isMapped()).isFalse();
  }

  @Test
  void spillsZerosIntoAFileThatHasNoName() {
    Tensor large = Scratch.in(folder).withMemory(0).zeros(Shape.of(700, 401), ElementType.FLOAT32);
    large.set(5, 699, 400);

    assertThat(large.memory().isMapped()).isTrue();
    assertThat(large.get(699, 400)).isEqualTo(5);
    assertThat(large.get(699, 399)).isZero();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aConvexSolverGivesTheSameBitsFromFiles() {
    var planted = new Planted(1);
    Tensor data = planted.spikes(planted.tucker(Shape.of(12, 13, 14), 2, 2, 2), 0.05);
    Snn solver = Snn.defaults().withEta(0.08).withMaxIterations(5);
    Snn spilling = solver.withAllocator(Scratch.in(folder).withMemory(0));

    assertThat(spilling.decompose(data).lowRank().toArray())
        .isEqualTo(solver.decompose(data).lowRank().toArray());
  }

  @Test
  void refusesMoreThanTheDiskHoldsBeforeWriting() {
    Scratch scratch = Scratch.in(folder);
    assertThatThrownBy(() -> scratch.require(1e18, "the job"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("the job", folder.toString(), "--scratch");
    assertThatThrownBy(() -> scratch.zeros(Shape.of(1 << 25, 1 << 25), ElementType.FLOAT64))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("no room for 9.0 PB");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void closingItsArenaFreesAFile() {
    Tensor spilled;
    try (Arena arena = Arena.ofShared()) {
      spilled =
          Scratch.in(folder).withArena(arena).withMemory(0).zeros(Shape.of(9), ElementType.INT8);
      assertThat(spilled.get(8)).isZero();
    }
    assertThatThrownBy(() -> spilled.get(8)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aConfinedArenaIsRefused() {
    try (Arena arena = Arena.ofConfined()) {
      assertThatThrownBy(() -> Scratch.in(folder).withArena(arena))
          .hasMessageContaining("ofShared");
    }
  }
}
