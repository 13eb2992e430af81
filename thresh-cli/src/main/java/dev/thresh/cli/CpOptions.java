package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.cli.output.ResultFolder;
import dev.thresh.solve.Solver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.cp.Rtd;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the methods {@code rtd} and {@code cp}. */
final class CpOptions {
  @Option(names = "--nonnegative", description = "cp: keep every factor at 0 or above.")
  boolean nonnegative;

  @Option(
      names = "--compare-ranks",
      paramLabel = "FROM-TO",
      description = "cp: also write the evidence for these ranks, such as 1-6, to ranks.csv.")
  @Nullable String compared;

  /** Adds the tables that the method has. */
  void tabulate(Solver<?, ?> solver, Site site, ResultFolder folder) throws IOException {
    if (solver instanceof RobustCp cp) {
      folder.addSamples();
      if (compared != null) {
        int[] range = range(compared);
        folder.writeRanks(() -> cp.compareRanks(site.tensor(), range[0], range[1]));
      }
    }
  }

  private static int[] range(String text) {
    Matcher range = Pattern.compile("(\\d{1,4})(?:[-:](\\d{1,4}))?").matcher(text);
    if (!range.matches()) {
      throw new BadInputException("--compare-ranks: give a range such as 1-6, not " + text);
    }
    int first = Integer.parseInt(range.group(1));
    return range.group(2) == null
        ? new int[] {1, first}
        : new int[] {first, Integer.parseInt(range.group(2))};
  }

  Solver<?, ?> solver(Method method, int @Nullable [] ranks) {
    if (ranks != null && ranks.length != 1) {
      throw new BadInputException(
          "--ranks: " + method + " has one rank for all modes; give a single number");
    }
    if (method == Method.CP) {
      RobustCp solver = RobustCp.defaults().withNonnegative(nonnegative);
      return ranks == null ? solver : solver.withRank(ranks[0]);
    }
    if (nonnegative || compared != null) {
      throw new BadInputException(
          (nonnegative ? "--nonnegative" : "--compare-ranks")
              + " does not apply to rtd; use --method cp");
    }
    return ranks == null ? Rtd.defaults() : Rtd.defaults().withRank(ranks[0]);
  }
}
