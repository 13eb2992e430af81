package dev.thresh.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import org.junit.jupiter.api.Test;

class MemoryTest {
  @Test
  void whatTheGarbageMightMakeRoomForIsNotRefused() {
    double heap = (double) Runtime.getRuntime().maxMemory();
    assertThat(Memory.collect()).isFalse();
    assertThat(Memory.fits(heap - 1)).isTrue();
    assertThatThrownBy(() -> Memory.require(heap, "the job"))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("the job needs");
  }

  @Test
  void aRefusalNeverSaysThatMoreIsAvailableThanIsNeeded() {
    assertThat(Memory.refusal(1000, "it"))
        .hasMessageStartingWith("it needs 1.0 kB of memory in one piece;");
    assertThat(Memory.refusal(1e15, "it")).hasMessageContaining("1.0 PB of memory and only");
  }
}
