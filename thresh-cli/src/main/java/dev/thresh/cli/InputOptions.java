package dev.thresh.cli;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that reads a tensor. */
final class InputOptions {
  @Option(
      names = "--variable",
      paramLabel = "NAME",
      description =
          "Which array of a .mat, .npz, HDF5, netCDF or TIFF file, or which column of a table holds the values.")
  String variable = "";

  @Mixin MissingOption missing;

  private boolean endedEarly;

  /** Reads the command's input, and warns if it is a video that ends early. */
  TensorFile read(Path file, ReadOptions options, Console console) throws IOException {
    TensorFile read =
        Tensors.read(file, options.withVariable(variable).withMissing(missing.values));
    missing.review(read.tensor(), options.workers(), console);
    if (read.endedEarly().isPresent()) {
      endedEarly = true;
      console.warn(read.endedEarly().get());
    }
    return read;
  }

  /** The exit status of a command that earned {@code status} with what was read. */
  int conclude(int status) {
    return endedEarly && status == Exit.OK ? Exit.INCOMPLETE : status;
  }
}
