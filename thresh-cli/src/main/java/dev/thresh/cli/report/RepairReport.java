package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.apps.repair.Repaired;
import dev.thresh.io.Metadata;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.model.Outlier;
import dev.thresh.model.Scores;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the report says of {@code repair}. */
public final class RepairReport {
  private RepairReport() {}

  /** Writes the page. */
  public static void write(
      Path file, Origin origin, Repaired result, Metadata metadata, Workers workers)
      throws IOException {
    result.doubts().forEach(origin.warnings()::add);
    Sweeper data = Sweeper.of(result.input(), workers);
    var changes = new Changes(result.tensor(), false);
    Scores scores = Scores.of(data, changes);
    var sightings = new Sightings(scores, metadata);
    List<String> newValue =
        result.uncertainty() == null ? List.of("new value") : List.of("new value", "± 1 s.d.");
    List<Section> first = new ArrayList<>();
    first.add(
        Section.of(
            "Largest changes",
            "Neighbours are listed together, with the values of the largest.",
            joined(List.of("where", "entries", "was"), newValue),
            sightings.clumps(
                scores,
                1 + newValue.size(),
                peak ->
                    joined(
                        List.of(Phrasing.beside(peak.observed(), peak.expected())),
                        newValue(result, peak)))));
    if (result.filled() > 0) {
      Scores gaps = Scores.of(data, new Changes(result.tensor(), true));
      first.add(
          Section.of(
              "Gaps filled",
              "The emptiest slices, and other gaps, each with one of its new values.",
              joined(List.of("where", "entries"), newValue),
              sightings.clumps(gaps, newValue.size(), peak -> newValue(result, peak))));
    }
    List<Section> last = List.of(sightings.slices("changed"));
    List<String> panels = List.of("Input", "Repaired", result.denoised() ? "Removed" : "Changes");
    var terms = new Viewer.Terms(panels, "repaired", "off by", "filled", false);
    Viewer viewer = Viewer.gather(terms, data, changes, sightings, List.of(), workers).viewer();
    new Report(finding(result), facts(result), first, viewer, last)
        .write(file, origin, sightings.names());
  }

  private static List<String> newValue(Repaired result, Outlier peak) {
    String value = Phrasing.beside(peak.expected(), peak.observed());
    Tensor uncertainty = result.uncertainty();
    int[] index = peak.index().stream().mapToInt(Integer::intValue).toArray();
    return uncertainty == null
        ? List.of(value)
        : List.of(value, Phrasing.number(uncertainty.get(index)));
  }

  private static List<String> joined(List<String> first, List<String> second) {
    List<String> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  private static String finding(Repaired result) {
    String filled =
        result.filled() == 0
            ? ""
            : " and filled in " + Phrasing.count(result.filled()) + " missing";
    return "Of these %s entries, the repair replaced %s%s%s. %s"
        .formatted(
            result.tensor().shape(),
            result.replaced() == 0 ? "none" : Phrasing.count(result.replaced()),
            filled,
            result.doubts().isEmpty() ? "" : ", but the result is in doubt",
            result.denoised() ? "Noise was removed from the rest." : "The rest are untouched.");
  }

  private static Map<String, String> facts(Repaired result) {
    Shape shape = result.tensor().shape();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Entries", Phrasing.count(shape.size()) + " " + result.input().type());
    facts.put("Replaced", Phrasing.percent((double) result.replaced() / (double) shape.size()));
    facts.put("Filled", Phrasing.percent((double) result.filled() / (double) shape.size()));
    facts.put("Rounds", result.rounds() + (result.settled() ? ", settled" : ", not settled"));
    return facts;
  }

  /**
   * The repaired tensor as the low-rank part, and every change as an outlier.
   *
   * @param gaps whether the outliers are instead the missing entries, as observed values of 0
   */
  private record Changes(Tensor repaired, boolean gaps) implements Split {
    @Override
    public Precision precision() {
      return repaired.type().precision();
    }

    @Override
    public void visit(TensorSource data, Box block, Visitor visitor) {
      new Split.Stored(repaired, repaired, precision())
          .visit(
              data,
              block,
              (tile, values, lowRank, sparse) -> {
                int count = tile.count();
                if (gaps) {
                  for (int i = 0; i < count; i++) {
                    sparse.set(i, Double.isNaN(values.get(i)) ? 1 : 0);
                  }
                  values.fill(0, count);
                } else {
                  Residuals.in(precision()).outliers(values, lowRank, 0, sparse, count);
                }
                visitor.accept(tile, values, lowRank, sparse);
              });
    }
  }
}
