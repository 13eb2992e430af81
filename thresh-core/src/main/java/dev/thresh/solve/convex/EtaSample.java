package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.SplittableRandom;

/** A small copy of a large problem, at evenly spread indices of each mode, for {@link EtaRule}. */
final class EtaSample {
  /** The best eta, as a multiple of the break-even one, is the same on a copy of this size. */
  private static final int MOST_ENTRIES = 1 << 20;

  /** Past this many rows on an unfolding's short side, eigenvectors would be most of the cost. */
  private static final int MOST_ROWS = 384;

  /** No mode is thinned below this, even if that leaves more entries. */
  private static final int LEAST_LENGTH = 16;

  private EtaSample() {}

  /** Thins only the first so many modes. A problem that is small already is returned as it is. */
  static ConvexProblem of(ConvexProblem problem, int modes) {
    Shape whole = problem.shape();
    Shape shape = thinned(whole, modes);
    if (shape.equals(whole)) {
      return problem;
    }
    var random = new SplittableRandom(problem.settings().seed());
    int[][] indices = new int[shape.order()][];
    for (int mode = 0; mode < indices.length; mode++) {
      indices[mode] = spread(shape.length(mode), whole.length(mode), random);
    }
    Allocator allocator = problem.settings().allocator();
    Tensor sample = allocator.zeros(shape, ElementType.of(problem.data().type().precision()));
    int last = shape.order() - 1;
    Buffer fibre = Buffer.zeros(sample.type().precision(), whole.length(last));
    for (long at = 0; at < shape.size(); at += shape.length(last)) {
      long offset = 0;
      for (int mode = 0; mode < last; mode++) {
        int index = (int) (at / shape.stride(mode) % shape.length(mode));
        offset += indices[mode][index] * whole.stride(mode);
      }
      problem.data().read(offset, fibre, 0, fibre.length());
      for (int i = 0; i < shape.length(last); i++) {
        fibre.set(i, fibre.get(indices[last][i]));
      }
      sample.write(at, fibre, 0, shape.length(last));
    }
    return problem.on(sample);
  }

  /** Takes a sixteenth off the longest mode until the shape is small enough. */
  private static Shape thinned(Shape whole, int modes) {
    Shape shape = whole;
    while (true) {
      int longest = 0;
      int rows = 0;
      for (int mode = 0; mode < modes; mode++) {
        longest = shape.length(mode) > shape.length(longest) ? mode : longest;
        rows = Math.max(rows, shape.fullRank(mode));
      }
      int length = shape.length(longest);
      if (length <= LEAST_LENGTH || (shape.size() <= MOST_ENTRIES && rows <= MOST_ROWS)) {
        return shape;
      }
      shape = shape.with(longest, length - length / LEAST_LENGTH);
    }
  }

  /** One index at random from each of so many equal ranges, so that no period aliases. */
  private static int[] spread(int count, int length, SplittableRandom random) {
    int[] indices = new int[count];
    for (int i = 0; i < count; i++) {
      indices[i] =
          random.nextInt((int) ((long) i * length / count), (int) ((i + 1L) * length / count));
    }
    return indices;
  }
}
