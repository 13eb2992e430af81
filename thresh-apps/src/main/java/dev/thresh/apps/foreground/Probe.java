package dev.thresh.apps.foreground;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;

/**
 * Reads pictures at a few pixels, in units of noise. A background has only a handful of degrees of
 * freedom, so these pixels fix them as well as the whole frame would.
 */
final class Probe {
  /** Leaves some fifty pixels for each degree of freedom when half of the frame is hidden. */
  private static final int POINTS = 800;

  private final int[] points;
  private final int channels;
  private final float[] weights;

  Probe(Picture noise) {
    points = noise.grid.lattice(POINTS, 0);
    channels = noise.grid.channels;
    weights = new float[points.length * channels];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = 1 / noise.planes[i / points.length][points[i % points.length]];
    }
  }

  /** One row for each picture: its difference from the origin. */
  Matrix read(Picture[] pictures, int count, Picture origin) {
    float[] rows = new float[count * weights.length];
    for (int t = 0; t < count; t++) {
      for (int c = 0; c < channels; c++) {
        read(pictures[t].planes[c], origin.planes[c], c * points.length, rows, t * weights.length);
      }
    }
    return Matrix.of(Buffer.wrap(rows), count, weights.length);
  }

  private void read(float[] plane, float[] origin, int first, float[] rows, int row) {
    for (int i = 0; i < points.length; i++) {
      rows[row + first + i] = (plane[points[i]] - origin[points[i]]) * weights[first + i];
    }
  }
}
