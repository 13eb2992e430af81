package dev.thresh.sweep.summary;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.io.Serializable;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A fixed, evenly spread sample of a tensor's finite entries, in row-major order. Not to be
 * changed.
 *
 * @param offsets each entry's row-major position
 */
@SuppressWarnings("ArrayRecordComponent")
public record Sample(long[] offsets, double[] values) implements Serializable {
  /** Enough to know a median to 1%. Smaller tensors are taken whole. */
  public static final int SIZE = 1 << 15;

  static final Sample EMPTY = new Sample(new long[0], new double[0]);

  /** The finite entries of a tile among one drawn from each stretch of {@code stride}. */
  static Sample draw(Shape shape, Box tile, Buffer entries, long stride) {
    int[] positions = positions(shape, tile, stride);
    var drawn = new Sample(new long[positions.length], new double[positions.length]);
    int[] next = new int[2];
    tile.forEachRun(
        shape,
        (offset, at, count) -> {
          for (; next[0] < positions.length && positions[next[0]] < at + count; next[0]++) {
            drawn.offsets[next[1]] = offset + positions[next[0]] - at;
            drawn.values[next[1]] = entries.get(positions[next[0]]);
            next[1] += Double.isFinite(drawn.values[next[1]]) ? 1 : 0;
          }
        });
    return new Sample(Arrays.copyOf(drawn.offsets, next[1]), Arrays.copyOf(drawn.values, next[1]));
  }

  /**
   * One position in {@code stride} of a tile, ascending: the same each time, with no period to
   * alias.
   */
  public static int[] positions(Shape tensor, Box tile, long stride) {
    long corner = 0;
    for (int mode = 0; mode < tensor.order(); mode++) {
      corner = corner * tensor.length(mode) + tile.start(mode);
    }
    var random = new SplittableRandom(corner);
    int count = tile.count();
    int[] positions = new int[(int) (count / (double) stride + random.nextDouble())];
    for (int i = 0; i < positions.length; i++) {
      int from = (int) ((long) i * count / positions.length);
      positions[i] = random.nextInt(from, (int) ((i + 1L) * count / positions.length));
    }
    return positions;
  }

  /** The number of entries. */
  public int size() {
    return offsets.length;
  }

  /** At most so many of the entries, one from each of as many stretches. */
  public Sample thinned(int most) {
    if (size() <= most) {
      return this;
    }
    var random = new SplittableRandom(most);
    var fewer = new Sample(new long[most], new double[most]);
    for (int i = 0; i < most; i++) {
      int from = random.nextInt((int) ((long) i * size() / most), (int) ((i + 1L) * size() / most));
      fewer.offsets[i] = offsets[from];
      fewer.values[i] = values[from];
    }
    return fewer;
  }

  /** The entries of both, in order. */
  Sample plus(Sample other) {
    int size = size() + other.size();
    var all = new Sample(Arrays.copyOf(offsets, size), Arrays.copyOf(values, size));
    System.arraycopy(other.offsets, 0, all.offsets, size(), other.size());
    System.arraycopy(other.values, 0, all.values, size(), other.size());
    boolean mixed = size() > 0 && other.size() > 0 && offsets[size() - 1] > other.offsets[0];
    for (int own = size() - 1, next = other.size() - 1; mixed && next >= 0; ) {
      int to = own + next + 1;
      boolean later = own >= 0 && offsets[own] > other.offsets[next];
      all.offsets[to] = later ? offsets[own] : other.offsets[next];
      all.values[to] = later ? values[own--] : other.values[next--];
    }
    return all;
  }
}
