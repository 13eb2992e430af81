package dev.thresh.tensor;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A range of indices in each mode: a block or a tile of a tensor. Immutable. */
public final class Box implements Serializable {
  private static final long serialVersionUID = 1;

  private final int[] start;
  private final Shape shape;

  private Box(int[] start, Shape shape) {
    this.start = start;
    this.shape = shape;
  }

  /** All of a tensor of this shape. */
  public static Box whole(Shape shape) {
    return new Box(new int[shape.order()], shape);
  }

  /** The box of a given shape whose first entry has the index {@code start}. */
  public static Box at(int[] start, Shape shape) {
    return new Box(Arrays.copyOf(start, shape.order()), shape);
  }

  /** The length of each range. */
  public Shape shape() {
    return shape;
  }

  /** The number of entries, for a box that fits an array. */
  public int count() {
    return Math.toIntExact(shape.size());
  }

  /** The first index in a mode. */
  public int start(int mode) {
    return start[mode];
  }

  /** One past the last index in a mode. */
  public int end(int mode) {
    return start[mode] + shape.length(mode);
  }

  /** The number of indices in a mode. */
  public int length(int mode) {
    return shape.length(mode);
  }

  /** This box with the range {@code from} up to, but not including, {@code to} in one mode. */
  public Box with(int mode, int from, int to) {
    int[] moved = start.clone();
    moved[mode] = from;
    return new Box(moved, shape.with(mode, to - from));
  }

  /** Cuts along one mode into the fewest near-equal parts no longer than {@code longest}. */
  public List<Box> split(int mode, int longest) {
    int parts = Math.ceilDiv(length(mode), longest);
    if (parts == 1) {
      return List.of(this);
    }
    List<Box> boxes = new ArrayList<>(parts);
    for (long part = 0; part < parts; part++) {
      int from = start[mode] + (int) (part * length(mode) / parts);
      boxes.add(with(mode, from, start[mode] + (int) ((part + 1) * length(mode) / parts)));
    }
    return boxes;
  }

  /** Cuts into boxes no larger than {@code tile} in any mode, in row-major order. */
  public List<Box> tiles(Shape tile) {
    List<Box> boxes = List.of(this);
    for (int mode = 0; mode < shape.order(); mode++) {
      List<Box> finer = new ArrayList<>();
      for (Box box : boxes) {
        finer.addAll(box.split(mode, tile.length(mode)));
      }
      boxes = finer;
    }
    return boxes;
  }

  /** The shape of tiles of at most {@code entries} entries that keep the last modes whole. */
  public Shape rowTile(int entries) {
    int[] lengths = new int[shape.order()];
    int room = entries;
    for (int mode = lengths.length - 1; mode >= 0; mode--) {
      lengths[mode] = Math.min(room, length(mode));
      room /= lengths[mode];
    }
    return Shape.of(lengths);
  }

  /** Receives a stretch of entries that are neighbours both in a tensor and in a box of it. */
  @FunctionalInterface
  public interface Run {
    /** {@code count} entries lie at {@code offset} in the tensor and {@code at} in the box. */
    void accept(long offset, int at, int count);
  }

  /** Covers this box, within a row-major tensor of the given shape, with the fewest runs. */
  public void forEachRun(Shape tensor, Run run) {
    int split = 0;
    for (int mode = 0; mode < start.length; mode++) {
      Objects.checkFromIndexSize(start[mode], length(mode), tensor.length(mode));
      split = length(mode) < tensor.length(mode) ? mode : split;
    }
    int length = Math.toIntExact(shape.size(split, start.length));
    int[] index = new int[split];
    long offset = tensor.offset(start);
    for (int at = 0, count = count(); at < count; at += length) {
      run.accept(offset, at, length);
      for (int mode = split - 1; mode >= 0; mode--) {
        offset += tensor.stride(mode);
        if (++index[mode] < length(mode)) {
          break;
        }
        offset -= index[mode] * tensor.stride(mode);
        index[mode] = 0;
      }
    }
  }

  @Override
  public String toString() {
    return shape + " at " + Arrays.toString(start);
  }
}
