package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.cli.output.Outputs;
import dev.thresh.cli.output.ResultFolder;
import dev.thresh.io.WriteOptions;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Scores;
import dev.thresh.solve.Settings;
import dev.thresh.solve.Solver;
import dev.thresh.solve.SweepSolver;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.sweep.Sweeper;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "decompose",
    description = "Splits a tensor into a low-rank and a sparse part, and finds the ranks.",
    footer = {"", "Example:", "  thresh decompose scan.nii.gz -o out"})
final class DecomposeCommand implements Callable<Integer> {
  @Mixin DecomposeFiles files;
  @Mixin MethodOptions method;
  @Mixin SolverOptions solving;
  @Mixin ReportOptions pictures;
  @Mixin MemoryOptions memory;

  @Option(names = "--resume", description = "Go on from where a run that was killed had got to.")
  boolean resume;

  /** Under spark-submit, which sets this property, the option is not needed. */
  @Option(
      names = "--spark",
      paramLabel = "MASTER",
      description = "Run on Spark, such as local[2] or spark://host:7077. Files may then be URIs.")
  @Nullable String master = System.getProperty("spark.master");

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    try (Console console = common.console();
        Outputs outputs = common.outputs(files.localInputs())) {
      Settings settings = solving.settings(common, console, memory.allocator(files.workplace()));
      Solver<?, ?> solver = method.solver().with(settings);
      if (master != null && !(solver instanceof SweepSolver)) {
        throw new BadInputException(
            "--spark does not apply to --method %s, which needs one machine; use tucker, cp or hooi"
                .formatted(method.method));
      }
      if (master != null && method.cp.compared != null) {
        throw new BadInputException("--compare-ranks needs one machine; leave out --spark");
      }
      try (Site site =
          master == null
              ? LocalSite.open(files, outputs, settings, console)
              : ClusterSite.open(master, files, outputs, settings, console)) {
        var resumption = new Resumption(files, site, common.command, console);
        Decomposition<?> result;
        Scores scores;
        try (ResultFolder folder = openFolder(site, outputs, settings)) {
          pictures.illustrate(folder, common.origin(files.in.name()));
          method.cp.tabulate(solver, site, folder);
          result =
              Suitability.judged(resumption.solve(forInput(solver, site), resume), site.metadata());
          scores = folder.write(result, console.warnings(), site.summary());
        }
        outputs.commit();
        site.deliver();
        resumption.forget();
        console.say(outcome(result, scores));
        return files.input.conclude(console.conclude(result.diagnostics()));
      }
    }
  }

  private static Solver<?, ?> forInput(Solver<?, ?> solver, Site site) {
    return solver instanceof RobustTucker tucker
            && Suitability.hasPatches(site.data().shape(), site.metadata())
        ? tucker.withPatches(true)
        : solver;
  }

  private static ResultFolder openFolder(Site site, Outputs outputs, Settings settings)
      throws IOException {
    Sweeper data = site.data();
    var precision = Objects.requireNonNullElse(settings.precision(), data.type().precision());
    var like = new WriteOptions(site.metadata(), false, settings.allocator(), settings.workers());
    return new ResultFolder(outputs, site.folder(), data.shape(), precision, like, site::create);
  }

  private String outcome(Decomposition<?> result, Scores scores) {
    return "ranks "
        + Arrays.toString(result.model().ranks())
        + ", "
        + (double) Math.round(1000 * scores.outlierFraction()) / 10
        + "% outliers; results are in "
        + files.out;
  }
}
