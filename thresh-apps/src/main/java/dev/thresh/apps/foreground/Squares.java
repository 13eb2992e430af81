package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import java.util.function.IntConsumer;

/** A grid cut into squares. Those of the last row and column also take what is left over. */
final class Squares {
  /** Sixteen pixels seldom agree by chance, and still follow the shape of a person. */
  private static final int LEAST_SIDE = 4;

  /** Larger pictures get larger cells, so that the work on them stays the same. */
  private static final int MOST_CELLS = 2000;

  /** Has a pixel for each cell. */
  final PixelGrid grid;

  /** The pixels of each cell. */
  final int[][] pixels;

  /** The cell of each pixel. */
  final int[] of;

  Squares(PixelGrid fine) {
    int side = Math.max(LEAST_SIDE, (int) Math.ceil(Math.sqrt((double) fine.pixels / MOST_CELLS)));
    grid = new PixelGrid(Math.max(1, fine.width / side), Math.max(1, fine.height / side), 1);
    of = new int[fine.pixels];
    int[] sizes = new int[grid.pixels];
    for (int pixel = 0; pixel < fine.pixels; pixel++) {
      of[pixel] = grid.nearest(pixel % fine.width / side, pixel / fine.width / side);
      sizes[of[pixel]]++;
    }
    pixels = new int[grid.pixels][];
    for (int cell = 0; cell < grid.pixels; cell++) {
      pixels[cell] = new int[sizes[cell]];
    }
    for (int pixel = fine.pixels - 1; pixel >= 0; pixel--) {
      pixels[of[pixel]][--sizes[of[pixel]]] = pixel;
    }
  }

  /** Runs a task for each cell, in parallel. */
  void forEach(Workers workers, IntConsumer task) {
    workers.forEach(
        grid.height,
        row -> {
          for (int cell = row * grid.width; cell < (row + 1) * grid.width; cell++) {
            task.accept(cell);
          }
        });
  }
}
