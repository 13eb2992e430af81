package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.apps.repair.Repair;
import dev.thresh.apps.repair.Repaired;
import dev.thresh.cli.output.Outputs;
import dev.thresh.cli.report.RepairReport;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "repair",
    description = "Replaces corrupted and missing entries, and leaves the rest bit for bit.",
    footer = {
      "",
      "Example:",
      "  thresh repair scan.nii.gz -o fixed.nii.gz --outliers changes.nii.gz"
    })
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

  @Option(names = "--report", paramLabel = "FILE", description = "Also write an HTML report.")
  @Nullable Path report;

  @Option(names = "--lossy", description = "Allow an OUT that alters values, such as JPEG.")
  boolean lossy;

  @Mixin InputOptions input;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    requireDistinctOutputs();
    List<Path> inputs = damage == null ? List.of(source) : List.of(source, damage);
    try (Outputs outputs = common.outputs(inputs);
        Console console = common.console()) {
      Tensors.checkFormat(target, lossy);
      if (outliers != null) {
        Tensors.checkFormat(outliers, false);
      }
      Path repairedFile = outputs.file(target);
      Path changesFile = outliers == null ? null : outputs.file(outliers);
      Path page = report == null ? null : outputs.file(report);
      ReadOptions reading = ReadOptions.defaults().withWorkers(common.workers());
      TensorFile read = input.read(source, reading, console);
      Tensor data = read.tensor();
      WriteOptions exact = WriteOptions.like(read.metadata()).withWorkers(common.workers());
      boolean table = Tensors.canRevise(source, target);
      if (!table) {
        Tensors.checkWritable(target, data.shape(), read.storedType(), exact.withLossy(lossy));
      }
      boolean asMask = outliers != null && holdsOnlyMask(outliers, data, exact);
      Repaired repaired = repair(read, console);
      if (table) {
        Tensors.revise(source, input.applyTo(reading), repaired.tensor(), repairedFile);
      } else {
        // With every gap filled, integers that --missing made floats can be integers again.
        Tensor result =
            read.storedType() == data.type()
                ? repaired.tensor()
                : Tensor.copyOf(repaired.tensor(), read.storedType());
        Tensors.write(repairedFile, result, exact.withLossy(lossy));
      }
      if (changesFile != null) {
        Tensors.write(changesFile, asMask ? repaired.changed() : repaired.outliers(), exact);
      }
      if (page != null) {
        RepairReport.write(
            page, common.origin(source), repaired, read.metadata(), common.workers());
      }
      outputs.commit();
      return input.conclude(summarise(repaired, console));
    }
  }

  private void requireDistinctOutputs() {
    Set<Path> seen = new HashSet<>();
    for (Path file : new @Nullable Path[] {target, outliers, report}) {
      if (file != null && !seen.add(file.toAbsolutePath().normalize())) {
        throw new BadInputException(file + " is named for two outputs; give each its own file");
      }
    }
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

  private Repaired repair(TensorFile read, Console console) throws IOException {
    Tensor data = read.tensor();
    Repair repair =
        Repair.defaults()
            .withThreads(common.threads)
            .withListener(share -> console.progress(share, "repairing " + source));
    try {
      TensorSource marks =
          damage == null
              ? null
              : input.readMask(
                  damage, data.shape(), read.metadata(), ReadOptions.defaults(), console);
      return marks == null ? repair.repair(data) : repair.repair(data, marks);
    } catch (BadInputException refused) {
      String files = source + (damage == null ? "" : " with --damage " + damage);
      throw new BadInputException(files + ": " + refused.getMessage(), refused);
    }
  }

  private int summarise(Repaired repaired, Console console) {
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
