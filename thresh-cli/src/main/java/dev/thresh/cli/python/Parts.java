package dev.thresh.cli.python;

import dev.thresh.Workers;
import dev.thresh.cli.Embedded;
import dev.thresh.cli.report.DecompositionReport;
import dev.thresh.cli.report.Origin;
import dev.thresh.cli.report.Warnings;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Outlier;
import dev.thresh.model.Scores;
import dev.thresh.tensor.ElementType;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** A decomposition, which reads its data again for the sparse part, the scores and the report. */
public final class Parts {
  private final Decomposition<?> result;

  Parts(Decomposition<?> result) {
    this.result = result;
  }

  /** What is known without another sweep. */
  public Map<String, Object> summary() {
    Diagnostics diagnostics = result.diagnostics();
    return Map.of(
        "method", diagnostics.method(),
        "ranks", Arrays.stream(result.model().ranks()).boxed().toList(),
        "dtype", ElementType.of(result.split().precision()).toString(),
        "iterations", diagnostics.iterations(),
        "converged", diagnostics.converged(),
        "doubtful", diagnostics.doubtful(),
        "warnings", diagnostics.warnings(),
        "noise_level", diagnostics.noiseLevel(),
        "held_out_error", diagnostics.heldOutError(),
        "parameters", diagnostics.parameters());
  }

  /** Fills an array with the low-rank part. */
  public PythonJob lowRank(NumpyArray into) {
    return new PythonJob(_ -> {
      result.writeLowRankTo(into.tensor);
      return true;
    });
  }

  /** Fills the array, if any, with the sparse part, and gives the scores of the same sweep. */
  public PythonJob sweep(@Nullable NumpyArray sparse) {
    return new PythonJob(_ -> {
      Scores scores = result.writeTo(null, sparse == null ? null : sparse.tensor);
      return Map.of(
          "outlier_fraction", scores.outlierFraction(),
          "outliers", scores.largestOutliers().stream().flatMapToDouble(Parts::row).toArray(),
          "slices", slices(scores));
    });
  }

  private static DoubleStream row(Outlier outlier) {
    return DoubleStream.concat(
        outlier.index().stream().mapToDouble(index -> index),
        DoubleStream.of(outlier.observed(), outlier.expected(), outlier.deviation()));
  }

  /** The score and the share of outliers of each slice, mode after mode. */
  private static double[] slices(Scores scores) {
    DoubleStream.Builder all = DoubleStream.builder();
    for (int mode = 0; mode < scores.shape().order(); mode++) {
      for (int index = 0; index < scores.shape().length(mode); index++) {
        all.add(scores.score(mode, index)).add(scores.outlierShare(mode, index));
      }
    }
    return all.build().toArray();
  }

  /** Writes {@code model.npz}; each axis is its name and then its labels, or empty. */
  public PythonJob saveModel(String file, String[][] axes) {
    return new PythonJob(_ -> {
      ModelFile.of(result, metadata(axes)).write(Path.of(file));
      return file;
    });
  }

  /** Writes {@code report.html}; {@code call} is the Python that made the result. */
  public PythonJob saveReport(String file, String[][] axes, String call) {
    return new PythonJob(_ -> {
      var warnings = new Warnings();
      warnings.add(result.diagnostics());
      var origin = new Origin(Path.of("x"), call, Embedded.version(), warnings);
      new DecompositionReport(Path.of(file), origin)
          .write(result, result.scores(), metadata(axes), Workers.all());
      return file;
    });
  }

  static Metadata metadata(String[][] axes) {
    Metadata metadata = Metadata.NONE;
    for (int mode = 0; mode < axes.length; mode++) {
      List<String> words = List.of(axes[mode]);
      if (!words.isEmpty()) {
        metadata =
            metadata.withAxis(mode, new Axis(words.getFirst(), words.subList(1, words.size())));
      }
    }
    return metadata;
  }
}
