package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Recognises print and diagrams, whose strokes are as rough as noise and must not pass for it. */
final class Drawing {

  /** The share of the entries that is background. */
  private static final double MIN_BACKGROUND = 0.6;

  /** The share of the others that lies within a solid shape, as most of a masked scan does. */
  private static final double MAX_SOLID = 0.25;

  private Drawing() {}

  /** Whether the data is thin marks on a background of one value, which is then the centre, 0. */
  static boolean fills(Canvas canvas) {
    Grid grid = canvas.grid;
    int[] strides = new int[Math.min(2, grid.axes())];
    Arrays.setAll(strides, i -> grid.stride(grid.axes() - 1 - i));
    int[] box = Grid.box(strides, 1);
    float[] values = canvas.observed;
    int[] marks = canvas.sample(0).filter(entry -> values[entry] != 0).toArray();
    IntPredicate solid =
        entry -> Arrays.stream(box).allMatch(by -> values[grid.wrapEntry(entry, by)] != 0);
    return marks.length < (1 - MIN_BACKGROUND) * Canvas.SAMPLE
        && Arrays.stream(marks).filter(solid).count() <= MAX_SOLID * marks.length;
  }
}
