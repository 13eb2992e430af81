package dev.thresh.tensor;

import dev.thresh.BadInputException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The length of each mode of a tensor. Modes count from 0. Immutable. */
public final class Shape implements Serializable {
  /** The most modes, as in NumPy 1. */
  public static final int MAX_ORDER = 32;

  /** The most entries: 2^50, so that no size in bytes overflows. */
  public static final long MAX_SIZE = 1L << 50;

  private static final long serialVersionUID = 1;

  private final int[] lengths;

  private Shape(int[] lengths) {
    this.lengths = lengths;
  }

  /**
   * The shape with these lengths.
   *
   * @throws BadInputException if it has no entries or is past a limit
   */
  public static Shape of(int... lengths) {
    long[] wide = new long[lengths.length];
    for (int mode = 0; mode < wide.length; mode++) {
      wide[mode] = lengths[mode];
    }
    return of(wide);
  }

  /** The same for lengths from a file's header, which may be anything. */
  public static Shape of(long[] lengths) {
    if (lengths.length < 1 || lengths.length > MAX_ORDER) {
      throw new BadInputException(
          "the array has " + lengths.length + " modes; it needs 1 to " + MAX_ORDER);
    }
    int[] narrow = new int[lengths.length];
    double size = 1;
    for (int mode = 0; mode < narrow.length; mode++) {
      if (lengths[mode] < 1) {
        throw new BadInputException("the shape " + Arrays.toString(lengths) + " has no entries");
      }
      size *= (double) lengths[mode];
      if (lengths[mode] > Integer.MAX_VALUE || size > (double) MAX_SIZE) {
        throw new BadInputException(
            "the shape "
                + Arrays.toString(lengths)
                + " is past the limits of 2^31 - 1 along a mode and 2^50 entries");
      }
      narrow[mode] = (int) lengths[mode];
    }
    return new Shape(narrow);
  }

  /** The number of modes. */
  public int order() {
    return lengths.length;
  }

  /** The length of one mode. */
  public int length(int mode) {
    return lengths[mode];
  }

  /** A copy of all the lengths. */
  public int[] lengths() {
    return lengths.clone();
  }

  /** The number of entries. */
  public long size() {
    return size(0, lengths.length);
  }

  /** The product of the lengths of modes {@code from} up to, but not including, {@code to}. */
  public long size(int from, int to) {
    long size = 1;
    for (int mode = from; mode < to; mode++) {
      size *= lengths[mode];
    }
    return size;
  }

  /** The rank that a mode's unfolding cannot exceed: the shorter of its sides. */
  public int fullRank(int mode) {
    return (int) Math.min(lengths[mode], size() / lengths[mode]);
  }

  /** The {@link #fullRank} of every mode. */
  public int[] fullRanks() {
    int[] ranks = new int[lengths.length];
    Arrays.setAll(ranks, this::fullRank);
    return ranks;
  }

  /** How far apart neighbours along a mode lie in row-major order. */
  public long stride(int mode) {
    return size(mode + 1, lengths.length);
  }

  /** Where an entry lies in row-major order. */
  public long offset(int... index) {
    if (index.length != lengths.length) {
      throw new IllegalArgumentException(Arrays.toString(index) + " is no index into " + this);
    }
    long offset = 0;
    for (int mode = 0; mode < lengths.length; mode++) {
      offset = offset * lengths[mode] + Objects.checkIndex(index[mode], lengths[mode]);
    }
    return offset;
  }

  /** This shape with another length for one mode. */
  public Shape with(int mode, int length) {
    int[] changed = lengths();
    changed[mode] = length;
    return of(changed);
  }

  /** The shape whose mode {@code k} is this one's mode {@code modes[k]}. */
  public Shape permute(int... modes) {
    int[] permuted = new int[lengths.length];
    long seen = 0;
    for (int k = 0; k < Math.min(modes.length, permuted.length); k++) {
      permuted[k] = lengths[modes[k]];
      seen |= 1L << modes[k];
    }
    if (modes.length != lengths.length || Long.bitCount(seen) != lengths.length) {
      throw new BadInputException(Arrays.toString(modes) + " is no order of the modes of " + this);
    }
    return new Shape(permuted);
  }

  /** The mode before which to cut two or more modes so that they form the squarest matrix. */
  public int squarestSplit(int from, int to) {
    int middle = from + 1;
    while (middle < to - 1 && size(from, middle + 1) <= size(middle, to)) {
      middle++;
    }
    return middle;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && Arrays.equals(lengths, shape.lengths);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(lengths);
  }

  /** The lengths, as in "181x217x181". */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("x");
    for (int length : lengths) {
      text.add(Integer.toString(length));
    }
    return text.toString();
  }
}
