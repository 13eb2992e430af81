package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.solve.Solver;
import org.jspecify.annotations.Nullable;

@picocli.CommandLine.Command
final class ConvexOptions {
  @picocli.CommandLine.Spec picocli.CommandLine.Model.CommandSpec spec;

  @SuppressWarnings("DoNotCallSuggester")
  Solver<?, ?> solver(Method method, int @Nullable [] ranks) {
    throw new BadInputException("--method " + method + " is not available");
  }
}
