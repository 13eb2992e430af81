package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import java.util.ArrayList;
import java.util.List;

/**
 * That some channels of a cell are sound and the others corrupted. Sound residuals follow a
 * multivariate Student distribution, whose tails forgive edges and texture.
 *
 * @param sound a bit for each sound channel
 * @param ofCell whether one fault struck them all, so that their own priors do not apply
 * @param whitening rows whose products with the residuals are independent and of unit variance
 * @param errors for each corrupted channel, the row that gives its error from the residuals
 * @param density the distribution's density at 0, times the prior of a cell's fault
 */
record Hypothesis(int sound, boolean ofCell, Matrix whitening, Matrix errors, double density) {
  /** The degrees of freedom. At 4 small outliers are missed, and at 10 texture is flagged. */
  static final int FREEDOM = 6;

  /** Gamma((6 + k) / 2) / Gamma(3) for k sound channels. */
  private static final double[] GAMMA_RATIO = {1, 1.6616754852, 3, 5.8158641983, 12};

  /**
   * Every hypothesis for channels with this covariance; the last has all of them sound. A fault of
   * a whole cell gives it any colour, or only another brightness, as JPEG leaves of a speck.
   *
   * @param cellShare the share of the cells that have such a fault
   */
  static List<Hypothesis> all(Matrix covariance, double cellShare) {
    int channels = covariance.rows();
    List<Hypothesis> all = new ArrayList<>();
    Matrix none = Matrix.zeros(Precision.DOUBLE, 0, channels);
    all.add(new Hypothesis(0, false, none, Matrix.identity(channels), 1));
    if (cellShare > 0) {
      all.add(new Hypothesis(0, true, none, Matrix.identity(channels), cellShare / 2));
      Matrix hues = Basis.cosineVectors(channels).columns(1, channels);
      all.add(of(0, hues, covariance, cellShare / 2 / Math.sqrt(channels)));
    }
    for (int sound = 1; sound < 1 << channels; sound++) {
      Matrix selection = Matrix.zeros(Precision.DOUBLE, channels, Integer.bitCount(sound));
      for (int channel = 0, column = 0; channel < channels; channel++) {
        if ((sound >> channel & 1) == 1) {
          selection.set(channel, column++, 1);
        }
      }
      all.add(of(sound, selection, covariance, 1));
    }
    return all;
  }

  /** The hypothesis that leaves the residuals sound along the columns of a selection. */
  private static Hypothesis of(int sound, Matrix selection, Matrix covariance, double prior) {
    int channels = covariance.rows();
    int count = selection.columns();
    Lapack.Eigen eigen = Lapack.eigen(selection.transpose().times(covariance).times(selection));
    double[] scales = new double[count];
    double density = prior * GAMMA_RATIO[count];
    for (int i = 0; i < count; i++) {
      scales[i] = 1 / Math.sqrt(eigen.values()[i]);
      density *= scales[i] / Math.sqrt(FREEDOM * Math.PI);
    }
    Matrix whitening = selection.times(eigen.vectors().scaleColumns(scales));
    Matrix errors = Matrix.identity(channels).add(-1, covariance.times(whitening.gram()));
    return new Hypothesis(sound, sound == 0, whitening.transpose(), errors, density);
  }

  boolean isSound(int channel) {
    return (sound >> channel & 1) == 1;
  }
}
