package dev.thresh.cli;

import dev.thresh.cli.output.Outputs;
import dev.thresh.io.Metadata;
import dev.thresh.io.TensorFile;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A decomposition on this machine, of a file that is mapped or was unpacked by the allocator. */
record LocalSite(
    TensorSource tensor, Metadata metadata, Path folder, Outputs outputs, Settings settings)
    implements Site {

  static LocalSite open(DecomposeFiles files, Outputs outputs, Settings settings, Console console)
      throws IOException {
    Path folder = files.out.path();
    // Scratch files go there, so it is checked before the input is unpacked.
    outputs.folder(folder);
    TensorFile file = files.readInput(settings, console);
    TensorSource tensor =
        files.mask == null
            ? file.tensor()
            : file.tensor()
                .masked(
                    files.readMask(
                        files.mask, file.tensor().shape(), file.metadata(), settings, console));
    return new LocalSite(tensor, file.metadata(), folder, outputs, settings);
  }

  @Override
  public Sweeper data() {
    return Sweeper.of(tensor, settings.workers());
  }

  @Override
  public String stamp(Location file) throws IOException {
    return stamp(file.path());
  }

  /** The name, size and time of a file, or of each file in a folder. */
  static String stamp(Path file) throws IOException {
    var stamp = new StringJoiner(" ");
    try (Stream<Path> all = Files.walk(file.toRealPath(), 1, FileVisitOption.FOLLOW_LINKS)) {
      for (Path each : all.filter(LocalSite::isContent).sorted().toList()) {
        stamp.add(each + " " + Files.size(each) + " " + Files.getLastModifiedTime(each));
      }
    }
    return stamp.toString();
  }

  private static boolean isContent(Path file) {
    return Files.isRegularFile(file) && !String.valueOf(file.getFileName()).startsWith(".thresh-");
  }

  @Override
  public TensorWriter create(Path staged, Shape shape, ElementType type) throws IOException {
    if (staged.toString().endsWith(".npy")) {
      outputs.requireRoom(folder, shape.size() * type.bytes());
    }
    var options = new WriteOptions(metadata, false, settings.allocator(), settings.workers());
    return Tensors.create(staged, shape, type, options);
  }

  @Override
  public Map<String, Object> summary() {
    return Map.of();
  }

  @Override
  public void deliver() {}

  @Override
  public void close() {}
}
