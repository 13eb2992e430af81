package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Recognises print and diagrams, whose strokes are as rough as noise and must not pass for it. */
final class Drawing {
  private static final int SAMPLE = 2048;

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
    var random = new SplittableRandom(0);
    int marks = 0;
    int solid = 0;
    for (int draw = 0; draw < SAMPLE; draw++) {
      int entry = random.nextInt(grid.entries());
      if (canvas.observed[entry] != 0) {
        int background = 0;
        for (int offset : box) {
          background += canvas.observed[grid.wrapEntry(entry, offset)] == 0 ? 1 : 0;
        }
        marks++;
        solid += background == 0 ? 1 : 0;
      }
    }
    return marks < (1 - MIN_BACKGROUND) * SAMPLE && solid <= MAX_SOLID * marks;
  }
}
