package dev.thresh.apps.foreground;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;

/**
 * Reads pictures at a few pixels, in units of noise. A background has only a handful of degrees of
 * freedom, so these pixels fix them as well as the whole frame would.
 */
final class Probe {
  /** Leaves some twenty pixels for each degree of freedom when half of the frame is hidden. */
  private static final int POINTS = 400;

  private final int[] points;

  private final float[] weights;

  Probe(Picture noise) {
    points = noise.grid.lattice(POINTS, 0);

    weights = new float[points.length * noise.grid.channels];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = 1 / noise.planes[i / points.length][points[i % points.length]];
    }
  }

  /** A matrix of zeros with room for so many pictures, one a row. */
  Matrix rows(int count) {
    return Matrix.zeros(Precision.SINGLE, count, weights.length);
  }

  /** Sets a row of such a matrix to a picture's difference from an origin. */
  void read(Picture picture, Picture origin, Matrix rows, int row) {
    float[] values = rows.buffer().floats();
    for (int i = 0; i < weights.length; i++) {
      int c = i / points.length;
      int pixel = points[i - c * points.length];
      values[row * weights.length + i] =
          (picture.planes[c][pixel] - origin.planes[c][pixel]) * weights[i];
    }
  }
}
