package dev.thresh.cli;

import dev.thresh.io.CsvWriter;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Scores;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The files of a decomposition. It is opened before the solve, so that a name that is taken or a
 * lack of room is known before the work is done.
 */
final class ResultFolder implements Closeable {
  private final Metadata metadata;
  private final Path model;
  private final Path summary;
  private final Path scores;
  private final TensorWriter lowRank;
  private final TensorWriter sparse;

  /** {@code options} holds the input's metadata, which the parts keep where they can. */
  ResultFolder(Outputs outputs, Path folder, Shape shape, Precision precision, WriteOptions options)
      throws IOException {
    metadata = options.metadata();
    ElementType type = ElementType.of(precision);
    String extension = Tensors.holds(metadata, shape, type) ? metadata.extension() : ".npy";
    model = outputs.file(folder.resolve("model.npz"));
    summary = outputs.file(folder.resolve("summary.json"));
    scores = outputs.file(folder.resolve("scores.csv"));
    Path lowRankFile = outputs.file(folder.resolve("lowrank" + extension));
    Path sparseFile = outputs.file(folder.resolve("sparse" + extension));
    lowRank = Tensors.create(lowRankFile, shape, type, options);
    sparse = Tensors.create(sparseFile, shape, type, options);
  }

  /** Writes every file; {@code more} is added to the summary. */
  Scores write(Decomposition<?> result, Map<String, Object> more) throws IOException {
    Scores found = result.writeTo(lowRank, sparse);
    lowRank.finish();
    sparse.finish();
    ModelFile.of(result, metadata).write(model);
    writeScores(found);
    Map<String, Object> fields = summary(result, found);
    fields.putAll(more);
    Json.write(summary, fields);
    return found;
  }

  private static Map<String, Object> summary(Decomposition<?> result, Scores found) {
    Diagnostics diagnostics = result.diagnostics();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("method", diagnostics.method());
    fields.put("shape", found.shape().lengths());
    fields.put("ranks", result.model().ranks());
    fields.put("iterations", diagnostics.iterations());
    fields.put("converged", diagnostics.converged());
    fields.put("stop_reason", diagnostics.stopReason().name().toLowerCase(Locale.ROOT));
    fields.put("doubtful", diagnostics.doubtful());
    fields.put("warnings", diagnostics.warnings());
    fields.put("outlier_fraction", found.outlierFraction());
    fields.put("noise_level", diagnostics.noiseLevel());
    fields.put("parameters", diagnostics.parameters());
    fields.put("solve_seconds", diagnostics.solveSeconds());
    return fields;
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
