package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.tensor.Spectrum;

/**
 * A Gaussian model of some faces: uncentred principal components, of which the first is the mean
 * face. The arrays are never changed.
 *
 * @param directions a row each, in single precision and in the coordinates of the factors. As
 *     pictures they are orthogonal and of mean square 1.
 * @param factors a Tucker model's for rows and columns. Products through them stay in the cache.
 * @param precisions the square of the first coefficient over the variance of each; 0 for the first,
 *     since a picture may have any brightness
 */
@SuppressWarnings("ArrayRecordComponent")
record Eigenfaces(Matrix directions, Resampling.Window factors, double[] precisions) {
  /** The leading components of some patterns, which are rows in the factors' coordinates. */
  static Eigenfaces of(Matrix patterns, Resampling.Window factors, int mostRank) {
    Matrix exact = patterns.copy(Precision.DOUBLE);
    boolean few = exact.rows() < exact.columns();
    Spectrum spectrum = Spectrum.ofGram(few ? exact.gram() : exact.transpose().gram());
    int rank = Math.clamp(spectrum.rank(), 1, mostRank);
    Matrix leading = spectrum.vectors().columns(0, rank);
    Matrix columns = few ? Lapack.qr(exact.transpose().times(leading)).q() : leading;
    Matrix directions = columns.transpose().copy(Precision.SINGLE);
    float[] mean = factors.applyToRows(directions.rows(0, 1).copy()).buffer().floats();
    double brightness = 0;
    for (float pixel : mean) {
      brightness += pixel;
    }
    double scale = Math.copySign(Math.sqrt(mean.length), brightness);
    directions.buffer().scale(scale, directions.buffer().length());
    double[] precisions = new double[rank];
    for (int k = 1; k < rank; k++) {
      precisions[k] = Math.pow(spectrum.values()[0] / spectrum.values()[k], 2);
    }
    return new Eigenfaces(directions, factors, precisions);
  }

  int rank() {
    return precisions.length;
  }

  /** Two buffers of a picture's size or more. New ones at every step would flush the cache. */
  record Scratch(Buffer half, Buffer reduced) {}

  /** Sets a picture to the sum of these, each times its coefficient. */
  void combine(float[] coefficients, Matrix picture, Scratch scratch) {
    Blas.gemv(directions.transpose(), Buffer.wrap(coefficients), scratch.reduced);
    factors.apply(reduced(scratch), picture, scratch.half);
  }

  /** The inner product of a picture with each of these. */
  float[] products(Matrix picture, Scratch scratch) {
    Matrix half = Matrix.of(scratch.half, factors.rows().columns(), picture.columns());
    Blas.gemm(1, factors.rows().transpose(), picture, 0, half);
    Blas.gemm(1, half, factors.columns(), 0, reduced(scratch));
    float[] products = new float[rank()];
    Blas.gemv(directions, scratch.reduced, Buffer.wrap(products));
    return products;
  }

  private Matrix reduced(Scratch scratch) {
    return Matrix.of(scratch.reduced, factors.rows().columns(), factors.columns().columns());
  }

  /** These with factors that are moved a little, which leaves them nearly orthogonal. */
  Eigenfaces through(Resampling.Window moved) {
    return new Eigenfaces(directions, moved, precisions);
  }
}
