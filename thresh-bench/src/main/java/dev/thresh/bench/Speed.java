package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.bench.SpeedJob.Costs;
import dev.thresh.linalg.Precision;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "speed",
    description = "Times every method and application, through Java and through the command.")
final class Speed implements Callable<Integer> {
  /** A short job is repeated for so long. */
  private static final double REPEAT_SECONDS = 0.5;

  /** The JIT takes a core while it works, so repeats go on until it rests, or for so long. */
  private static final double WARM_UP_SECONDS = 4;

  @Option(names = "--jobs", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
  SpeedJob[] jobs = SpeedJob.values();

  @Option(names = "--inputs", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
  SpeedInput[] inputs = SpeedInput.values();

  @Option(names = "--precisions", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
  Precision[] precisions = Precision.values();

  @Option(names = "--command", description = "The launcher. Default: ${DEFAULT-VALUE}.")
  String command = "./thresh";

  @Override
  public Integer call() throws IOException, InterruptedException {
    Timing.of(List.of(command, "--version")); // builds, if need be
    for (Precision precision : precisions) {
      MachineLimits limits = MachineLimits.measure(precision);
      System.out.printf(
          Locale.ROOT,
          "%s: %.0f GFLOPS in gemm, %.0f GB/s from memory%n",
          precision,
          limits.operations() / 1e9,
          limits.bytes() / 1e9);
      System.out.println(
          "job\tinput\treads\tJava s\tof limit\tin sweeps\tgain from cores\tcommand s\tpeak MB");
      for (SpeedJob job : jobs) {
        for (SpeedInput input : inputs) {
          if (job.takes(input, precision)) {
            System.out.println(job + "\t" + input + "\t" + measure(job, input, precision, limits));
          }
        }
      }
    }
    return 0;
  }

  private String measure(SpeedJob job, SpeedInput input, Precision precision, MachineLimits limits)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("thresh-speed");
    try {
      SpeedJob.Prepared prepared = job.prepare(input, precision, folder);
      Costs together = fastest(prepared, Workers.all().threads());
      Costs alone = fastest(prepared, 1);
      List<String> words = new ArrayList<>(List.of(command));
      words.addAll(prepared.arguments());
      words.addAll(List.of("--quiet", "-o", folder.resolve(job.output()).toString()));
      Timing whole = Timing.of(words);
      return String.format(
          Locale.ROOT,
          "%d\t%.3f\t%.0f%%\t%.0f%%\t%.2f\t%.2f\t%d",
          together.whole().reads(),
          together.whole().seconds(),
          100 * limits.share(together.whole(), prepared.bytes()),
          100 * limits.share(together.sweeps(), prepared.bytes()),
          alone.whole().seconds() / together.whole().seconds(),
          whole.seconds(),
          whole.peakBytes() / 1_000_000);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static Costs fastest(SpeedJob.Prepared prepared, int threads) {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    List<Costs> runs = new ArrayList<>();
    double spent = 0;
    for (double quiet = 0; quiet < REPEAT_SECONDS && spent < WARM_UP_SECONDS; ) {
      long compiled = jit.getTotalCompilationTime();
      runs.add(prepared.java().run(threads));
      double seconds = runs.getLast().whole().seconds();
      double compiling = 1e-3 * (double) (jit.getTotalCompilationTime() - compiled);
      quiet += compiling < 0.05 * seconds ? seconds : 0;
      spent += seconds;
    }
    return Collections.min(runs, Comparator.comparingDouble(run -> run.whole().seconds()));
  }
}
