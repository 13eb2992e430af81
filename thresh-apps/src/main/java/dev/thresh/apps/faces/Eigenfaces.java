package dev.thresh.apps.faces;

import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Spectrum;

/**
 * A Gaussian model of some faces: uncentred principal components, of which the first is the mean
 * face. The arrays are never changed.
 *
 * @param pictures a row each, in single precision, orthogonal and of mean square 1
 * @param precisions the square of the first coefficient over the variance of each; 0 for the first,
 *     since a picture may have any brightness
 */
@SuppressWarnings("ArrayRecordComponent")
record Eigenfaces(Matrix pictures, double[] precisions) {
  /**
   * The leading components of some patterns.
   *
   * @param patterns a row each, in the coordinates of a Tucker model's row and column factors
   * @param factors those two factors
   */
  static Eigenfaces of(Matrix patterns, Resampling.Window factors, int mostRank) {
    Matrix exact = patterns.copy(Precision.DOUBLE);
    boolean few = exact.rows() < exact.columns();
    Spectrum spectrum = Spectrum.ofGram(few ? exact.gram() : exact.transpose().gram());
    int rank = Math.clamp(spectrum.rank(), 1, mostRank);
    Matrix leading = spectrum.vectors().columns(0, rank);
    Matrix directions = few ? Lapack.qr(exact.transpose().times(leading)).q() : leading;
    Matrix pictures = factors.applyToRows(directions.transpose().copy(Precision.SINGLE));
    double brightness = 0;
    for (int pixel = 0; pixel < pictures.columns(); pixel++) {
      brightness += pictures.get(0, pixel);
    }
    double scale = Math.copySign(Math.sqrt(pictures.columns()), brightness);
    pictures.buffer().scale(scale, pictures.buffer().length());
    double[] precisions = new double[rank];
    for (int k = 1; k < rank; k++) {
      precisions[k] = Math.pow(spectrum.values()[0] / spectrum.values()[k], 2);
    }
    return new Eigenfaces(pictures, precisions);
  }

  int rank() {
    return precisions.length;
  }

  /** These moved a little, which leaves them nearly orthogonal. */
  Eigenfaces through(Resampling.Window view) {
    return new Eigenfaces(view.applyToRows(pictures), precisions);
  }
}
