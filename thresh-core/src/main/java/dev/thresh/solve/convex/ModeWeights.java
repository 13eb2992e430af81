package dev.thresh.solve.convex;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The weight of each unfolding's nuclear norm. Immutable. */
final class ModeWeights {
  /** The paper's "95% singular value" is read as the one that completes this share of energy. */
  private static final double PAPER_ENERGY = 0.95;

  /** For the paper's rule entries are clipped at this many units, so that no square overflows. */
  private static final double PAPER_CLIP = 1e6;

  private final double[] values;

  /** Refuses weights that are negative, not finite or all zero. */
  ModeWeights(double... values) {
    this.values = values.clone();
    double sum = 0;
    for (double value : values) {
      sum += value >= 0 ? value : Double.NaN;
    }
    if (!(sum > 0 && Double.isFinite(sum))) {
      throw new BadInputException(
          "weights must be 0 or more, and not all 0, unlike " + Arrays.toString(values));
    }
  }

  /** Equal weights that sum to 1. A mode of length 1 has no rank to lower, and gets none. */
  static ModeWeights equal(Shape shape) {
    int[] modes = longerThanOne(shape);
    double[] values = new double[shape.order()];
    for (int mode : modes.length > 0 ? modes : new int[] {0}) {
      values[mode] = 1.0 / Math.max(1, modes.length);
    }
    return new ModeWeights(values);
  }

  /** The paper's Section 5.1: in proportion to each unfolding's 95% singular value. */
  static ModeWeights ofPaper(ConvexProblem problem) {
    Tensor filled = problem.zeros();
    problem.forEachChunk(
        2,
        0,
        (offset, count, buffers, _) -> {
          problem.read(offset, buffers[0], count);
          problem.kernels().pull(buffers[0], buffers[1], 1, PAPER_CLIP, buffers[0], count);
          filled.write(offset, buffers[0], 0, count);
        });
    double[] values = new double[problem.shape().order()];
    for (int mode = 0; mode < values.length; mode++) {
      double[] spectrum = new ModeNorm(problem, mode, 1).values(filled, 0, Precision.DOUBLE);
      values[mode] = spectrum[RankRule.holding(PAPER_ENERGY, spectrum) - 1];
    }
    double sum = Arrays.stream(values).sum();
    return sum > 0
        ? new ModeWeights(Arrays.stream(values).map(value -> value / sum).toArray())
        : equal(problem.shape());
  }

  /** Returns this if it has one weight for each mode. */
  ModeWeights matching(Shape shape) {
    requireOneForEachMode("weights", values, shape);
    return this;
  }

  static void requireOneForEachMode(String name, double[] values, Shape shape) {
    if (values.length != shape.order()) {
      throw new BadInputException(
          "%s has %d values but the data is %s; give one for each of its %d modes"
              .formatted(name, values.length, shape, shape.order()));
    }
  }

  /** The fewest norms with the same sum: none of weight 0, and one for a matrix's two modes. */
  List<ModeNorm> distinctNorms(ConvexProblem problem) {
    return norms(problem, merged(problem.shape()), false);
  }

  int countDistinct(Shape shape) {
    int count = 0;
    for (double value : merged(shape)) {
      count += value > 0 ? 1 : 0;
    }
    return count;
  }

  /** One norm for each mode, as the paper writes them. */
  List<ModeNorm> allNorms(ConvexProblem problem) {
    return norms(problem, values, true);
  }

  List<Double> toList() {
    return ConvexResult.boxed(values);
  }

  private static List<ModeNorm> norms(ConvexProblem problem, double[] weights, boolean withZeros) {
    List<ModeNorm> norms = new ArrayList<>();
    for (int mode = 0; mode < weights.length; mode++) {
      if (withZeros || weights[mode] > 0) {
        norms.add(new ModeNorm(problem, mode, weights[mode]));
      }
    }
    return norms;
  }

  private double[] merged(Shape shape) {
    double[] merged = values.clone();
    int[] modes = longerThanOne(shape);
    if (modes.length == 2) {
      boolean firstIsLong = Panels.isLong(shape, modes[0]);
      merged[modes[firstIsLong ? 1 : 0]] = values[modes[0]] + values[modes[1]];
      merged[modes[firstIsLong ? 0 : 1]] = 0;
    }
    return merged;
  }

  private static int[] longerThanOne(Shape shape) {
    int[] modes = new int[shape.order()];
    int count = 0;
    for (int mode = 0; mode < modes.length; mode++) {
      modes[count] = mode;
      count += shape.length(mode) > 1 ? 1 : 0;
    }
    return Arrays.copyOf(modes, count);
  }
}
