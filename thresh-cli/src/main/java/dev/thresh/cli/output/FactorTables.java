package dev.thresh.cli.output;

import dev.thresh.io.Metadata;
import dev.thresh.io.table.CsvWriter;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Cp;
import dev.thresh.model.Model;
import dev.thresh.model.Tucker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A model's factors as labelled tables, one a mode. */
final class FactorTables {
  /** Larger models are no use in a spreadsheet, and slow to write as text. */
  private static final long MOST_NUMBERS = 250_000;

  private FactorTables() {}

  static boolean isOne(String fileName) {
    return fileName.matches("factor_\\d+\\.csv");
  }

  /** Writes nothing for a model that is too large, or has no factors. */
  static void write(Model model, Metadata metadata, Outputs outputs, Path folder)
      throws IOException {
    int[] ranks = model.ranks();
    long numbers = 0;
    for (int mode = 0; mode < model.shape().order(); mode++) {
      numbers += (long) model.shape().length(mode) * ranks[Math.min(mode, ranks.length - 1)];
    }
    IntFunction<Matrix> factors =
        model instanceof Cp cp
            ? cp::factor
            : model instanceof Tucker tucker ? tucker::factor : null;
    if (factors == null || numbers > MOST_NUMBERS) {
      return;
    }
    for (int mode = 0; mode < model.shape().order(); mode++) {
      Path file = outputs.file(folder.resolve("factor_" + mode + ".csv"));
      write(factors.apply(mode), metadata, mode, file);
    }
  }

  private static void write(Matrix factor, Metadata metadata, int mode, Path file)
      throws IOException {
    try (var csv = new CsvWriter(file)) {
      List<Object> cells = new ArrayList<>(List.of(ResultFolder.modeName(metadata, mode)));
      for (int j = 0; j < factor.columns(); j++) {
        cells.add("component_" + j);
      }
      csv.row(cells);
      for (int index = 0; index < factor.rows(); index++) {
        cells.set(0, metadata.label(mode, index));
        for (int j = 0; j < factor.columns(); j++) {
          cells.set(j + 1, factor.get(index, j));
        }
        csv.row(cells);
      }
    }
  }
}
