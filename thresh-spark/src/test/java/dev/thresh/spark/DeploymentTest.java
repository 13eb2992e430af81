package dev.thresh.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeploymentTest {
  @Test
  void executorsGetTheOpenBlasOfEveryPlatformOnce(@TempDir Path home) throws IOException {
    List<String> sent =
        List.of(
            "lib/thresh-core.jar",
            "lib/openblas-mac.jar",
            "spark/thresh-spark.jar",
            "spark/executors/openblas-linux.jar");
    Files.createDirectories(home.resolve("spark/executors"));
    Files.createDirectories(home.resolve("lib"));
    for (String jar : sent) {
      Files.createFile(home.resolve(jar));
    }
    Files.createFile(home.resolve("lib/ffmpeg.jar"));
    Files.createFile(home.resolve("spark/executors/openblas-mac.jar"));
    assertThat(SparkConnector.jars(home.resolve(sent.get(2)), home.resolve(sent.getFirst())))
        .containsExactlyInAnyOrderElementsOf(
            sent.stream().map(jar -> home.resolve(jar).toUri().toString()).toList());
  }

  @Test
  void onlyAJavaWhoseCollectorCorruptsDataIsRefused() {
    Runtime.Version faulty = Runtime.Version.parse("25.0.2+10-LTS");
    assertThatThrownBy(() -> JavaRelease.requireSafe(faulty, true)).hasMessageContaining("25.0.3");
    assertThatCode(
            () -> {
              JavaRelease.requireSafe(faulty, false);
              JavaRelease.requireSafe(Runtime.Version.parse("25.0.3+9-LTS"), true);
              JavaRelease.requireSafe(Runtime.Version.parse("26"), true);
            })
        .doesNotThrowAnyException();
  }
}
