package dev.thresh.cli;

import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Scores;
import dev.thresh.solve.Settings;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "decompose",
    description = "Splits a tensor into a low-rank and a sparse part, and finds the ranks.",
    footer = {"", "Example:", "  thresh decompose scan.nii.gz -o out"})
final class DecomposeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "IN", description = "A tensor, image, video, table or folder of images.")
  Path in;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The folder for the results.")
  Path out;

  @Option(
      names = "--mask",
      paramLabel = "FILE",
      description = "Non-zero where an entry is observed. NaN is always missing.")
  @Nullable Path mask;

  @Option(names = "--no-report", description = "Skip report.html.")
  boolean noReport;

  @Option(names = "--no-previews", description = "Skip the preview pictures.")
  boolean noPreviews;

  @Mixin MethodOptions method;
  @Mixin SolverOptions solving;
  @Mixin InputOptions input;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    try (Console console = common.console();
        var outputs = new Outputs(common.force, mask == null ? List.of(in) : List.of(in, mask))) {
      Settings settings = solving.settings(common, console, Allocator.memory());
      Solver<?, ?> solver = method.solver().with(settings);
      TensorFile file = input.read(in, common);
      TensorSource data = mask == null ? file.tensor() : file.tensor().masked(Tensors.read(mask));
      var precision = Objects.requireNonNullElse(settings.precision(), data.type().precision());
      var like = WriteOptions.like(file.metadata()).withWorkers(common.workers());
      try (var folder = new ResultFolder(outputs, out, data.shape(), precision, like)) {
        Decomposition<?> result = solver.decompose(data);
        Scores scores = folder.write(result, Map.of());
        outputs.commit();
        console.say(
            "ranks "
                + Arrays.toString(result.model().ranks())
                + ", "
                + (double) Math.round(1000 * scores.outlierFraction()) / 10
                + "% outliers; results are in "
                + out);
        return input.conclude(console.conclude(result.diagnostics()));
      }
    }
  }
}
