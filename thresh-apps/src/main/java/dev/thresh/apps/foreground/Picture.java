package dev.thresh.apps.foreground;

/**
 * Numbers on a grid, in grey levels: a plane of brightness and, in colour, two planes of colour
 * differences. Each plane is an array of its own, which lets loops over several vectorise.
 */
final class Picture {
  final PixelGrid grid;
  final float[][] planes;

  /** A picture of zeros. */
  Picture(PixelGrid grid) {
    this.grid = grid;
    planes = new float[grid.channels][grid.pixels];
  }

  static Picture[] array(PixelGrid grid, int count) {
    Picture[] pictures = new Picture[count];
    for (int i = 0; i < count; i++) {
      pictures[i] = new Picture(grid);
    }
    return pictures;
  }

  float[] brightness() {
    return planes[0];
  }

  void copyFrom(Picture source) {
    for (int c = 0; c < planes.length; c++) {
      System.arraycopy(source.planes[c], 0, planes[c], 0, grid.pixels);
    }
  }

  void copyFrom(Picture source, int[] pixels) {
    for (int c = 0; c < planes.length; c++) {
      for (int pixel : pixels) {
        planes[c][pixel] = source.planes[c][pixel];
      }
    }
  }

  /** How far a pixel is from one of another picture, or of this: the sum over the channels. */
  float distance(int pixel, Picture other, int otherPixel) {
    float sum = 0;
    for (int c = 0; c < planes.length; c++) {
      sum += Math.abs(planes[c][pixel] - other.planes[c][otherPixel]);
    }
    return sum;
  }

  /** Becomes the magnitude of its difference from another. */
  void distanceFrom(Picture other) {
    for (int c = 0; c < planes.length; c++) {
      distance(planes[c], other.planes[c]);
    }
  }

  private static void distance(float[] values, float[] others) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.abs(values[i] - others[i]);
    }
  }
}
