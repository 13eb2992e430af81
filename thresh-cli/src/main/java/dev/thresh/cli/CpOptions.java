package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.solve.Solver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.cp.Rtd;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the methods {@code rtd} and {@code cp}. */
final class CpOptions {
  @Option(names = "--nonnegative", description = "cp: keep every factor at 0 or above.")
  boolean nonnegative;

  Solver<?, ?> solver(Method method, int @Nullable [] ranks) {
    if (ranks != null && ranks.length != 1) {
      throw new BadInputException(
          "--ranks: " + method + " has one rank for all modes; give a single number");
    }
    if (method == Method.CP) {
      RobustCp solver = RobustCp.defaults().withNonnegative(nonnegative);
      return ranks == null ? solver : solver.withRank(ranks[0]);
    }
    if (nonnegative) {
      throw new BadInputException("--nonnegative does not apply to rtd; use --method cp");
    }
    return ranks == null ? Rtd.defaults() : Rtd.defaults().withRank(ranks[0]);
  }
}
