package dev.thresh.apps.repair;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A tensor seen as cells of one to four channels. A very short mode, such as colour, becomes the
 * channels; the other modes longer than 1 are the axes of the grid. Working arrays hold one whole
 * channel after another.
 *
 * <p>Neighbours are found by adding strides, and wrap around from the end of one row to the start
 * of the next. That is wrong at the borders, where it only blurs statistics, and lets every loop
 * run over thousands of cells.
 */
final class Grid {
  /** Every subset of a cell's channels is tried as its corrupted part: 16 at most. */
  static final int MAX_CHANNELS = 4;

  final int channels;
  final int cells;
  final Shape shape;

  /** The shape of a working array: the channels, and then the axes. */
  final Shape layout;

  private final int channelMode;
  private final int[] modes;
  private final int[] strides;
  private final boolean[] ordered;

  /** The grid of a shape that has fewer than 2^31 entries. */
  Grid(Shape shape) {
    this.shape = shape;
    int[] longer = new int[shape.order()];
    int count = 0;
    int shortMode = -1;
    for (int mode = 0; mode < shape.order(); mode++) {
      if (shape.length(mode) > 1) {
        longer[count++] = mode;
        shortMode = shape.length(mode) <= MAX_CHANNELS ? count - 1 : shortMode;
      }
    }
    channelMode = count > 1 && shortMode >= 0 ? longer[shortMode] : -1;
    if (channelMode >= 0) {
      System.arraycopy(longer, shortMode + 1, longer, shortMode, --count - shortMode);
    }
    modes = Arrays.copyOf(longer, Math.max(1, count));
    channels = channelMode < 0 ? 1 : shape.length(channelMode);
    cells = (int) (shape.size() / channels);
    strides = new int[modes.length];
    for (int axis = 0, stride = cells; axis < modes.length; axis++) {
      stride /= length(axis);
      strides[axis] = stride;
    }
    ordered = new boolean[modes.length];
    int[] lengths = new int[modes.length + 1];
    Arrays.setAll(lengths, i -> i == 0 ? channels : length(i - 1));
    layout = Shape.of(lengths);
  }

  int axes() {
    return modes.length;
  }

  int entries() {
    return cells * channels;
  }

  /** The tensor's mode that an axis stands for; for -1, that of the channels. */
  int mode(int axis) {
    return axis < 0 ? channelMode : modes[axis];
  }

  int length(int axis) {
    return shape.length(modes[axis]);
  }

  int stride(int axis) {
    return strides[axis];
  }

  /** The index along an axis of a cell, or of an entry of a working array. */
  int coordinate(int entry, int axis) {
    return entry / strides[axis] % length(axis);
  }

  boolean isOrdered(int axis) {
    return ordered[axis];
  }

  /** The same for a mode of the layout, whose first counts the channels. */
  boolean isOrderedMode(int mode) {
    return mode > 0 && ordered[mode - 1];
  }

  /** Covers the layout with windows that overlap along the ordered axes. */
  List<Piece> cover(int[] lengths) {
    int[] margins = new int[lengths.length];
    Arrays.setAll(margins, mode -> isOrderedMode(mode) ? lengths[mode] / 12 : 0);
    return Piece.cover(layout, lengths, margins);
  }

  int orderedAxes() {
    return orderedStrides(axes()).length;
  }

  /** The ordered axis if there is just one, and otherwise -1. */
  int seriesAxis() {
    return orderedAxes() == 1 ? IntStream.range(0, axes()).filter(this::isOrdered).sum() : -1;
  }

  /** Whether some axis is unordered, as in a table. Otherwise the data is a field. */
  boolean hasList() {
    return orderedAxes() < axes();
  }

  List<Integer> unorderedModes() {
    return IntStream.range(0, axes()).filter(axis -> !ordered[axis]).mapToObj(this::mode).toList();
  }

  void setOrdered(int axis, boolean inOrder) {
    ordered[axis] = inOrder;
  }

  /** The entry at a distance towards one of the sides, two an axis, or -1 past the border. */
  int neighbour(int entry, int side, int distance) {
    int axis = side / 2;
    int shift = side % 2 == 0 ? distance : -distance;
    int index = coordinate(entry, axis) + shift;
    return index < 0 || index >= length(axis) ? -1 : entry + shift * stride(axis);
  }

  /** How many fibres run along an axis, in all channels. */
  int fibres(int axis) {
    return entries() / length(axis);
  }

  /** The first entry of a fibre. */
  int fibreStart(int axis, int fibre) {
    return fibre / strides[axis] * strides[axis] * length(axis) + fibre % strides[axis];
  }

  /** The entries of a box of the layout. */
  IntStream entries(Box box) {
    int[] entries = {0};
    for (int mode = 0; mode < layout.order(); mode++) {
      entries = repeat(entries, (int) layout.stride(mode), box.start(mode), box.length(mode));
    }
    return IntStream.of(entries);
  }

  /** A box with so many more indices at both ends of a mode of the layout, where there are any. */
  Box widen(Box box, int mode, int by) {
    return box.with(
        mode, Math.max(0, box.start(mode) - by), Math.min(box.end(mode) + by, layout.length(mode)));
  }

  /** The entries of a fibre. */
  IntStream fibre(int axis, int fibre) {
    int start = fibreStart(axis, fibre);
    return IntStream.range(0, length(axis)).map(i -> start + i * strides[axis]);
  }

  /** The entries at one index of an axis, in all channels. */
  IntStream slice(int axis, int index) {
    return IntStream.range(0, fibres(axis)).map(i -> fibreStart(axis, i) + index * strides[axis]);
  }

  /** The fibre that holds an entry. */
  int fibreOf(int axis, int entry) {
    return entry / (strides[axis] * length(axis)) * strides[axis] + entry % strides[axis];
  }

  /** Where the entry at a row-major position of the tensor lies in a working array. */
  int entry(int position) {
    if (channelMode < 0) {
      return position;
    }
    int inner = (int) shape.stride(channelMode);
    int outer = position / inner;
    return outer % channels * cells + outer / channels * inner + position % inner;
  }

  /** The indices in the tensor of an entry of a working array. */
  int[] indices(int entry) {
    int[] indices = new int[shape.order()];
    for (int axis = channelMode < 0 ? 0 : -1; axis < axes(); axis++) {
      indices[mode(axis)] = axis < 0 ? entry / cells : coordinate(entry, axis);
    }
    return indices;
  }

  /** The cell so many places further on. */
  int wrap(int cell, int offset) {
    return modulo((long) cell + offset, cells);
  }

  /** The entry so many places further on, which at the ends is in another channel. */
  int wrapEntry(int entry, int offset) {
    return modulo((long) entry + offset, entries());
  }

  private static int modulo(long index, int length) {
    return index >= 0 && index < length ? (int) index : Math.floorMod(index, length);
  }

  /** Copies a run of cells of one channel of a working array, wrapping around its end. */
  void read(float[] array, int channel, int cell, float[] into, int count) {
    for (int done = 0, from = cell; done < count; from = 0) {
      int length = Math.min(count - done, cells - from);
      System.arraycopy(array, channel * cells + from, into, done, length);
      done += length;
    }
  }

  /** The strides of the last ordered axes, {@code most} at most. */
  int[] orderedStrides(int most) {
    int[] found = new int[axes()];
    int count = 0;
    for (int axis = 0; axis < axes(); axis++) {
      found[count] = strides[axis];
      count += ordered[axis] ? 1 : 0;
    }
    return Arrays.copyOfRange(found, Math.max(0, count - most), count);
  }

  /** The axes other than those with two strides. */
  int[] axesAcross(int one, int other) {
    return IntStream.range(0, axes())
        .filter(axis -> strides[axis] != one && strides[axis] != other)
        .toArray();
  }

  /** The offsets of all the cells within a radius along each of some strides, 0 among them. */
  static int[] box(int[] strides, int radius) {
    int[] offsets = {0};
    for (int stride : strides) {
      offsets = repeat(offsets, stride, -radius, 2 * radius + 1);
    }
    return offsets;
  }

  /** The offsets of the cells next to one along some strides, and across the corners. */
  static int[] ring(int... strides) {
    return Arrays.stream(box(strides, 1)).filter(offset -> offset != 0).toArray();
  }

  /** Each offset moved by {@code count} successive multiples of a stride. */
  static int[] repeat(int[] offsets, int stride, int first, int count) {
    int[] moved = new int[offsets.length * count];
    for (int i = 0; i < moved.length; i++) {
      moved[i] = offsets[i / count] + (first + i % count) * stride;
    }
    return moved;
  }
}
