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
import dev.thresh.io.calendar.Folding;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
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

  @Option(
      names = "--denoise",
      description = "Also remove dense noise and stripes, so that every entry may change.")
  boolean denoise;

  @Option(
      names = "--uncertainty",
      paramLabel = "FILE",
      description = "Also write each new value's standard deviation; 0 where an entry was kept.")
  @Nullable Path uncertainty;

  @Option(names = "--report", paramLabel = "FILE", description = "Also write an HTML report.")
  @Nullable Path report;

  @Mixin LossyOption lossy;
  @Mixin InputOptions input;
  @Mixin FoldOption fold;
  @Mixin MemoryOptions memory;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    requireDistinctOutputs();
    List<Path> inputs = damage == null ? List.of(source) : List.of(source, damage);
    try (Outputs outputs = common.outputs(inputs);
        Console console = common.console()) {
      Tensors.checkFormat(target, lossy.allowed);
      Path repairedFile = outputs.file(target);
      Path changesFile = claim(outliers, outputs);
      Path spreadFile = claim(uncertainty, outputs);
      Path page = report == null ? null : outputs.file(report);
      Allocator room = memory.allocator(target);
      var reading = new ReadOptions("", room, common.workers());
      TensorFile read = input.read(source, reading, console);
      Tensor data = read.tensor();
      var exact = new WriteOptions(read.metadata(), false, room, common.workers());
      boolean table = Tensors.canRevise(source, target);
      if (!table) {
        Tensors.checkWritable(
            target, data.shape(), read.storedType(), exact.withLossy(lossy.allowed));
      }
      if (uncertainty != null) {
        Tensors.checkWritable(uncertainty, data.shape(), ElementType.FLOAT32, exact);
      }
      boolean asMask = outliers != null && holdsOnlyMask(outliers, data, exact);
      Repaired repaired = repair(read, room, console);
      if (table) {
        Tensors.revise(source, input.applyTo(reading), repaired.tensor(), repairedFile);
      } else {
        Tensors.write(
            repairedFile, stored(repaired.tensor(), read, room), exact.withLossy(lossy.allowed));
      }
      if (changesFile != null) {
        Tensors.write(changesFile, asMask ? repaired.changed() : repaired.outliers(), exact);
      }
      Tensor deviations = repaired.uncertainty();
      if (spreadFile != null && deviations != null) {
        Tensors.write(spreadFile, deviations, exact);
      }
      if (page != null) {
        RepairReport.write(
            page, common.origin(source), repaired, read.metadata(), common.workers());
      }
      outputs.commit();
      return input.conclude(summarise(repaired, console));
    }
  }

  private static @Nullable Path claim(@Nullable Path file, Outputs outputs) throws IOException {
    if (file == null) {
      return null;
    }
    Tensors.checkFormat(file, false);
    return outputs.file(file);
  }

  /** With every gap filled, integers that --missing made floats can be integers again. */
  private Tensor stored(Tensor result, TensorFile read, Allocator room) {
    if (read.storedType() == result.type()) {
      return result;
    }
    Tensor converted = room.zeros(result.shape(), read.storedType());
    Tensor.copy(result, converted, common.workers());
    return converted;
  }

  private void requireDistinctOutputs() {
    Set<Path> seen = new HashSet<>();
    for (Path file : new @Nullable Path[] {target, outliers, uncertainty, report}) {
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

  private Repaired repair(TensorFile read, Allocator room, Console console) throws IOException {
    Tensor data = read.tensor();
    Repair repair =
        Repair.defaults()
            .withThreads(common.threads)
            .withDenoising(denoise)
            .withUncertainty(uncertainty != null)
            .withMemory(Long.MAX_VALUE, room)
            .withListener(share -> console.progress(share, "repairing " + source));
    var order = input.table.dateOrder;
    Optional<Folding> folding =
        fold.cycles == null
            ? Folding.find(data.shape(), read.metadata(), order)
            : Optional.of(Folding.of(data.shape(), read.metadata(), order, fold.cycles));
    repair = folding.map(repair::withFolding).orElse(repair);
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
        "Replaced %d corrupted and %d missing entries of %d%s; wrote %s"
            .formatted(
                repaired.replaced(),
                repaired.filled(),
                repaired.tensor().shape().size(),
                repaired.denoised() ? ", and removed the noise" : "",
                target));
    repaired.doubts().forEach(console::doubt);
    return repaired.settled() ? Exit.OK : Exit.INCOMPLETE;
  }
}
