package dev.thresh.cli;

import dev.thresh.Workers;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.NiftiGeometry;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.memory.Memory;
import dev.thresh.sweep.summary.ModeProfile;
import dev.thresh.sweep.summary.Statistics;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "info",
    description = "Prints a tensor's shape, type, range, missing share and each mode's spectrum.",
    footer = {"", "Example:", "  thresh info scan.nii.gz"})
final class InfoCommand implements Callable<Integer> {
  private static final int VALUE_DIGITS = 6;
  private static final int SHARE_DIGITS = 3;
  private static final int SINGULAR_VALUES_SHOWN = 8;
  private static final int LABELS_SHOWN = 3;
  private static final int NAME_WIDTH = 12;

  /** Below this share of the largest, a singular value is the rounding of its Gram matrix. */
  private static final double RESOLVED = 1e-7;

  @Parameters(paramLabel = "IN", description = "A file, or a folder of images.")
  Path in;

  @Mixin InputOptions input;
  @Mixin MemoryOptions memory;
  @Spec CommandSpec command;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all processors.")
  int threads = Workers.all().threads();

  @Option(names = "--quiet", hidden = true)
  boolean quiet;

  @Option(names = "--debug", description = "Print a stack trace with an error.")
  boolean debug;

  @Override
  public Integer call() throws IOException {
    var workers = new Workers(threads);
    var options = new ReadOptions("", memory.allocator(Path.of("")), workers);
    TensorFile read = input.read(in, options, new Console(command.commandLine().getErr(), quiet));
    Tensor tensor = read.tensor();
    print("shape", tensor.shape().toString());
    print("type", tensor.type() + ", " + Memory.describe((double) tensor.memory().byteSize()));
    describe(read.metadata(), tensor.shape().order());
    Statistics statistics = Statistics.of(tensor, workers);
    describe(statistics);
    for (int mode = 0; mode < tensor.shape().order(); mode++) {
      int length = tensor.shape().length(mode);
      print(
          "mode " + mode, length + read.metadata().axis(mode).map(InfoCommand::labels).orElse(""));
      describe(ModeProfile.of(tensor, mode, statistics, workers), length);
    }
    return input.conclude(Exit.OK);
  }

  private void describe(Metadata metadata, int order) {
    if (!metadata.variable().isEmpty()) {
      print("variable", metadata.variable());
    }
    if (metadata.frameRate() > 0) {
      print("frame rate", number(metadata.frameRate(), VALUE_DIGITS));
    }
    NiftiGeometry geometry = metadata.geometry();
    if (geometry != null) {
      print("spacing", join(geometry.pixdim().subList(1, order + 1), VALUE_DIGITS, " x "));
    }
  }

  private void describe(Statistics statistics) {
    if (statistics.finite() > 0) {
      String range = join(List.of(statistics.min(), statistics.max()), VALUE_DIGITS, " to ");
      print("range", range + ", mean " + number(statistics.mean(), VALUE_DIGITS));
    }
    String percent = number(100 * statistics.missingShare(), SHARE_DIGITS);
    print("missing", percent + "% (" + statistics.missing() + " entries)");
    if (statistics.infinite() > 0) {
      print("infinite", statistics.infinite() + " entries");
    }
  }

  private void describe(ModeProfile profile, int length) {
    List<Double> values = profile.values().stream().filter(value -> value > RESOLVED).toList();
    if (values.isEmpty()) {
      return;
    }
    int shown = Math.min(SINGULAR_VALUES_SHOWN, values.size());
    String more = shown < values.size() ? " ..." : "";
    String sampled = profile.slices() < length ? " (from " + profile.slices() + " slices)" : "";
    print("  spectrum", join(values.subList(0, shown), SHARE_DIGITS, " ") + more + sampled);
    print(
        "  energy",
        "90%% in rank %s, 99%% in %s, 99.9%% in %s"
            .formatted(profile.rankFor(0.9), profile.rankFor(0.99), profile.rankFor(0.999)));
  }

  private void print(String name, String text) {
    String line = name + " ".repeat(NAME_WIDTH - name.length()) + text.replace('\n', ' ');
    command.commandLine().getOut().println(Console.printable(line));
  }

  private static String labels(Axis axis) {
    List<String> labels = axis.labels();
    String listed =
        labels.size() <= LABELS_SHOWN + 1
            ? String.join(", ", labels)
            : String.join(", ", labels.subList(0, LABELS_SHOWN)) + " ... " + labels.getLast();
    return (axis.name().isEmpty() ? "" : " " + axis.name()) + ": " + listed;
  }

  private static String join(List<Double> values, int digits, String separator) {
    return values.stream().map(v -> number(v, digits)).collect(Collectors.joining(separator));
  }

  private static String number(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal rounded = new BigDecimal(value, new MathContext(digits)).stripTrailingZeros();
    return Math.abs(rounded.scale()) <= VALUE_DIGITS ? rounded.toPlainString() : rounded.toString();
  }
}
