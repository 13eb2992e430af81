package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The other tests use the class path; this one starts a JVM with the libraries as modules. */
class ModulePathTest {
  /** It reaches every third-party library, and OpenBLAS, which is not yet in its cache. */
  private static final String PROGRAM =
      """
      import module dev.thresh.apps;
      import module java.base;
      import dev.thresh.tensor.ElementType;

      void main() throws IOException {
        var planted = new Planted(1);
        Tensor data = planted.spikes(planted.tucker(Shape.of(16, 18, 20), 2, 3, 2), 0.05);
        var result = RobustTucker.defaults().decompose(data);
        ModelFile.write(Path.of("model.npz"), result);
        IO.println(Arrays.toString(ModelFile.read(Path.of("model.npz")).model().ranks()));
        for (String name : List.of("a.csv", "a.xlsx", "a.tif", "a.jpg", "a.nc", "a.avi")) {
          Shape shape = name.equals("a.avi") ? Shape.of(2, 16, 16) : Shape.of(16, 16);
          var lossy = WriteOptions.defaults().withLossy(true);
          Tensors.write(Path.of(name), Tensor.zeros(shape, ElementType.UINT8), lossy);
          IO.println(Tensors.read(Path.of(name)).shape().equals(shape));
        }
        for (String name : System.getProperty("samples").split(File.pathSeparator)) {
          IO.println(Tensors.read(Path.of(name)).shape().size() > 0);
        }
        IO.println(Tensor.class.getModule().isExported("dev.thresh.noise"));
      }
      """;

  @Test
  void aProgramRunsOnTheExportedPackages(@TempDir Path folder)
      throws IOException, InterruptedException {
    List<String> path =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.contains("thresh-cli") && !entry.contains("archunit"))
            .toList();
    List<String> natives =
        ModuleFinder.of(path.stream().map(Path::of).toArray(Path[]::new)).findAll().stream()
            .map(module -> module.descriptor().name())
            .filter(name ->
                name.startsWith("org.bytedeco.ffmpeg.") || name.startsWith("org.bytedeco.javacpp."))
            .toList();
    Path samples =
        Page.ROOT.toAbsolutePath().resolve("thresh-io/src/test/resources/dev/thresh/io/samples");
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dsamples="
                + samples.resolve("lzw.tif")
                + File.pathSeparator
                + samples.resolve("sparse.tif"),
            "--module-path=" + String.join(File.pathSeparator, path),
            "--add-modules=dev.thresh.apps," + String.join(",", natives),
            "--enable-native-access=dev.thresh.core,org.bytedeco.javacpp,org.bytedeco.ffmpeg",
            "--illegal-native-access=deny",
            "--sun-misc-unsafe-memory-access=allow",
            Files.writeString(folder.resolve("Program.java"), PROGRAM).toString());
    command.environment().put("XDG_CACHE_HOME", folder.toString());
    Process process = command.directory(folder.toFile()).redirectErrorStream(true).start();
    String printed = process.inputReader().readAllAsString();
    assertThat(process.waitFor()).as(printed).isZero();
    assertThat(printed)
        .isEqualToNormalizingNewlines("[2, 3, 2]\n" + "true\n".repeat(8) + "false\n");
  }
}
