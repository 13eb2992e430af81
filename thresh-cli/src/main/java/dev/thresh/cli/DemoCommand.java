package dev.thresh.cli;

import dev.thresh.cli.demo.Overview;
import dev.thresh.cli.demo.Samples;
import dev.thresh.cli.output.Outputs;
import dev.thresh.io.Tensors;
import dev.thresh.io.picture.Pictures;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Generates some data, and shows decomposition, repair, events and foreground on it.",
    footer = {"", "Example:", "  thresh demo"})
final class DemoCommand implements Callable<Integer> {
  private static final String USUAL_FOLDER = "thresh-demo";

  /** What is about to be shown, the command that does it, and its truth, input and result. */
  private record Step(String story, String command, List<String> compared) {}

  private static final List<Step> STEPS =
      List.of(
          new Step(
              "A 100x100x100 tensor of ranks 5, 8, 10, with spikes in a fifth of its entries",
              "decompose @cube.npy -o @cube-parts",
              List.of("cube-true.npy", "cube.npy", "cube-parts/lowrank.npy")),
          new Step(
              "A picture of cloth, scribbled on",
              "decompose @cloth.png -o @cloth-parts",
              List.of("cloth-true.png", "cloth.png", "cloth-parts/lowrank.npy")),
          new Step(
              "A landscape with dead lines, and salt and pepper in a quarter of its samples",
              "repair @hills.png -o @hills-repaired.png --outliers @hills-changes.png"
                  + " --report @hills-report.html",
              List.of("hills-true.png", "hills.png", "hills-repaired.png")),
          new Step(
              "Six weeks of riders at eight stops, with a holiday, a closure and a concert",
              "events @rides.csv -o @rides-events",
              List.of()),
          new Step(
              "A street with traffic, under changing light",
              "foreground @street -o @street-parts",
              List.of()));

  static final List<String> SUGGESTIONS =
      List.of(
          "decompose @readings.csv -o @readings-parts",
          "repair @scan.nii.gz -o @scan-repaired.nii.gz",
          "project @cube-parts/model.npz @new-slices.npy --sample-mode 0 -o @new-parts",
          "faces train @known.csv -o @faces.npz",
          "faces identify @faces.npz @unknown.csv -o @names.csv");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "Default: " + USUAL_FOLDER + ", with a number if that is taken.")
  @Nullable Path out;

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    Path folder = out == null ? freeFolder() : out;
    Console console = common.console();
    Path overview = folder.resolve("overview.png");
    try (Outputs outputs = common.outputs(List.of())) {
      outputs.file(overview);
      Samples.write(outputs.folder(folder));
      outputs.commit();
    }
    for (Step step : STEPS) {
      int status = show(step, folder, console);
      if (status != Exit.OK) {
        return status;
      }
    }
    try (Outputs outputs = common.outputs(List.of())) {
      Pictures.writePng(outputs.file(overview), Overview.of(folder));
      outputs.commit();
    }
    console.say("More to try:");
    for (String command : SUGGESTIONS) {
      console.say("  " + Invocation.in(folder, command));
    }
    PrintWriter answer = common.command.commandLine().getOut();
    answer.println(Console.printable("The results are in " + folder + "; open " + overview));
    answer.println(Console.printable("or " + folder.resolve("cloth-parts/report.html")));
    return Exit.OK;
  }

  private Path freeFolder() {
    Path folder = Path.of(USUAL_FOLDER);
    for (int number = 2; !common.force && Files.exists(folder); number++) {
      folder = Path.of(USUAL_FOLDER + "-" + number);
    }
    return folder;
  }

  private int show(Step step, Path folder, Console console) throws IOException {
    Invocation invocation = Invocation.in(folder, step.command());
    console.say(step.story() + ":\n$ " + invocation);
    CommandLine line = common.command.commandLine();
    long started = System.nanoTime();
    int status = invocation.with(sharedOptions()).run(line.getOut(), line.getErr());
    String outcome =
        String.format(Locale.ROOT, "That took %.1f s.", (System.nanoTime() - started) / 1e9);
    if (status == Exit.OK && !step.compared().isEmpty()) {
      Tensor truth = Tensors.read(folder.resolve(step.compared().get(0)));
      outcome +=
          String.format(
              Locale.ROOT,
              " The error relative to the truth fell from %.2g to %.2g.",
              Planted.error(truth, Tensors.read(folder.resolve(step.compared().get(1)))),
              Planted.error(truth, Tensors.read(folder.resolve(step.compared().get(2)))));
    }
    console.say(outcome + "\n");
    return status;
  }

  /** The options of this command that were given, all but its output, apply to each step. */
  private List<String> sharedOptions() {
    List<String> words = new ArrayList<>();
    for (OptionSpec option : common.command.commandLine().getParseResult().matchedOptions()) {
      if (!option.longestName().equals("--output")) {
        words.add(option.longestName() + (option.arity().max() > 0 ? "=" + option.getValue() : ""));
      }
    }
    return words;
  }
}
