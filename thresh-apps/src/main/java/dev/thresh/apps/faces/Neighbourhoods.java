package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;

/** Local averages in pictures of one size. Immutable. */
final class Neighbourhoods {
  private static final Shape CELLS = Shape.of(16, 16);

  /** The deviation of a cell's Gaussian average, as a share of the picture's side. */
  private static final double REACH = 0.06;

  /** The same for interpolation: a pixel of {@link Ridges}. */
  private static final double BESIDE = 1.0 / Ridges.SIDE;

  /** Where the weights beside a pixel average this, interpolation fades halfway to 0. */
  private static final float FADING = 0.05f;

  private final Resampling.Window pooling;
  private final Resampling.Window spreading;
  private final Resampling.Window blur;

  Neighbourhoods(Shape size) {
    pooling = Resampling.blur(size, CELLS, REACH);
    spreading = Resampling.window(CELLS, size, 0, 0, 1);
    blur = Resampling.blur(size, size, BESIDE);
  }

  /** Cells that all hold one value. */
  static Matrix even(double value) {
    Matrix cells = Matrix.zeros(Precision.SINGLE, CELLS.length(0), CELLS.length(1));
    cells.buffer().fill(value, (int) CELLS.size());
    return cells;
  }

  /** The mean of a picture about each cell of a coarse grid. */
  Matrix means(Matrix picture, Buffer scratch) {
    Matrix cells = even(0);
    pooling.apply(picture, cells, scratch);
    return cells;
  }

  /** Interpolates the cells at every pixel. */
  void spread(Matrix cells, Matrix picture, Buffer scratch) {
    spreading.apply(cells, picture, scratch);
  }

  /** Normalised convolution: the weighted mean beside each pixel, given values times weights. */
  float[] interpolate(Matrix weighted, Matrix weights) {
    float[] means = blur.apply(weighted).buffer().floats();
    float[] totals = blur.apply(weights).buffer().floats();
    for (int i = 0; i < means.length; i++) {
      means[i] /= totals[i] + FADING;
    }
    return means;
  }
}
