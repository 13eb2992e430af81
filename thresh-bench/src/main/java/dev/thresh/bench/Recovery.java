package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.bench.RecoveryProblem.Outcome;
import dev.thresh.bench.RecoveryProblem.Verdict;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "recovery", description = "Runs the default method on seeded planted problems.")
final class Recovery implements Callable<Integer> {
  @Option(names = "--problems", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int problems = 1000;

  @Option(names = "--first-seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  long firstSeed = 0;

  @Option(names = "--chart", paramLabel = "PNG", description = "Default: ${DEFAULT-VALUE}.")
  Path chart = Path.of("recovery.png");

  @Override
  public Integer call() throws IOException {
    Outcome[] solved = new Outcome[problems];
    Workers.all().forEach(problems, i -> solved[i] = RecoveryProblem.draw(firstSeed + i).solve());
    List<Outcome> outcomes = Arrays.asList(solved);
    for (Outcome outcome : outcomes) {
      boolean promised = outcome.problem().isPromised();
      if (outcome.verdict() == Verdict.WRONG
          || (promised && outcome.verdict() == Verdict.FLAGGED)) {
        System.out.printf(
            Locale.ROOT,
            "%s %s, error %.1e, %s%n",
            promised ? "inside" : "outside",
            outcome.verdict(),
            outcome.error(),
            outcome.problem());
      }
    }
    System.out.println("promise\tproblems\trecovered\tof those flagged\tfailed and flagged\twrong");
    tally("inside", outcomes.stream().filter(o -> o.problem().isPromised()).toList());
    tally("outside", outcomes.stream().filter(o -> !o.problem().isPromised()).toList());
    draw(outcomes);
    return 0;
  }

  private static void tally(String name, List<Outcome> outcomes) {
    List<Outcome> recovered = with(Verdict.RECOVERED, outcomes);
    System.out.printf(
        Locale.ROOT,
        "%s\t%d\t%d\t%d\t%d\t%d%n",
        name,
        outcomes.size(),
        recovered.size(),
        recovered.stream().filter(Outcome::flagged).count(),
        with(Verdict.FLAGGED, outcomes).size(),
        with(Verdict.WRONG, outcomes).size());
  }

  private static List<Outcome> with(Verdict verdict, List<Outcome> outcomes) {
    return outcomes.stream().filter(outcome -> outcome.verdict() == verdict).toList();
  }

  private void draw(List<Outcome> outcomes) throws IOException {
    var plot = new XYChart(760, 500);
    plot.setXAxisTitle("outliers, % of the entries");
    plot.setYAxisTitle("clean entries for each parameter");
    plot.getStyler()
        .setDefaultSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
        .setYAxisLogarithmic(true)
        .setMarkerSize(6)
        .setChartBackgroundColor(Color.WHITE)
        .setLegendPosition(Styler.LegendPosition.OutsideS)
        .setLegendLayout(Styler.LegendLayout.Horizontal);
    for (Verdict verdict : Verdict.values()) {
      List<Outcome> points = with(verdict, outcomes);
      if (!points.isEmpty()) {
        plot.addSeries(
                verdict.name().toLowerCase(Locale.ROOT),
                points.stream().mapToDouble(o -> 100 * o.problem().outliers()).toArray(),
                points.stream().mapToDouble(o -> o.problem().entriesPerParameter()).toArray())
            .setMarkerColor(colour(verdict));
      }
    }
    ImageIO.write(BitmapEncoder.getBufferedImage(plot), "png", chart.toFile());
  }

  private static Color colour(Verdict verdict) {
    return switch (verdict) {
      case RECOVERED -> new Color(0x4477aa);
      case FLAGGED -> new Color(0xeeaa22);
      case WRONG -> Color.RED;
    };
  }
}
