package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.apps.repair.Repair;
import dev.thresh.apps.repair.Repaired;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "repair",
    description = "Replace corrupted and missing entries, and leave the rest bit for bit.",
    footer = "%nExample: thresh repair scan.nii.gz -o fixed.nii.gz --outliers changes.nii.gz")
final class RepairCommand implements Callable<Integer> {
  @Parameters(paramLabel = "IN", description = "A volume, picture, cube, video or table.")
  Path source;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The repaired file; its extension chooses the format.")
  Path target;

  @Option(
      names = "--outliers",
      paramLabel = "FILE",
      description =
          "Also write what was changed: IN less OUT, or 255 at each change if FILE is a picture.")
  @Nullable Path outliers;

  @Option(
      names = "--damage",
      paramLabel = "FILE",
      description = "Not zero where entries are known to be bad; may omit colours or frames.")
  @Nullable Path damage;

  @Option(names = "--lossy", description = "Allow an OUT that alters values, such as JPEG.")
  boolean lossy;

  @Mixin InputOptions input;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    if (outliers != null && absolute(outliers).equals(absolute(target))) {
      throw new BadInputException("--outliers and -o are both " + target + "; choose two files");
    }
    List<Path> inputs = damage == null ? List.of(source) : List.of(source, damage);
    try (var outputs = new Outputs(common.force, inputs);
        Console console = common.console()) {
      Path repairedFile = outputs.file(target);
      Path changesFile = outliers == null ? null : outputs.file(outliers);
      TensorFile read = input.read(source, common);
      Tensor data = read.tensor();
      WriteOptions exact = WriteOptions.like(read.metadata()).withWorkers(common.workers());
      Tensors.checkWritable(target, data.shape(), data.type(), exact.withLossy(lossy));
      boolean asMask = outliers != null && holdsOnlyMask(outliers, data, exact);
      Repaired repaired = repair(data, console);
      Tensors.write(repairedFile, repaired.tensor(), exact.withLossy(lossy));
      if (changesFile != null) {
        Tensors.write(changesFile, asMask ? repaired.changed() : repaired.outliers(), exact);
      }
      outputs.commit();
      return input.conclude(report(repaired, console));
    }
  }

  private static Path absolute(Path file) {
    return file.toAbsolutePath().normalize();
  }

  /** Whether a file cannot hold signed differences; refuses one that cannot hold a mask either. */
  private static boolean holdsOnlyMask(Path file, Tensor data, WriteOptions options) {
    try {
      Tensors.checkWritable(file, data.shape(), ElementType.of(data.type().precision()), options);
      return false;
    } catch (BadInputException noFloats) {
      Tensors.checkWritable(file, data.shape(), ElementType.UINT8, options);
      return true;
    }
  }

  private Repaired repair(Tensor data, Console console) throws IOException {
    Repair repair =
        Repair.defaults()
            .withThreads(common.threads)
            .withListener(share -> console.progress(share, "repairing " + source));
    Tensor marks = damage == null ? null : Tensors.read(damage);
    try {
      return marks == null ? repair.repair(data) : repair.repair(data, marks);
    } catch (BadInputException refused) {
      String files = source + (damage == null ? "" : " with --damage " + damage);
      throw new BadInputException(files + ": " + refused.getMessage(), refused);
    }
  }

  private int report(Repaired repaired, Console console) {
    console.say(
        "Replaced %d corrupted and %d missing entries of %d; wrote %s"
            .formatted(
                repaired.replaced(), repaired.filled(), repaired.tensor().shape().size(), target));
    if (repaired.settled()) {
      return Exit.OK;
    }
    console.warn(
        "the new values had not settled after " + repaired.rounds() + " rounds; check them");
    return Exit.INCOMPLETE;
  }
}
