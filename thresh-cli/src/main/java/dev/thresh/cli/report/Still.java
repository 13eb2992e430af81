package dev.thresh.cli.report;

import dev.thresh.io.Frame;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.zip.Deflater;

/**
 * One frame, its background and its mask, reduced so that no foreground is lost.
 *
 * @param shape that of a video of this frame alone, at full size
 * @param step how many pixels a cell covers each way
 * @param cells in {@link CellFormat#BYTES}, not yet deflated
 * @param moving the least box of that video that holds the foreground; all of it if there is none
 */
@SuppressWarnings("ArrayRecordComponent")
record Still(Shape shape, int step, byte[] cells, Box moving) {
  /** The busiest frames fit the page at this size even if they do not compress. */
  private static final int MOST_PIXELS = 85_000;

  static Still of(Frame frame, Frame background, Frame mask) {
    int width = frame.width();
    int height = frame.height();
    int channels = background.channels();
    int step = 1;
    while (Math.ceilDiv(width, step) * Math.ceilDiv(height, step) > MOST_PIXELS) {
      step++;
    }
    int across = Math.ceilDiv(width, step);
    int[] chosen = new int[across * Math.ceilDiv(height, step)];
    for (int cell = 0; cell < chosen.length; cell++) {
      chosen[cell] = (cell / across * width + cell % across) * step;
    }
    byte[] moves = mask.pixels();
    int top = height;
    int left = width;
    int bottom = 0;
    int right = 0;
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        if (moves[y * width + x] != 0) {
          int cell = y / step * across + x / step;
          chosen[cell] = moves[chosen[cell]] != 0 ? chosen[cell] : y * width + x;
          top = Math.min(top, y);
          left = Math.min(left, x);
          bottom = y + 1;
          right = Math.max(right, x + 1);
        }
      }
    }
    Shape shape = Shape.of(1, height, width, channels);
    Box whole = Box.whole(shape);
    Box moving = bottom == 0 ? whole : whole.with(1, top, bottom).with(2, left, right);
    return new Still(shape, step, cells(chosen, frame, background, moves), moving);
  }

  private static byte[] cells(int[] chosen, Frame frame, Frame background, byte[] moves) {
    int channels = background.channels();
    int count = chosen.length * channels;
    byte[] cells = new byte[CellFormat.bytesPerCell(true) * count];
    int at = 0;
    for (int pixel : chosen) {
      for (int channel = 0; channel < channels; channel++, at++) {
        cells[at] = frame.pixels()[pixel * frame.channels() + channel % frame.channels()];
        cells[count + at] = (byte) (background.pixels()[pixel * channels + channel] - cells[at]);
        cells[2 * count + at] = (byte) (moves[pixel] != 0 ? Specimen.OUTLIER : Specimen.ORDINARY);
      }
    }
    return cells;
  }

  /** As the frame of that number. */
  Excerpt at(int frame) {
    Lattice lattice =
        Lattice.over(Box.whole(shape).with(0, frame, frame + 1), new int[] {1, step, step, 1});
    return Excerpt.of(0, lattice, CellFormat.deflate(cells, Deflater.BEST_SPEED));
  }
}
