package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.io.Metadata;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Model;
import dev.thresh.model.Progress;
import dev.thresh.model.Scores;
import dev.thresh.model.Tucker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What the report says of {@code decompose} and {@code project}. */
public final class DecompositionReport {
  private final Path file;
  private final Origin origin;
  private final List<Table> tables = new ArrayList<>();

  /** A report to be written to that file. */
  public DecompositionReport(Path file, Origin origin) {
    this.file = file;
    this.origin = origin;
  }

  /** Adds a table of evidence for the model. */
  public void add(Table table) {
    tables.add(table);
  }

  /** Writes the page. */
  public void write(Decomposition<?> result, Scores scores, Metadata metadata, Workers workers)
      throws IOException {
    var names = new Names(scores.shape(), metadata);
    List<Ranking> rankings = Ranking.of(scores, names);
    new Report(
            finding(result, scores),
            origin.warnings().sentences(),
            facts(result, scores),
            List.of("Input", "Low-rank", "Sparse"),
            false,
            Figures.of(result.data(), result.split(), names, rankings, result.model(), workers),
            course(result.diagnostics().history()),
            rankings)
        .write(file, origin);
  }

  private static String finding(Decomposition<?> result, Scores scores) {
    Diagnostics diagnostics = result.diagnostics();
    double share = scores.outlierFraction();
    String found =
        "This %s tensor has a low-rank part of %s, and %s of its entries are outliers."
            .formatted(
                scores.shape(), ranks(result.model()), share > 0 ? Report.percent(share) : "none");
    if (diagnostics.doubtful()) {
      return "This result is doubtful: see the warnings. " + found;
    }
    return diagnostics.converged() ? found : "The solver stopped before it converged. " + found;
  }

  private static String ranks(Model model) {
    String ranks =
        Arrays.stream(model.ranks()).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    return (model instanceof Tucker ? "ranks " : model instanceof Cp ? "CP rank " : "tubal rank ")
        + ranks;
  }

  private static Map<String, String> facts(Decomposition<?> result, Scores scores) {
    Diagnostics diagnostics = result.diagnostics();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Method", diagnostics.method());
    facts.put("Entries", result.data().type().toString());
    facts.put("Outliers", Report.percent(scores.outlierFraction()));
    facts.put("Noise level", Report.number(diagnostics.noiseLevel()));
    if (!Double.isNaN(diagnostics.heldOutError())) {
      facts.put("Held-out error", Report.number(diagnostics.heldOutError()));
    }
    facts.put("Iterations", Integer.toString(diagnostics.iterations()));
    facts.put(
        "Stopped at", diagnostics.stopReason().name().toLowerCase(Locale.ROOT).replace('_', ' '));
    facts.put("Solved in", Report.number(diagnostics.solveSeconds()) + " s");
    return facts;
  }

  private static List<Chart> course(List<Progress> history) {
    int count = history.size();
    if (count == 0) {
      return List.of();
    }
    List<Chart.Line> change =
        List.of(
            Chart.Line.of("change", count, i -> history.get(i).change()),
            Chart.Line.of("tolerance", count, i -> history.get(i).tolerance()));
    Chart.Line rank =
        Chart.Line.of(
            "largest rank",
            count,
            i -> history.get(i).ranks().stream().mapToInt(Integer::intValue).max().orElse(0));
    return List.of(
        Chart.falling("Convergence, by iteration", count, change, 0),
        Chart.along("Rank, by iteration", count, i -> Integer.toString(i + 1), List.of(rank)));
  }
}
