package dev.thresh.apps.foreground;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;

/**
 * Pictures as the rows of one matrix for each channel, so that BLAS forms their weighted sums.
 * Threads may set different pictures at once.
 */
final class Stack {
  private final PixelGrid grid;
  private final float[][] channels;

  /** Room for so many pictures. */
  Stack(PixelGrid grid, int capacity) {
    this.grid = grid;
    channels = new float[grid.channels][capacity * grid.pixels];
  }

  void set(int index, Picture picture) {
    for (int c = 0; c < channels.length; c++) {
      System.arraycopy(picture.planes[c], 0, channels[c], index * grid.pixels, grid.pixels);
    }
  }

  void get(int index, Picture into) {
    for (int c = 0; c < channels.length; c++) {
      System.arraycopy(channels[c], index * grid.pixels, into.planes[c], 0, grid.pixels);
    }
  }

  /** Sets a picture to the weighted sum of the first pictures, one for each weight. */
  void combine(float[] weights, Picture into) {
    for (int c = 0; c < channels.length; c++) {
      Matrix pictures = rows(channels[c], weights.length);
      Blas.gemv(pictures.transpose(), Buffer.wrap(weights), Buffer.wrap(into.planes[c]));
    }
  }

  /** Sets the first pictures of another stack to such sums, one for each row of weights. */
  void combine(Matrix weights, Stack into) {
    Matrix single = weights.copy(Precision.SINGLE);
    for (int c = 0; c < channels.length; c++) {
      Matrix sums = rows(into.channels[c], weights.rows());
      Blas.gemm(1, single, rows(channels[c], weights.columns()), 0, sums);
    }
  }

  private Matrix rows(float[] values, int count) {
    return Matrix.of(Buffer.wrap(values), count, grid.pixels);
  }
}
