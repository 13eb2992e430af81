package dev.thresh.bench;

import dev.thresh.BadInputException;
import dev.thresh.io.table.CsvWriter;
import dev.thresh.solve.convex.Snn;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The experiments of the RTD poster, on planted orthogonal symmetric cubes. */
@Command(
    name = "poster",
    sortOptions = false,
    showDefaultValues = true,
    description = "Charts error and time against corruption, for rtd and matrix robust PCA.",
    footer = {"", "Example:", "  ./bench poster -o target/poster"})
final class Poster implements Callable<Integer> {
  /** An error below this counts as exact recovery. */
  private static final double EXACT = 1e-6;

  /** Solves before any is timed, for the JIT. The matrix method has many iterations in each. */
  private static final int RTD_WARM_UPS = 30;

  private static final int WARM_UP_ITERATIONS = 20;

  private static final List<String> COLUMNS =
      List.of("damage", "level", "method", "corrupted", "error", "seconds", "exact", "doubtful");

  @Option(names = "-o", paramLabel = "DIR", description = "Receives poster.png and poster.csv.")
  Path folder = Path.of("target", "poster");

  @Option(names = "--size", paramLabel = "N", description = "The cube's length.")
  int size = 100;

  @Option(names = "--rank", paramLabel = "R", description = "The planted rank.")
  int rank = 5;

  @Option(names = "--trials", paramLabel = "N", description = "Seeds a point; medians are drawn.")
  int trials = 1;

  @Option(names = "--damage", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  List<PosterDamage> damages = List.of(PosterDamage.values());

  @Option(names = "--levels", split = ",", description = "Replaces each damage's own levels.")
  @Nullable List<Integer> levels;

  @Option(names = "--methods", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  List<PosterMethod> methods = List.of(PosterMethod.values());

  @Option(names = "--matrix-tolerance", paramLabel = "X", description = "Default: snn's own.")
  @Nullable Double matrixTolerance;

  /** One method at one level: medians over the trials, and counts of exact and doubtful ones. */
  record Point(
      PosterDamage damage,
      int level,
      PosterMethod method,
      double corrupted,
      double error,
      double seconds,
      int exact,
      int doubtful) {}

  private record Problem(Tensor truth, Tensor data) {
    double corrupted() {
      double[] clean = truth.toArray();
      double[] damaged = data.toArray();
      long changed = IntStream.range(0, clean.length).filter(i -> clean[i] != damaged[i]).count();
      return (double) changed / clean.length;
    }
  }

  @Override
  public Integer call() throws IOException {
    if (trials < 1 || rank < 1 || rank > size) {
      throw new BadInputException("--trials must be at least 1, and --rank from 1 to --size");
    }
    Files.createDirectories(folder);
    warmUp();
    List<Point> points = new ArrayList<>();
    System.out.printf("%-13s%6s  %-18s%10s%9s%9s%6s%9s%n", COLUMNS.toArray());
    try (var table = new CsvWriter(folder.resolve("poster.csv"))) {
      table.row(COLUMNS);
      for (PosterDamage damage : damages) {
        for (int level : levels == null ? damage.levels() : levels) {
          for (PosterMethod method : methods) {
            points.add(measure(damage, level, method));
            report(points.getLast(), table);
          }
        }
      }
    }
    PosterCharts.write(points, folder.resolve("poster.png"));
    return 0;
  }

  private void warmUp() {
    Tensor data =
        problem(PosterDamage.SCATTERED, PosterDamage.SCATTERED.levels().getFirst(), 0).data;
    for (PosterMethod method : methods) {
      for (int run = 0; run < (method == PosterMethod.RTD ? RTD_WARM_UPS : 1); run++) {
        method.solve(data, Snn.defaults().withMaxIterations(WARM_UP_ITERATIONS));
      }
    }
  }

  private Problem problem(PosterDamage damage, int level, int seed) {
    var planted = new PlantedCp(seed);
    double[] weights = new double[rank];
    Arrays.fill(weights, 1);
    Tensor truth = planted.orthogonal(size, weights).toTensor();
    return new Problem(truth, damage.apply(planted, truth, rank, level));
  }

  private Point measure(PosterDamage damage, int level, PosterMethod method) {
    double[] corrupted = new double[trials];
    double[] errors = new double[trials];
    double[] seconds = new double[trials];
    int exact = 0;
    int doubtful = 0;
    for (int trial = 0; trial < trials; trial++) {
      Problem problem = problem(damage, level, trial);
      var estimate = method.solve(problem.data, matrixSolver());
      corrupted[trial] = problem.corrupted();
      errors[trial] = Planted.error(problem.truth, estimate.lowRank());
      seconds[trial] = estimate.seconds();
      exact += errors[trial] < EXACT ? 1 : 0;
      doubtful += estimate.doubtful() ? 1 : 0;
    }
    return new Point(
        damage, level, method, median(corrupted), median(errors), median(seconds), exact, doubtful);
  }

  private Snn matrixSolver() {
    return matrixTolerance == null ? Snn.defaults() : Snn.defaults().withTolerance(matrixTolerance);
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }

  private static void report(Point p, CsvWriter table) {
    Object[] cells = {
      p.damage, p.level, p.method.label(), p.corrupted, p.error, p.seconds, p.exact, p.doubtful
    };
    table.row(cells);
    System.out.printf(Locale.ROOT, "%-13s%6d  %-18s%10.3f%9.1e%9.3f%6d%9d%n", cells);
  }
}
