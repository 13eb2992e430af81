package dev.thresh.apps.foreground;

import java.util.Arrays;

/** The pixels at which a video is analysed, numbered row by row. Immutable. */
final class PixelGrid {
  final int width;
  final int height;
  final int channels;
  final int pixels;

  /** As bits: all pixels, and those that have a neighbour to their left or to their right. */
  final long[] all;

  final long[] withLeft;
  final long[] withRight;

  PixelGrid(int width, int height, int channels) {
    this.width = width;
    this.height = height;
    this.channels = channels;
    pixels = width * height;
    all = columns(0, width);
    withLeft = columns(1, width);
    withRight = columns(0, width - 1);
  }

  /** The number of values in a picture. */
  int entries() {
    return pixels * channels;
  }

  /** The pixel at a position, or the nearest one if that is outside. */
  int nearest(int x, int y) {
    return Math.max(0, Math.min(y, height - 1)) * width + Math.max(0, Math.min(x, width - 1));
  }

  /** The mean of a plane over the 3 x 3 pixels around one; the border is repeated. */
  float meanAround(float[] plane, int pixel) {
    int left = pixel - bit(withLeft, pixel);
    int right = pixel + bit(withRight, pixel);
    int up = pixel >= width ? -width : 0;
    int down = pixel < pixels - width ? width : 0;
    float above = plane[left + up] + plane[pixel + up] + plane[right + up];
    float below = plane[left + down] + plane[pixel + down] + plane[right + down];
    return (above + below + (plane[left] + plane[pixel] + plane[right])) * (1f / 9);
  }

  // A pixel's neighbours; at the border, the pixel itself.

  int left(int pixel) {
    return pixel - bit(withLeft, pixel);
  }

  int right(int pixel) {
    return pixel + bit(withRight, pixel);
  }

  int above(int pixel) {
    return pixel >= width ? pixel - width : pixel;
  }

  int below(int pixel) {
    return pixel < pixels - width ? pixel + width : pixel;
  }

  private static int bit(long[] words, int pixel) {
    return (int) (words[pixel >> 6] >>> pixel) & 1;
  }

  /** About {@code count} pixels on a lattice that keeps a margin from the border. */
  int[] lattice(int count, int margin) {
    int innerWidth = width - 2 * margin;
    int innerHeight = height - 2 * margin;
    // An odd step cannot lock on to the 8 x 8 blocks of a codec.
    int step = (int) Math.sqrt((double) innerWidth * innerHeight / count) | 1;
    int across = Math.ceilDiv(innerWidth, step);
    int down = Math.ceilDiv(innerHeight, step);
    int left = (width - 1 - (across - 1) * step) / 2;
    int top = (height - 1 - (down - 1) * step) / 2;
    int[] points = new int[across * down];
    for (int i = 0; i < points.length; i++) {
      points[i] = (top + i / across * step) * width + left + i % across * step;
    }
    return points;
  }

  /** A fifth of the pixels, a knight's move apart: they cross every line, and border the rest. */
  int[] knightsMoves() {
    int[] points = new int[Math.ceilDiv(width, 5) * height];
    int count = 0;
    for (int y = 0; y < height; y++) {
      for (int x = 2 * y % 5; x < width; x += 5) {
        points[count++] = y * width + x;
      }
    }
    return Arrays.copyOf(points, count);
  }

  private long[] columns(int from, int to) {
    long[] words = new long[Math.ceilDiv(pixels, Long.SIZE)];
    for (int row = 0; row < pixels; row += width) {
      PixelSet.fill(words, row + from, row + to, true);
    }
    return words;
  }
}
