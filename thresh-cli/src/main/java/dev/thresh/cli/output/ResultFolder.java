package dev.thresh.cli.output;

import dev.thresh.cli.report.DataTable;
import dev.thresh.cli.report.DecompositionReport;
import dev.thresh.cli.report.Json;
import dev.thresh.cli.report.Origin;
import dev.thresh.cli.report.Warnings;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.table.CsvWriter;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Outlier;
import dev.thresh.model.Scores;
import dev.thresh.solve.cp.RankEvidence;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files of a decomposition. It is opened before the solve, so that a name that is taken or a
 * lack of room is known before the work is done.
 */
public final class ResultFolder implements Closeable {
  /** Starts the file of the low-rank or the sparse part. */
  public interface Parts {
    TensorWriter create(Path stagedFile, Shape shape, ElementType type) throws IOException;
  }

  /** The files that only some runs write, besides the two parts. */
  private static final Set<String> OPTIONAL =
      Set.of(
          "report.html",
          "samples.csv",
          "ranks.csv",
          "coefficients.npy",
          "preview-lowrank.png",
          "preview-lowrank.mp4",
          "preview-sparse.png",
          "preview-sparse.mp4");

  private final Outputs outputs;
  private final Path folder;
  private final WriteOptions options;
  private final Metadata metadata;
  private final boolean inInputFormat;
  private final Path model;
  private final Path summary;
  private final Path scores;
  private final Path outliers;
  private final TensorWriter lowRank;
  private final TensorWriter sparse;
  private @Nullable DecompositionReport report;
  private @Nullable Previews previews;
  private @Nullable Path samples;

  /** {@code options} holds the input's metadata, which the parts keep where they can. */
  public ResultFolder(
      Outputs outputs, Path folder, Shape shape, Precision precision, WriteOptions options)
      throws IOException {
    this(
        outputs,
        folder,
        shape,
        precision,
        options,
        (file, size, type) -> Tensors.create(file, size, type, options));
  }

  /** The same, with the two parts written by other means. */
  public ResultFolder(
      Outputs outputs,
      Path folder,
      Shape shape,
      Precision precision,
      WriteOptions options,
      Parts parts)
      throws IOException {
    this.outputs = outputs;
    this.folder = folder;
    this.options = options;
    metadata = options.metadata();
    ElementType type = ElementType.of(precision);
    inInputFormat = Tensors.holds(metadata, shape, type);
    String extension = inInputFormat ? metadata.extension() : ".npy";
    outputs.supersede(folder, ResultFolder::isResult);
    model = outputs.file(folder.resolve("model.npz"));
    summary = outputs.file(folder.resolve("summary.json"));
    scores = outputs.file(folder.resolve("scores.csv"));
    outliers = outputs.file(folder.resolve("outliers.csv"));
    Path lowRankFile = outputs.file(folder.resolve("lowrank" + extension));
    Path sparseFile = outputs.file(folder.resolve("sparse" + extension));
    lowRank = parts.create(lowRankFile, shape, type);
    sparse = parts.create(sparseFile, shape, type);
  }

  /** Adds the report. */
  public void addReport(Origin origin) throws IOException {
    report = new DecompositionReport(outputs.file(folder.resolve("report.html")), origin);
  }

  /** The report, if there is to be one, for more to be added before {@link #write}. */
  public Optional<DecompositionReport> report() {
    return Optional.ofNullable(report);
  }

  /** Adds each sample's leverage and residual, for a CP model. */
  public void addSamples() throws IOException {
    samples = outputs.file(folder.resolve("samples.csv"));
  }

  /** Writes a comparison of ranks, which is made only once its file's name proves free. */
  public void writeRanks(Supplier<List<RankEvidence>> comparison) throws IOException {
    Path file = outputs.file(folder.resolve("ranks.csv"));
    write(ComponentTables.ranks(comparison.get()), file);
  }

  private void write(DataTable table, Path file) throws IOException {
    try (var csv = new CsvWriter(file)) {
      csv.row(table.columns());
      for (List<?> row : table.rows()) {
        csv.row(row);
      }
    }
    report().ifPresent(page -> page.add(table));
  }

  static String modeName(Metadata metadata, int mode) {
    String name = metadata.axis(mode).map(axis -> axis.name()).orElse("");
    return name.isEmpty() ? "mode_" + mode : name;
  }

  /** Adds the previews, if the parts are pictures that no viewer opens. */
  public void addPreviews() throws IOException {
    if (!inInputFormat && Previews.suit(options)) {
      previews = Previews.in(folder, outputs, options);
    }
  }

  /** Writes every file. The result's warnings join the run's, and {@code more} the summary. */
  public Scores write(Decomposition<?> result, Warnings warnings, Map<String, Object> more)
      throws IOException {
    warnings.add(result.diagnostics());
    Scores found = result.writeTo(lowRank, sparse);
    lowRank.finish();
    sparse.finish();
    ModelFile.of(result, metadata).write(model);
    FactorTables.write(result.model(), metadata, outputs, folder);
    if (samples != null && result.model() instanceof Cp cp) {
      write(ComponentTables.samples(cp, found, metadata), samples);
    }
    writeScores(found);
    writeOutliers(found);
    Map<String, Object> fields = summary(result, found, warnings);
    fields.putAll(more);
    Json.write(summary, fields);
    if (previews != null) {
      previews.write(result);
    }
    if (report != null) {
      report.write(result, found, metadata, options.workers());
    }
    return found;
  }

  private static boolean isResult(String name) {
    if (name.startsWith("lowrank.") || name.startsWith("sparse.")) {
      Metadata format = Metadata.NONE.withExtension(name.substring(name.indexOf('.')));
      return Tensors.holds(format, Shape.of(1), ElementType.FLOAT32);
    }
    return name.equals("model.npz") || OPTIONAL.contains(name) || FactorTables.isOne(name);
  }

  private static Map<String, Object> summary(
      Decomposition<?> result, Scores found, Warnings warnings) {
    Diagnostics diagnostics = result.diagnostics();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("method", diagnostics.method());
    fields.put("shape", found.shape().lengths());
    fields.put("ranks", result.model().ranks());
    fields.put("iterations", diagnostics.iterations());
    fields.put("converged", diagnostics.converged());
    fields.put("stop_reason", diagnostics.stopReason().name().toLowerCase(Locale.ROOT));
    fields.put("doubtful", diagnostics.doubtful());
    fields.put("warnings", warnings.sentences());
    fields.put("doubts", diagnostics.doubts().stream().map(ResultFolder::fieldsOf).toList());
    if (!Double.isNaN(diagnostics.heldOutError())) {
      fields.put("held_out_error", diagnostics.heldOutError());
    }
    fields.put("outlier_fraction", found.outlierFraction());
    fields.put("noise_level", diagnostics.noiseLevel());
    fields.put("parameters", diagnostics.parameters());
    fields.put("solve_seconds", diagnostics.solveSeconds());
    return fields;
  }

  private static Map<String, Object> fieldsOf(Doubt doubt) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("kind", doubt.kind().name().toLowerCase(Locale.ROOT));
    fields.put("finding", doubt.finding());
    fields.put("next_step", doubt.nextStep());
    return fields;
  }

  private void writeOutliers(Scores found) throws IOException {
    int order = found.shape().order();
    try (var csv = new CsvWriter(outliers)) {
      List<Object> cells = new ArrayList<>();
      for (int mode = 0; mode < order; mode++) {
        cells.add(modeName(metadata, mode));
      }
      cells.addAll(List.of("observed", "expected", "deviation"));
      csv.row(cells);
      for (Outlier outlier : found.largestOutliers()) {
        cells.clear();
        for (int mode = 0; mode < order; mode++) {
          cells.add(metadata.label(mode, outlier.index().get(mode)));
        }
        cells.addAll(List.of(outlier.observed(), outlier.expected(), (float) outlier.deviation()));
        csv.row(cells);
      }
    }
  }

  private void writeScores(Scores found) throws IOException {
    try (var csv = new CsvWriter(scores)) {
      csv.row("mode", "index", "label", "score", "outlier_share");
      for (int mode = 0; mode < found.shape().order(); mode++) {
        for (int index = 0; index < found.shape().length(mode); index++) {
          String label = metadata.axis(mode).isPresent() ? metadata.label(mode, index) : "";
          csv.row(
              mode,
              index,
              label,
              (float) found.score(mode, index),
              (float) found.outlierShare(mode, index));
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (lowRank;
        sparse) {
      // Both are closed even if one fails.
    }
  }
}
