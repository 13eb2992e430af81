package dev.thresh.cli;

import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.solve.Settings;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that {@code decompose} reads and writes. */
final class DecomposeFiles {
  @Parameters(
      paramLabel = "IN",
      converter = Location.Converter.class,
      description = "A tensor, image, video, table or folder of images.")
  Location in;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      converter = Location.Converter.class,
      description = "The folder for the results.")
  Location out;

  @Option(
      names = "--mask",
      paramLabel = "FILE",
      converter = Location.Converter.class,
      description = "Non-zero where an entry is observed; may lack modes. NaN is always missing.")
  @Nullable Location mask;

  @Mixin InputOptions input;
  @Mixin FoldOption fold;

  List<Location> inputs() {
    return mask == null ? List.of(in) : List.of(in, mask);
  }

  List<Path> localInputs() {
    List<Path> paths = new ArrayList<>();
    for (Location each : inputs()) {
      if (each.local() != null) {
        paths.add(each.path());
      }
    }
    return paths;
  }

  /** The place on this machine whose disk takes scratch files and checkpoints. */
  Path workplace() {
    return out.local() == null ? Path.of("") : out.path();
  }

  TensorFile readInput(Settings settings, Console console) throws IOException {
    return fold.apply(input.read(in.path(), reading(settings), console), input, console);
  }

  TensorSource readMask(
      Location mask, Shape data, Metadata like, Settings settings, Console console)
      throws IOException {
    return input.readMask(mask.path(), data, like, reading(settings), console);
  }

  private static ReadOptions reading(Settings settings) {
    return new ReadOptions("", settings.allocator(), settings.workers());
  }
}
