package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.cli.report.Section.Row;
import dev.thresh.io.Metadata;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Model;
import dev.thresh.model.Outlier;
import dev.thresh.model.Progress;
import dev.thresh.model.Projection;
import dev.thresh.model.SampleFit;
import dev.thresh.model.Scores;
import dev.thresh.model.Tubal;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the report says of {@code decompose} and {@code project}. */
public final class DecompositionReport {
  private static final Viewer.Terms TERMS =
      new Viewer.Terms(List.of("Input", "Low-rank", "Sparse"), "expected", "outlier", "", false);

  private static final int LISTED_SAMPLES = 5;

  private final Path file;
  private final Origin origin;
  private final List<DataTable> tables = new ArrayList<>();
  private @Nullable Projection projection;

  /** A report to be written to that file. */
  public DecompositionReport(Path file, Origin origin) {
    this.file = file;
    this.origin = origin;
  }

  /** Adds a table of evidence for the model. */
  public void add(DataTable table) {
    tables.add(table);
  }

  /** Says that the result is this projection's, and adds how its samples fit. */
  public void add(Projection samples) {
    projection = samples;
  }

  /** Writes the page. */
  public void write(Decomposition<?> result, Scores scores, Metadata metadata, Workers workers)
      throws IOException {
    var sightings = new Sightings(scores, metadata);
    Names names = sightings.names();
    List<Section> first = new ArrayList<>();
    if (projection != null) {
      first.add(samples(projection, sightings));
    }
    List<Row> largest = sightings.clumps(scores, 3, DecompositionReport::describe);
    first.add(
        Section.of(
            "Largest outliers",
            "Neighbours are listed together, with the values of the largest. Its deviation is in"
                + " units of the noise there. outliers.csv has more.",
            List.of("where", "entries", "observed", "expected", "deviation"),
            largest));
    List<Row> leading = projection == null ? largest : first.getFirst().tables().getFirst().rows();
    List<Section> last = new ArrayList<>(List.of(sightings.slices("outliers")));

    Model model = result.model();
    Shape shape = scores.shape();
    int[] modes =
        IntStream.range(0, shape.order())
            .filter(mode -> shape.length(mode) > 1)
            .limit(ModeCharts.MOST_MODES)
            .toArray();
    List<Lattice> lattices =
        Arrays.stream(modes).mapToObj(mode -> ModeCharts.lattice(shape, mode, model)).toList();
    Viewer.Gathered drawn =
        Viewer.gather(TERMS, result.data(), result.split(), sightings, lattices, workers);
    List<ModeCharts> charts =
        workers.map(
            modes.length,
            i -> ModeCharts.of(modes[i], lattices.get(i), drawn.others().get(i), names, model));

    // CP's components are what it is run for; other factors only describe the model.
    Section factors = factors(model, charts.stream().map(ModeCharts::factors).toList());
    if (model instanceof Cp && projection == null) {
      first.addFirst(factors);
    } else {
      last.add(factors);
    }
    tables.forEach(table -> first.add(Section.of(table)));
    last.add(spectra(model, charts));
    last.add(solver(result.diagnostics()));
    new Report(finding(result, scores, leading), facts(result, scores), first, drawn.viewer(), last)
        .write(file, origin, names);
  }

  private static List<String> describe(Outlier peak) {
    return List.of(
        Phrasing.beside(peak.observed(), peak.expected()),
        Phrasing.beside(peak.expected(), peak.observed()),
        Phrasing.signed(peak.deviation()));
  }

  private String finding(Decomposition<?> result, Scores scores, List<Row> leading) {
    double share = scores.outlierFraction();
    String outliers = share > 0 ? Phrasing.percent(share) : "none";
    String ranks = ranks(result.model());
    Diagnostics diagnostics = result.diagnostics();
    if (diagnostics.doubtful() || !diagnostics.converged()) {
      return "The %s of this %s tensor used %s and took %s of its entries for outliers, but %s."
          .formatted(
              projection == null ? "fit" : "projection",
              scores.shape(),
              ranks,
              outliers,
              diagnostics.doubtful() ? "the result is in doubt" : "it had not converged");
    }
    String found =
        projection == null
            ? "This %s tensor has a low-rank part of %s, and %s of its entries are outliers."
                .formatted(scores.shape(), ranks, outliers)
            : "Against the saved model of %s, %s of the entries of %s are outliers."
                .formatted(
                    ranks,
                    outliers,
                    Phrasing.count(projection.samples().size(), "sample", "samples"));
    String pointer =
        projection == null ? " The first finding is at " : " The least usual is sample ";
    return leading.isEmpty()
        ? found
        : found + pointer + leading.getFirst().cells().getFirst() + ".";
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
    facts.put("Entries", Phrasing.count(scores.shape().size()) + " " + result.data().type());
    facts.put("Outliers", Phrasing.percent(scores.outlierFraction()));
    facts.put("Noise level", Phrasing.number(diagnostics.noiseLevel()));
    if (!Double.isNaN(diagnostics.heldOutError())) {
      facts.put("Held-out error", Phrasing.number(diagnostics.heldOutError()));
    }
    return facts;
  }

  private static Section samples(Projection projection, Sightings sightings) {
    List<SampleFit> fits = projection.samples();
    int mode = projection.sampleMode();
    Names names = sightings.names();
    List<Row> rows = new ArrayList<>();
    for (int i : Ranking.top(LISTED_SAMPLES, fits.size(), index -> fits.get(index).anomaly())) {
      rows.add(
          Row.opening(
              sightings.slice(mode, i),
              names.label(mode, i),
              Phrasing.number(fits.get(i).anomaly()),
              Phrasing.percent(fits.get(i).outlierShare())));
    }
    Section table =
        Section.of(
            "Samples least like the model's",
            "A sample like the model's own has an anomaly of about 1. samples.csv has them all.",
            List.of("sample", "anomaly", "outliers"),
            rows);
    var axis = Chart.Axis.along(names, mode, Chart.MOST_POINTS, i -> fits.get(i).anomaly());
    List<Chart.Line> line = List.of(axis.line("anomaly", i -> fits.get(i).anomaly()));
    return fits.size() > 1
        ? table.with(List.of(new Chart("Anomaly, by sample", axis, "anomaly", line)))
        : table;
  }

  private static Section factors(Model model, List<Chart> charts) {
    return model instanceof Cp cp
        ? Section.of(
            "Components",
            "Each of the "
                + cp.rank()
                + " along each mode, with its weight. Select one in a legend to see it alone.",
            charts)
        : Section.of("Leading factors", "The strongest patterns along each mode.", charts);
  }

  private static Section spectra(Model model, List<ModeCharts> modes) {
    List<Chart> charts = new ArrayList<>(modes.stream().map(ModeCharts::spectrum).toList());
    if (model instanceof Tubal tubal) {
      Tensor tubes = tubal.tubes();
      int rank = tubes.shape().length(0);
      var numbers = Chart.Axis.counting("number", rank);
      Chart.Line norms = numbers.line("norm", i -> Algebra.parallel().norm(tubes.slices(i - 1, i)));
      charts.addFirst(
          Chart.falling("singular tubes", numbers, "norm", List.of(norms))
              .marking(rank, rank, "rank " + rank));
    }
    return Section.of(
        "Spectra",
        "The singular values of each mode's unfolding. They are estimated from a sample of the"
            + " entries, and those below 1e-8 of the largest are not resolved.",
        charts);
  }

  private static Section solver(Diagnostics diagnostics) {
    List<Progress> history = diagnostics.history();
    Row run =
        Row.opening(
            null,
            diagnostics.method(),
            Phrasing.count(history.size()),
            Phrasing.number(diagnostics.solveSeconds()),
            diagnostics.stopReason().name().toLowerCase(Locale.ROOT).replace('_', ' '));
    Section table =
        Section.of(
            "The solver",
            "",
            List.of("method", "iterations", "seconds", "stopped at"),
            List.of(run));
    if (history.size() < 2) {
      return table;
    }
    var axis = Chart.Axis.counting("iteration", history.size());
    List<Chart.Line> change =
        List.of(
            axis.line("change", i -> history.get(i - 1).change()),
            axis.line("tolerance", i -> history.get(i - 1).tolerance()));
    Chart.Line rank =
        axis.line(
            "largest rank",
            i ->
                history.get(i - 1).ranks().isEmpty()
                    ? 0
                    : Collections.max(history.get(i - 1).ranks()));
    return table.with(
        List.of(
            Chart.falling("Convergence", axis, "relative change", change),
            new Chart("Rank", axis, "rank", List.of(rank))));
  }
}
