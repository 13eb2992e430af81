package dev.thresh.cli.report;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A grid of cells over a tensor.
 *
 * @param starts for each mode, the first index of each cell, ascending
 * @param widths for each mode, how many indices a cell covers
 */
@SuppressWarnings("ArrayRecordComponent")
record Lattice(int[][] starts, int[] widths) implements Serializable {
  /** Its multiples never fall into step with a period of the data. */
  private static final double GOLDEN = 0.6180339887498949;

  /** Cells that cover a box, and leave no entry of it out. */
  static Lattice over(Box box, int[] widths) {
    int[][] starts = new int[widths.length][];
    for (int mode = 0; mode < starts.length; mode++) {
      starts[mode] = new int[Math.ceilDiv(box.length(mode), widths[mode])];
      for (int cell = 0; cell < starts[mode].length; cell++) {
        starts[mode][cell] = box.start(mode) + cell * widths[mode];
      }
    }
    return new Lattice(starts, widths);
  }

  /** Single entries: so many indices of one mode, in about so many fibres all over the tensor. */
  static Lattice sample(Shape shape, int mode, int indices, double fibres) {
    int[][] starts = new int[shape.order()][];
    starts[mode] = uneven(shape.length(mode), indices);
    List<Integer> shortestFirst =
        IntStream.range(0, shape.order())
            .filter(other -> other != mode)
            .boxed()
            .sorted(Comparator.comparingInt(shape::length))
            .toList();
    int left = shortestFirst.size();
    for (int other : shortestFirst) {
      starts[other] = uneven(shape.length(other), (int) Math.round(Math.pow(fibres, 1.0 / left--)));
      fibres /= starts[other].length;
    }
    int[] widths = new int[starts.length];
    Arrays.fill(widths, 1);
    return new Lattice(starts, widths);
  }

  /** An irregular place in each of {@code count} equal parts of a mode, or all of a shorter one. */
  private static int[] uneven(int length, int count) {
    int[] indices = new int[Math.clamp(count, 1, length)];
    for (int i = 0; i < indices.length; i++) {
      long from = (long) i * length / indices.length;
      long to = (i + 1L) * length / indices.length;
      indices[i] = (int) from + (int) ((i + 1) * GOLDEN % 1 * (double) (to - from));
    }
    return indices;
  }

  Shape shape() {
    int[] lengths = new int[starts.length];
    Arrays.setAll(lengths, mode -> starts[mode].length);
    return Shape.of(lengths);
  }

  /** The cells, by their own positions, that reach into a box; null if none does. */
  @Nullable Box within(Box box) {
    int[] first = new int[starts.length];
    int[] lengths = new int[starts.length];
    for (int mode = 0; mode < first.length; mode++) {
      first[mode] = countBelow(starts[mode], box.start(mode) - widths[mode] + 1);
      lengths[mode] = countBelow(starts[mode], box.end(mode)) - first[mode];
      if (lengths[mode] == 0) {
        return null;
      }
    }
    return Box.at(first, Shape.of(lengths));
  }

  private static int countBelow(int[] ascending, int index) {
    if (index <= ascending[0] || index > ascending[ascending.length - 1]) {
      return index <= ascending[0] ? 0 : ascending.length;
    }
    int found = Arrays.binarySearch(ascending, index);
    return found >= 0 ? found : -found - 1;
  }
}
