package dev.thresh.cli.output;

import dev.thresh.cli.report.DataTable;
import dev.thresh.io.Metadata;
import dev.thresh.model.Cp;
import dev.thresh.model.Scores;
import dev.thresh.solve.cp.RankEvidence;
import java.util.ArrayList;
import java.util.List;

/** The tables that a CP model is judged by. */
final class ComponentTables {
  private ComponentTables() {}

  static DataTable ranks(List<RankEvidence> evidence) {
    List<List<Object>> rows = new ArrayList<>();
    for (RankEvidence row : evidence) {
      rows.add(
          List.of(
              row.rank(),
              row.explained(),
              (float) row.heldOutError(),
              (float) row.coreConsistency(),
              (float) row.splitHalf()));
    }
    return new DataTable(
        "How many components?",
        "Take the highest rank whose core consistency is near 100 and whose halves agree.",
        List.of("rank", "explained", "held_out_error", "core_consistency", "split_half"),
        rows);
  }

  /** One row for each slice of mode 0, in order. */
  static DataTable samples(Cp model, Scores scores, Metadata metadata) {
    double[] leverages = model.leverages(0);
    List<List<Object>> rows = new ArrayList<>();
    for (int index = 0; index < leverages.length; index++) {
      rows.add(
          List.of(
              metadata.label(0, index),
              (float) leverages[index],
              (float) scores.score(0, index),
              (float) scores.outlierShare(0, index)));
    }
    return new DataTable(
        "Samples",
        "A leverage near 1 decides a component alone. A residual of 1 is ordinary.",
        List.of(ResultFolder.modeName(metadata, 0), "leverage", "residual", "outlier_share"),
        rows);
  }
}
