package dev.thresh.bench;

import dev.thresh.BadInputException;
import dev.thresh.apps.repair.Repair;
import dev.thresh.io.Tensors;
import dev.thresh.solve.convex.Rstd;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The restoration experiment of the RSTD paper. */
@Command(
    name = "table1",
    sortOptions = false,
    showDefaultValues = true,
    description = "Prints the PSNR of rstd, repair and a switching median under random impulses.",
    footer = {"", "Example:", "  ./bench table1 brain.nii.gz"})
final class Table1 implements Callable<Integer> {
  /** The paper's average PSNR by percentage, on its own brain. */
  private static final Map<Integer, String> PAPER =
      Map.of(5, "37.41", 10, "34.41", 15, "30.70", 20, "28.95", 30, "20.35");

  /** The median gets the best of these thresholds, as shares of the peak, judged on the truth. */
  private static final List<Double> THRESHOLDS = List.of(0.04, 0.08, 0.12, 0.18);

  enum Restorer {
    MEDIAN,
    RSTD,
    REPAIR
  }

  @Spec CommandSpec command;

  @Parameters(
      paramLabel = "CLEAN",
      description = "A clean volume; its last mode counts the slices.")
  Path file;

  @Option(names = "--percent", split = ",", description = "The shares of corrupted entries.")
  List<Integer> percents = List.of(5, 10, 15, 20, 30);

  @Option(names = "--methods", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  List<Restorer> methods = List.of(Restorer.values());

  @Option(names = "--seed", paramLabel = "N", description = "The source of the impulses.")
  long seed;

  @Override
  public Integer call() throws IOException {
    if (percents.stream().anyMatch(percent -> percent < 1 || percent > 99)) {
      throw new BadInputException("--percent must be from 1 to 99");
    }
    Tensor clean = Tensors.read(file);
    var quality = new Psnr(clean);
    PrintWriter out = command.commandLine().getOut();
    out.println("| corrupted | method | slice average, dB | overall, dB | seconds |");
    out.println("|---|---|---|---|---|");
    for (int percent : percents) {
      Tensor impulses = new Planted(seed).impulses(clean, percent / 100.0);
      Tensor damaged = Tensor.copyOf(impulses, ElementType.FLOAT32);
      if (PAPER.containsKey(percent)) {
        out.printf("| %d%% | paper | %s | | |%n", percent, PAPER.get(percent));
      }
      for (Restorer method : methods) {
        long start = System.nanoTime();
        Tensor restored = restore(method, damaged, quality);
        double seconds = (System.nanoTime() - start) / 1e9;
        out.printf(
            Locale.ROOT,
            "| %d%% | %s | %.2f | %.2f | %.1f |%n",
            percent,
            method.name().toLowerCase(Locale.ROOT),
            quality.sliceAverage(restored),
            quality.overall(restored),
            seconds);
      }
    }
    return 0;
  }

  private static Tensor restore(Restorer method, Tensor damaged, Psnr quality) {
    return switch (method) {
      case MEDIAN -> bestMedian(new SwitchingMedian(damaged), quality);
      case RSTD -> Rstd.defaults().decompose(damaged).lowRank();
      case REPAIR -> Repair.defaults().repair(damaged).tensor();
    };
  }

  private static Tensor bestMedian(SwitchingMedian filter, Psnr quality) {
    return THRESHOLDS.stream()
        .map(share -> filter.apply(share * quality.peak()))
        .max(Comparator.comparingDouble(quality::overall))
        .orElseThrow();
  }
}
