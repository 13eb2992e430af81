package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.apps.repair.Repaired;
import dev.thresh.io.Metadata;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.model.Scores;
import dev.thresh.model.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the report says of {@code repair}. */
public final class RepairReport {
  private RepairReport() {}

  /** Writes the page. */
  public static void write(
      Path file, Origin origin, Repaired result, Metadata metadata, Workers workers)
      throws IOException {
    Shape shape = result.tensor().shape();
    Sweeper data = Sweeper.of(result.input(), workers);
    var split = new Difference(result.tensor(), result.tensor().type().precision());
    var names = new Names(shape, metadata);
    List<Ranking> rankings = Ranking.of(Scores.of(data, split), names);
    String finding =
        String.format(
            Locale.ROOT,
            "In this %s tensor, %,d corrupted entries were replaced and %,d missing ones filled."
                + " The rest are untouched.",
            shape,
            result.replaced(),
            result.filled());
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Entries", data.type().toString());
    facts.put("Replaced", Report.percent((double) result.replaced() / (double) shape.size()));
    facts.put("Filled", Report.percent((double) result.filled() / (double) shape.size()));
    facts.put("Rounds", result.rounds() + (result.settled() ? ", settled" : ", not settled"));
    new Report(
            finding,
            result.settled() ? List.of() : List.of("the new values had not settled; check them"),
            facts,
            List.of("Input", "Repaired", "Changes"),
            false,
            Figures.of(data, split, names, rankings, null, workers),
            List.of(),
            rankings)
        .write(file, origin);
  }

  /** The repaired tensor as the low-rank part, and every change as an outlier. */
  private record Difference(Tensor repaired, Precision precision) implements Split {
    @Override
    public void visit(TensorSource data, Box block, Visitor visitor) {
      new Split.Stored(repaired, repaired, precision)
          .visit(
              data,
              block,
              (Box tile, Buffer values, Buffer lowRank, Buffer sparse) -> {
                Residuals.in(precision).outliers(values, lowRank, 0, sparse, tile.count());
                visitor.accept(tile, values, lowRank, sparse);
              });
    }
  }
}
