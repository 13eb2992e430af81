package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.cli.output.Outputs;
import dev.thresh.cli.output.ResultFolder;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.model.LabelledSamples;
import dev.thresh.io.table.CsvWriter;
import dev.thresh.model.Projection;
import dev.thresh.model.Projector;
import dev.thresh.model.SampleFit;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "project",
    description = "Splits new samples with a saved Tucker or CP model, without refitting it.",
    footer = {"", "Example:", "  thresh project out/model.npz new.npy --sample-mode 0 -o new"})
final class ProjectCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "MODEL", description = "A model.npz, or its folder.")
  Path model;

  @Parameters(index = "1", paramLabel = "IN", description = "One sample or many.")
  Path in;

  @Mixin FolderOption output;

  @Option(
      names = "--sample-mode",
      paramLabel = "K",
      description = "The mode along which the samples lie. Default: the one that differs.")
  @Nullable Integer sampleMode;

  @Option(
      names = "--mask",
      paramLabel = "FILE",
      description = "Non-zero where an entry is observed. NaN is always missing.")
  @Nullable Path mask;

  @Option(
      names = "--noise-level",
      paramLabel = "X",
      description = "The standard deviation of the noise. Default: the model's own.")
  @Nullable Double noiseLevel;

  @Option(names = "--max-iterations", paramLabel = "N", description = "When to stop regardless.")
  @Nullable Integer maxIterations;

  @Mixin InputOptions input;
  @Mixin FoldOption fold;
  @Mixin ReportOptions pictures;
  @Mixin MemoryOptions memory;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    Path out = output.path;
    List<Path> inputs = new ArrayList<>(List.of(ModelFile.locate(model), in));
    if (mask != null) {
      inputs.add(mask);
    }
    try (Console console = common.console();
        Outputs outputs = common.outputs(inputs)) {
      Path table = outputs.file(out.resolve("samples.csv"));
      Path coefficients = outputs.file(out.resolve("coefficients.npy"));
      Allocator room = memory.allocator(out);
      ModelFile saved = ModelFile.read(model);
      LabelledSamples given = read(room, console);
      int mode = sampleMode != null ? sampleMode : likelyMode(saved, given);
      Projector projector = projector(saved, mode);
      LabelledSamples samples = given.arrangedLike(saved, mode);
      TensorSource data = samples.data();
      Shape shape = projector.shapeOf(data.shape());
      var like = new WriteOptions(samples.metadata(), false, room, common.workers());
      Projection result;
      try (var folder = new ResultFolder(outputs, out, shape, data.type().precision(), like)) {
        pictures.illustrate(folder, common.origin(in));
        result = projector.project(data, share -> console.progress(share, "projecting"));
        folder.report().ifPresent(report -> report.add(result));
        folder.write(result.decomposition(), console.warnings(), Map.of());
      }
      Tensors.write(coefficients, Tensor.copyOf(result.coefficients()));
      writeSamples(table, result, samples.metadata());
      outputs.commit();

      console.say("projected " + shape + " along mode " + mode + "; results are in " + out);
      return input.conclude(console.conclude(result.diagnostics()));
    }
  }

  private LabelledSamples read(Allocator room, Console console) throws IOException {
    ReadOptions options = new ReadOptions("", room, common.workers());
    TensorFile file = fold.apply(input.read(in, options, console), input, console);
    Tensor data = file.tensor();
    return new LabelledSamples(
        mask == null
            ? data
            : data.masked(input.readMask(mask, data.shape(), file.metadata(), options, console)),
        file.metadata());
  }

  private int likelyMode(ModelFile saved, LabelledSamples samples) {
    Shape shape = samples.data().shape();
    List<Integer> modes = samples.modesWithNewLabels(saved);
    modes = modes.size() == 1 ? modes : Projector.sampleModes(saved.model(), shape);
    if (modes.size() != 1) {
      throw new BadInputException(
          "%s is %s and the model is %s; %s"
              .formatted(
                  in,
                  shape,
                  saved.model().shape(),
                  modes.isEmpty()
                      ? "only the sample mode may differ"
                      : "say with --sample-mode which of the modes " + modes + " holds samples"));
    }
    return modes.getFirst();
  }

  private Projector projector(ModelFile saved, int mode) {
    Projector projector = Projector.of(saved.model(), mode).withThreads(common.threads);
    projector = noiseLevel == null ? projector : projector.withNoiseLevel(noiseLevel);
    return maxIterations == null ? projector : projector.withMaxIterations(maxIterations);
  }

  private static void writeSamples(Path file, Projection result, Metadata metadata)
      throws IOException {
    try (var csv = new CsvWriter(file)) {
      csv.row("sample", "anomaly", "outlier_share", "noise_level", "observed", "determined");
      int index = 0;
      for (SampleFit fit : result.samples()) {
        csv.row(
            metadata.label(result.sampleMode(), index++),
            (float) fit.anomaly(),
            (float) fit.outlierShare(),
            (float) fit.noiseLevel(),
            fit.observed(),
            fit.determined());
      }
    }
  }
}
