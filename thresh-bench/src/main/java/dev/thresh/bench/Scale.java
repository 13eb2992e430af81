package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Tucker;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Planted cubes of any size, which are made and checked tile by tile and never held. */
@Command(name = "scale", description = "Times the default method on mapped files of growing size.")
final class Scale implements Callable<Integer> {
  private static final int[] RANKS = {6, 7, 8};
  private static final double OUTLIER_SHARE = 0.1;

  /** About the largest clean entry, whose root mean square is 1. */
  private static final double SPIKE = 20;

  /** A solve is repeated for so long, which lets the JIT finish with the first and smallest. */
  private static final double TIMING_SECONDS = 3;

  @Option(names = "--sides", split = ",", paramLabel = "N", description = "Each cube's side.")
  int[] sides = {216, 465, 1000};

  @Option(names = "--precision", description = "SINGLE or DOUBLE. Default: ${DEFAULT-VALUE}.")
  Precision precision = Precision.SINGLE;

  @Option(names = "--folder", description = "Where the cubes go, as SIDE.npy. Default: here.")
  Path folder = Path.of("");

  @Option(names = "--write-only", description = "Leave the cubes there, and time nothing.")
  boolean writeOnly;

  @Override
  public Integer call() throws IOException {
    if (writeOnly) {
      for (int side : sides) {
        plant(truth(side), folder.resolve(side + ".npy"));
      }
      return 0;
    }
    System.out.println("entries\tranks\terror\titerations\tseconds\tns/entry\tns/entry/iteration");
    for (int side : sides) {
      System.out.println(measure(side));
    }
    return 0;
  }

  private String measure(int side) throws IOException {
    Tucker truth = truth(side);
    Path file = Files.createTempFile(folder.toAbsolutePath(), "cube", ".npy");
    try {
      plant(truth, file);
      Decomposition<Tucker> result = fastest(file);
      Diagnostics run = result.diagnostics();
      double nanos = 1e9 * run.solveSeconds() / (double) truth.shape().size();
      return String.format(
          Locale.ROOT,
          "%d\t%s\t%.1e\t%d\t%.2f\t%.1f\t%.2f",
          truth.shape().size(),
          Arrays.toString(result.model().ranks()),
          error(truth, result.model()),
          run.iterations(),
          run.solveSeconds(),
          nanos,
          nanos / run.iterations());
    } finally {
      Files.delete(file);
    }
  }

  /** Each solve maps the file anew, and so pays for its page faults. */
  private static Decomposition<Tucker> fastest(Path file) throws IOException {
    List<Decomposition<Tucker>> runs = new ArrayList<>();
    double total = 0;
    while (total < TIMING_SECONDS) {
      runs.add(RobustTucker.defaults().decompose(Tensors.read(file)));
      total += runs.getLast().diagnostics().solveSeconds();
    }
    return Collections.min(
        runs, Comparator.comparingDouble(run -> run.diagnostics().solveSeconds()));
  }

  private static Tucker truth(int side) {
    return new Planted(side).tuckerModel(Shape.of(side, side, side), RANKS, 1);
  }

  private void plant(Tucker truth, Path file) throws IOException {
    List<Box> blocks = Blocks.of(truth.shape());
    ElementType type = ElementType.of(precision);
    try (TensorWriter out = Tensors.create(file, truth.shape(), type, WriteOptions.defaults())) {
      Workers.all().forEach(blocks.size(), i -> plant(truth, blocks.get(i), i, out));
      out.finish();
    }
  }

  private static void plant(Tucker truth, Box block, int seed, TensorWriter out) {
    var random = new SplittableRandom(seed);
    double[] values = entries(truth, block);
    for (int i = 0; i < values.length; i++) {
      values[i] += random.nextDouble() < OUTLIER_SHARE ? random.nextDouble(-SPIKE, SPIKE) : 0;
    }
    out.write(block, Buffer.wrap(values));
  }

  /** Over every entry, relative to the truth's norm. */
  private static double error(Tucker truth, Tucker found) {
    List<Box> blocks = Blocks.of(truth.shape());
    double squares =
        Workers.all()
            .reduce(
                blocks.size(),
                i -> {
                  Buffer gap = Buffer.wrap(entries(truth, blocks.get(i)));
                  gap.add(-1, Buffer.wrap(entries(found, blocks.get(i))), gap.length());
                  return gap.dot(gap, gap.length());
                },
                Double::sum);
    return Math.sqrt(squares / (double) truth.shape().size());
  }

  private static double[] entries(Tucker model, Box block) {
    double[] values = new double[block.count()];
    Tensor part = Tensor.wrap(values, block.shape().lengths());
    model.writeTo(block, part, Precision.DOUBLE, new Workers(1));
    return values;
  }
}
