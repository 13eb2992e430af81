package dev.thresh.apps.repair;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Finds the sharp boxes of a field whose entries are rough: alike to one neighbour at most. */
final class RoughBoxes {
  /** Where rough entries are common, smaller boxes arise by chance. */
  private static final int LEAST = 24;

  /** A box that covers more, or as many scattered rough entries, may be the data. */
  private static final double MAX_SHARE = 0.35;

  /** A face stops moving once it has lost this score, or half its area. */
  private static final int PATIENCE = 6;

  /** A box starts from a run of rough entries that chance makes this rarely. */
  private static final double RARE_RUN = 1e-4;

  private final Canvas canvas;
  private final Grid grid;
  private final float[] values;
  private final int[] strides;
  private final float alike;
  private final BitSet seen = new BitSet();

  /** Entries are alike if they differ by so much at most. */
  RoughBoxes(Canvas canvas, double alike) {
    this.canvas = canvas;
    this.alike = (float) alike;
    grid = canvas.grid;
    values = canvas.observed;
    strides = grid.orderedStrides(3);
  }

  /** The boxes that pass a test, and at whose faces the share of rough entries falls by so much. */
  List<Box> find(double fall, Predicate<Box> test) {
    List<Box> boxes = new ArrayList<>();
    double usual = (canvas.sample(0).filter(i -> score(i) > 0).count() + 4.0) / Canvas.SAMPLE;
    if (usual > MAX_SHARE) {
      return boxes;
    }
    int run = (int) Math.max(3, Math.ceil(Math.log(RARE_RUN) / Math.log(usual)));
    int[] seeds = canvas.select(values.length, i -> score(i) > 0 && runAxis(i, run) >= 0);
    // A box that grew from a line has failed if it took in texture that the line crosses.
    for (boolean wide : new boolean[] {true, false}) {
      boxes.stream().flatMapToInt(grid::entries).forEach(seen::set);
      for (int seed : seeds) {
        int axis = runAxis(seed, run);
        if (axis >= 0) {
          Box line = move(move(runFrom(seed, axis, run), axis + 1, true), axis + 1, false);
          Box box = wide ? grow(line) : line;
          if (box.count() >= Math.min(LEAST, run * run) && standsOut(box, fall) && test.test(box)) {
            boxes.add(box);
          }
          grid.entries(box).forEach(seen::set);
        }
      }
      seen.clear();
    }
    return boxes;
  }

  /** The share of a box's entries that are rough. */
  double share(Box box) {
    return (1 + (double) score(box) / box.count()) / 2;
  }

  /** 1 if an entry is rough, 0 if it is unknown or in an earlier box, and otherwise -1. */
  private int score(int entry) {
    int near = 0;
    int far = 0;
    for (int k = strides.length - 1; k >= 0 && near < 2; k--) {
      float before = Math.abs(values[entry] - values[grid.wrapEntry(entry, -strides[k])]);
      float after = Math.abs(values[entry] - values[grid.wrapEntry(entry, strides[k])]);
      near += (before <= alike ? 1 : 0) + (after <= alike ? 1 : 0);
      far += (before > alike ? 1 : 0) + (after > alike ? 1 : 0);
    }
    return near > 1 ? -1 : far < 3 || seen.get(entry) ? 0 : 1;
  }

  private int score(Box box) {
    return grid.entries(box).map(this::score).sum();
  }

  /** An axis along which so many rough entries start at one, or -1. */
  private int runAxis(int entry, int length) {
    for (int axis = grid.axes() - 1; axis >= 0; axis--) {
      int count = 0;
      while (count < length && score(grid.wrapEntry(entry, count * grid.stride(axis))) > 0) {
        count++;
      }
      if (count == length && grid.neighbour(entry, 2 * axis, length - 1) >= 0) {
        return axis;
      }
    }
    return -1;
  }

  private Box runFrom(int entry, int axis, int length) {
    int[] corner = new int[grid.layout.order()];
    int[] lengths = new int[corner.length];
    Arrays.setAll(
        corner, mode -> mode == 0 ? entry / grid.cells : grid.coordinate(entry, mode - 1));
    Arrays.setAll(lengths, mode -> mode == axis + 1 ? length : 1);
    return Box.at(corner, Shape.of(lengths));
  }

  /** Moves one face at a time to where the box scores most, until none moves. */
  private Box grow(Box start) {
    Box box = start;
    for (int side = 0, still = 0; still < 2 * grid.axes(); side = (side + 1) % (2 * grid.axes())) {
      Box moved = move(box, side / 2 + 1, side % 2 == 0);
      still = moved.count() == box.count() ? still + 1 : 0;
      box = moved;
    }
    return box;
  }

  private Box move(Box box, int mode, boolean up) {
    int step = up ? 1 : -1;
    int face = up ? box.end(mode) - 1 : box.start(mode);
    int best = face;
    while (Math.abs(best - face) < box.length(mode) - 1
        && score(box.with(mode, best, best + 1)) < 0) {
      best -= step;
    }
    int gain = 0;
    int hopeless = -Math.max(PATIENCE, box.count() / box.length(mode) / 2);
    for (int at = best + step;
        at >= 0 && at < grid.layout.length(mode) && Math.abs(at - best) <= LEAST && gain > hopeless;
        at += step) {
      gain += score(box.with(mode, at, at + 1));
      best = gain > 0 ? at : best;
      gain = Math.min(gain, 0);
    }
    return up ? box.with(mode, box.start(mode), best + 1) : box.with(mode, best, box.end(mode));
  }

  /** Whether it has entries far above and far below the ring around it, as print has not. */
  boolean strays(Box box) {
    int[] inside = grid.entries(box).sorted().toArray();
    double[] near =
        grid.entries(around(box))
            .filter(i -> Arrays.binarySearch(inside, i) < 0)
            .mapToDouble(i -> values[i])
            .filter(Double::isFinite)
            .toArray();
    double low = Ranks.quantile(near, 0.1) - alike;
    double high = Ranks.quantile(near, 0.9) + alike;
    return Arrays.stream(inside).anyMatch(i -> values[i] < low)
        && Arrays.stream(inside).anyMatch(i -> values[i] > high);
  }

  private Box around(Box box) {
    Box around = box;
    for (int mode = 1; mode < grid.layout.order(); mode++) {
      around = grid.widen(around, mode, 2);
    }
    return around;
  }

  private boolean standsOut(Box box, double fall) {
    Box around = around(box);
    double inside = score(box);
    double outside = (score(around) - inside) / (around.count() - box.count());
    return (inside / box.count() - outside) / 2 > fall && box.count() < MAX_SHARE * grid.cells;
  }
}
