package dev.thresh.apps.repair;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Where the unknown entries of a canvas lie, and how far they extend. */
final class Holes {
  private static final int SAMPLE = 4096;

  /** The gaps whose depth is measured. */
  private static final int PROBES = 64;

  /** Local windows bridge a gap that is narrower than this along some ordered axis. */
  private static final int NARROW = 12;

  /** Nothing bridges one that is this wide, or spans the data, along every axis. */
  private static final int WIDE = 64;

  /** Scattered gaps are taken not to make a pattern that is less likely than this. */
  private static final double BY_CHANCE = 1e-3;

  private final Grid grid;
  private final BitSet unknown;
  private final int[] sample;
  private final double knownShare;

  /** For each mode of the layout, its slices with no known entry. */
  private final BitSet[] empty;

  Holes(Canvas canvas) {
    grid = canvas.grid;
    unknown = new BitSet();
    byte[] kinds = canvas.kinds;
    for (int entry = 0; entry < kinds.length; entry++) {
      if (kinds[entry] == Kind.UNKNOWN) {
        unknown.set(entry);
      }
    }
    int count = unknown.cardinality();
    knownShare = 1 - (double) count / kinds.length;
    sample = new int[Math.min(count, SAMPLE)];
    var random = new SplittableRandom(0);
    for (int entry = -1, seen = 0, taken = 0; taken < sample.length; taken++) {
      for (long rank = ((long) taken * count + random.nextInt(count)) / sample.length;
          seen <= rank;
          seen++) {
        entry = unknown.nextSetBit(entry + 1);
      }
      sample[taken] = entry;
    }
    empty = new BitSet[grid.layout.order()];
    Arrays.setAll(empty, mode -> count == 0 ? new BitSet() : emptySlices(mode));
  }

  boolean exist() {
    return sample.length > 0;
  }

  boolean contain(int entry) {
    return unknown.get(entry);
  }

  IntStream stream() {
    return unknown.stream();
  }

  boolean touch(Box box) {
    return grid.entries(box).anyMatch(unknown::get);
  }

  double knownShare() {
    return knownShare;
  }

  /** An unknown entry at random. */
  int any(SplittableRandom random) {
    return sample[random.nextInt(sample.length)];
  }

  /** The lengths of the gap around an entry, in each mode of the layout, beyond chance. */
  int[] extent(int entry) {
    int[] lengths = grid.layout.lengths();
    for (int mode = 0; mode < lengths.length; mode++) {
      int run = run(entry, mode);
      boolean whole = run == lengths[mode] && Math.pow(1 - knownShare, run) < 0.05;
      // Scattered gaps with a known share p make runs of (2 - p) / p around one of them.
      lengths[mode] = whole ? run : Math.max(1, (int) (run * knownShare / (2 - knownShare)));
    }
    return lengths;
  }

  private int run(int entry, int mode) {
    int stride = (int) grid.layout.stride(mode);
    int length = grid.layout.length(mode);
    int at = entry / stride % length;
    int from = at;
    int to = at + 1;
    while (from > 0 && unknown.get(entry + (from - 1 - at) * stride)) {
      from--;
    }
    while (to < length && unknown.get(entry + (to - at) * stride)) {
      to++;
    }
    return to - from;
  }

  /** Whether some gaps span a whole axis, and lie in slices that are partly known. */
  boolean spanFibres() {
    return share(gap ->
        !isInEmptySlice(gap, true) && !allAxes(axis -> extent(gap)[axis + 1] < grid.length(axis)))
        > 0;
  }

  /** Whether the gaps are a scattered minority, for which held-out entries can speak. */
  boolean areScattered() {
    return knownShare > 0.6 && share(gap -> Shape.of(extent(gap)).size() > Grid.MAX_CHANNELS) < 0.1;
  }

  /** Whether an entry lies in a slice with nothing known: of an ordered mode, or of another. */
  boolean isInEmptySlice(int entry, boolean ordered) {
    for (int mode = 0; mode < empty.length; mode++) {
      if (grid.isOrderedMode(mode) == ordered
          && !empty[mode].isEmpty()
          && empty[mode].get((int) (entry / grid.layout.stride(mode) % grid.layout.length(mode)))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a quarter of the gaps are too deep for local windows. */
  boolean areDeep() {
    return share(gap -> allAxes(axis -> !grid.isOrdered(axis) || run(gap, axis + 1) >= NARROW))
        > 0.25;
  }

  /** The first unordered mode of the layout that has a slice with no known entry. */
  OptionalInt listWithEmptySlices() {
    return IntStream.range(0, empty.length)
        .filter(mode -> !grid.isOrderedMode(mode) && !empty[mode].isEmpty())
        .findFirst();
  }

  /** Why some gaps follow from no known entry, if the pattern alone shows that. */
  Optional<String> unsupported() {
    int mode = listWithEmptySlices().orElse(-1);
    if (mode >= 0) {
      int count = empty[mode].cardinality();
      return Optional.of(
          "mode %d has %d slice%s with no known entry, the first at index %d"
              .formatted(
                  grid.mode(mode - 1), count, count == 1 ? "" : "s", empty[mode].nextSetBit(0)));
    }
    return share(this::isWide) > 0
        ? Optional.of("a gap is too wide for the entries around it to say much of its middle")
        : Optional.empty();
  }

  /** Says so if a gap takes up a whole end of an ordered axis, as scattered ones would not. */
  Optional<String> extrapolated() {
    for (int axis = 0; axis < grid.axes(); axis++) {
      BitSet slices = empty[axis + 1];
      int last = grid.length(axis) - 1;
      int depth = Math.max(slices.nextClearBit(0), last - slices.previousClearBit(last));
      double chance = Math.pow(1 - knownShare, (double) depth * grid.fibres(axis));
      if (grid.isOrdered(axis) && chance < BY_CHANCE) {
        return Optional.of(
            "an end of mode %d has no known entry for %d step%s, and is extrapolated"
                .formatted(grid.mode(axis), depth, depth == 1 ? "" : "s"));
      }
    }
    return Optional.empty();
  }

  private boolean isWide(int gap) {
    int[] lengths = extent(gap);
    return allAxes(axis -> lengths[axis + 1] >= Math.min(WIDE, grid.length(axis)));
  }

  private BitSet emptySlices(int mode) {
    int stride = (int) grid.layout.stride(mode);
    int length = grid.layout.length(mode);
    var slices = new BitSet();
    slices.set(0, length);
    for (int entry = unknown.nextClearBit(0); entry < grid.entries(); ) {
      slices.clear(entry / stride % length);
      entry = unknown.nextClearBit((entry / stride + 1) * stride);
    }
    return slices;
  }

  private boolean allAxes(IntPredicate holds) {
    return IntStream.range(0, grid.axes()).allMatch(holds);
  }

  private double share(IntPredicate holds) {
    var random = new SplittableRandom(0);
    int count = 0;
    for (int probe = 0; probe < PROBES && exist(); probe++) {
      count += holds.test(any(random)) ? 1 : 0;
    }
    return (double) count / PROBES;
  }
}
