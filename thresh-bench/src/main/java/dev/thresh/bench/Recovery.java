package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.bench.Problem.Outcome;
import dev.thresh.solve.Solver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.tucker.RobustTucker;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "recovery",
    description = "Runs tucker and cp on seeded problems with known answers.")
final class Recovery implements Callable<Integer> {
  @Option(names = "--problems", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int problems = 1000;

  @Option(names = "--first-seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  long firstSeed = 0;

  @Option(names = "--cp", description = "Run cp, in place of tucker.")
  boolean cp;

  @Override
  public Integer call() {
    List<Outcome> outcomes = solve(firstSeed, problems, cp);
    for (Outcome outcome : outcomes) {
      if (outcome.right() == outcome.doubted()) {
        System.out.println((outcome.right() ? "doubted, " : "WRONG, ") + outcome.description());
      }
    }
    System.out.println("kind\tproblems\tright\tof those doubted\tfailed and doubted\twrong");
    outcomes.stream()
        .collect(Collectors.groupingBy(Outcome::family, TreeMap::new, Collectors.toList()))
        .forEach(Recovery::tally);
    tally("all", outcomes);
    return 0;
  }

  /**
   * A quarter of the seeds are planted problems, and the rest go round the kinds of measurement.
   */
  static List<Outcome> solve(long firstSeed, int count, boolean cp) {
    Solver<?, ?> solver =
        cp ? RobustCp.defaults().withThreads(1) : RobustTucker.defaults().withThreads(1);
    return Workers.all()
        .map(
            count,
            i -> {
              long seed = firstSeed + i;
              return (seed % 4 == 0 ? RecoveryProblem.draw(seed, cp) : new MeasuredProblem(seed))
                  .solve(solver);
            });
  }

  private static void tally(String name, List<Outcome> outcomes) {
    int[] counts = new int[4];
    for (Outcome outcome : outcomes) {
      counts[(outcome.right() ? 0 : 2) + (outcome.doubted() ? 1 : 0)]++;
    }
    System.out.printf(
        Locale.ROOT,
        "%s\t%d\t%d\t%d\t%d\t%d%n",
        name,
        outcomes.size(),
        counts[0] + counts[1],
        counts[1],
        counts[3],
        counts[2]);
  }
}
