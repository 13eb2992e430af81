package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RehearsalTest {
  /** The launchers hide a rehearsal's failures, which would show only as a slower start. */
  @Test
  void everyCommandSucceeds(@TempDir Path folder) throws IOException {
    assertThat(Rehearsal.run(folder)).isEmpty();
  }
}
