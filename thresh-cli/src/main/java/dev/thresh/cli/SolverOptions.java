package dev.thresh.cli;

import dev.thresh.linalg.Precision;
import dev.thresh.solve.Settings;
import dev.thresh.tensor.Allocator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every solver takes. */
final class SolverOptions {
  @Option(
      names = "--tolerance",
      paramLabel = "X",
      description = "The relative change at which to stop.")
  @Nullable Double tolerance;

  @Option(names = "--max-iterations", paramLabel = "N", description = "When to stop regardless.")
  @Nullable Integer maxIterations;

  @Option(
      names = "--precision",
      paramLabel = "single|double",
      description = "Default: single if that holds the input's type exactly.")
  @Nullable Precision precision;

  Settings settings(CommonOptions common, Console console, Allocator allocator) {
    return new Settings(
        tolerance,
        maxIterations,
        precision,
        common.workers(),
        common.seed,
        console::solving,
        allocator);
  }
}
