package dev.thresh.cli;

import dev.thresh.io.Masks;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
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
          "Which array of a .mat, .npz, HDF5, netCDF or TIFF file, or which columns of a table hold the values.")
  String variable = "";

  @Mixin MissingOption missing;
  @Mixin TableOverrides table;

  private boolean endedEarly;

  /** Reads the command's input, and warns if it is a video that ends early. */
  TensorFile read(Path file, ReadOptions options, Console console) throws IOException {
    TensorFile read = readAndTell(file, applyTo(options), console);
    missing.review(read.tensor(), options.workers(), console);
    if (read.endedEarly().isPresent()) {
      endedEarly = true;
      console.warn(read.endedEarly().get());
    }
    return read;
  }

  /** The options by which the command's input is read. */
  ReadOptions applyTo(ReadOptions options) {
    return options.withVariable(variable).withMissing(missing.values).withTable(table.options());
  }

  /** Reads a mask of the input. One that is a table is overruled as the input is. */
  TensorSource readMask(Path file, Shape data, Metadata like, ReadOptions options, Console console)
      throws IOException {
    return Masks.fit(
        file, readAndTell(file, options.withTable(table.options()), console), data, like);
  }

  private static TensorFile readAndTell(Path file, ReadOptions options, Console console)
      throws IOException {
    TensorFile read = Tensors.read(file, options);
    read.readAs().ifPresent(line -> console.say(file + ": " + line.replace('\n', ' ')));
    return read;
  }

  /** The exit status of a command that earned {@code status} with what was read. */
  int conclude(int status) {
    return endedEarly && status == Exit.OK ? Exit.INCOMPLETE : status;
  }
}
