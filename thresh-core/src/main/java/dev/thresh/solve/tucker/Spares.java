package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The columns that each factor has beyond its rank. They run a subspace iteration on the residual,
 * one step a sweep, and so come to hold the best directions to add, with no Gram matrix of the
 * data.
 *
 * @param columns each mode's spares so far; random ones make up the count
 * @param counts how many each mode is to have
 * @param least the fewest that can find a direction from a random start
 * @param seen the residual as the last sweep saw it, if there was one
 * @param age how many sweeps have moved them
 */
@SuppressWarnings("ArrayRecordComponent")
record Spares(
    List<Matrix> columns, int[] counts, int least, @Nullable Seen seen, long seed, int age) {
  /** Enough columns to find most models in one go, and few enough to keep a sweep cheap. */
  private static final int FIRST_WIDTH = 12;

  private static final int LEAST = 3;

  /** The residual, projected on some bases. */
  record Seen(Tensor core, List<Matrix> bases) {}

  /**
   * With room for any given ranks. With many modes, the core is kept to a small share of the data.
   */
  static Spares first(Shape shape, long observed, int @Nullable [] givenRanks, long seed) {
    // A direction that holds all m observed entries' energy shows m (w / n)^(d - 1) of it in w
    // random
    // columns of the other modes, against fluctuations of 2 sqrt(n w^(d - 1)).
    double length = Math.pow((double) shape.size(), 1.0 / shape.order());
    double sparsity = (double) shape.size() / (double) observed;
    double needed = Math.pow(3 * sparsity / Math.sqrt(length), 2.0 / (shape.order() - 1));
    int least = (int) Math.max(LEAST, Math.min(needed, length / 3));
    int[] widths = new int[shape.order()];
    for (int width = FIRST_WIDTH; width >= 2; width--) {
      for (int mode = 0; mode < widths.length; mode++) {
        widths[mode] =
            Math.min(givenRanks == null ? width : givenRanks[mode] + LEAST, shape.fullRank(mode));
      }
      if (Shape.of(widths).size() <= Math.max(2000, shape.size() / 30)) {
        break;
      }
    }
    List<Matrix> none = new ArrayList<>();
    for (int mode = 0; mode < widths.length; mode++) {
      none.add(Matrix.zeros(Precision.DOUBLE, shape.length(mode), 0));
      widths[mode] = Math.max(least, widths[mode] - 1);
    }
    return new Spares(none, widths, least, null, seed, 0);
  }

  /** How many a mode gets next: a few, or more while its rank is using them up. */
  int count(int rank, int admitted, int before, boolean promising) {
    int left = before - admitted;
    if (admitted > 0 && left <= 1 + admitted / 2) {
      return Math.max(least, 2 + (int) (rank * 0.6));
    }
    return Math.max(Math.max(least, rank / 5), promising ? left : 0);
  }

  /** The source of a sweep's random numbers in a mode, or for the core. */
  SplittableRandom random(int mode) {
    return new SplittableRandom(
        new SplittableRandom(seed).nextLong() + (Shape.MAX_ORDER + 1L) * age + mode);
  }

  /**
   * Adds uniform noise of about this deviation: far cheaper than normal noise, and as good a start.
   */
  static void jitter(Buffer values, int from, int to, double size, SplittableRandom random) {
    for (int i = from; i < to; i++) {
      values.set(i, values.get(i) + size * (4 * random.nextDouble() - 2));
    }
  }
}
