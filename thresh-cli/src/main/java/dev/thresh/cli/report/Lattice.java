package dev.thresh.cli.report;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some indices of each mode, ascending, and so all the entries that they combine into. */
@SuppressWarnings("ArrayRecordComponent")
record Lattice(int[][] indices) implements Serializable {
  /** Its multiples never fall into step with a period of the data. */
  private static final double GOLDEN = 0.6180339887498949;

  /** The middles of {@code count} equal parts of a mode, or all of a shorter one. */
  static int[] even(int length, int count) {
    int[] indices = new int[Math.clamp(count, 1, length)];
    Arrays.setAll(indices, i -> (int) ((2L * i + 1) * length / (2L * indices.length)));
    return indices;
  }

  /** The same at an irregular place in each part. */
  static int[] uneven(int length, int count) {
    int[] indices = new int[Math.clamp(count, 1, length)];
    for (int i = 0; i < indices.length; i++) {
      long from = (long) i * length / indices.length;
      long to = (i + 1L) * length / indices.length;
      indices[i] = (int) from + (int) ((i + 1) * GOLDEN % 1 * (double) (to - from));
    }
    return indices;
  }

  Shape shape() {
    int[] lengths = new int[indices.length];
    Arrays.setAll(lengths, mode -> indices[mode].length);
    return Shape.of(lengths);
  }

  /** The part of this lattice, in its own positions, that lies in a box; null if none does. */
  @Nullable Box within(Box box) {
    int[] start = new int[indices.length];
    int[] lengths = new int[indices.length];
    for (int mode = 0; mode < start.length; mode++) {
      start[mode] = countBelow(mode, box.start(mode));
      lengths[mode] = countBelow(mode, box.end(mode)) - start[mode];
      if (lengths[mode] == 0) {
        return null;
      }
    }
    return Box.at(start, Shape.of(lengths));
  }

  private int countBelow(int mode, int index) {
    int found = Arrays.binarySearch(indices[mode], index);
    return found >= 0 ? found : -found - 1;
  }
}
