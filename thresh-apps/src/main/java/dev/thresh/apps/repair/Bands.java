package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import java.util.Arrays;

/**
 * The slices of one mode seen as bands that mix a few pictures: the noise of each band, and the
 * subspace that stands above the noise.
 *
 * @param deviations the noise of each band
 * @param basis orthonormal columns, for bands that have been divided by their deviations
 */
@SuppressWarnings("ArrayRecordComponent")
record Bands(double[] deviations, Matrix basis) {

  /** This share of each band's energy keeps the inverse finite if the bands are dependent. */
  private static final double RIDGE = 1e-6;

  /**
   * Takes as noise what the other bands cannot predict, which is too much if they are few.
   *
   * @param gram the Gram matrix of the bands over so many cells
   * @param limits deviations that the noise is known not to exceed
   * @param margin the subspace holds what has this multiple of the Marchenko-Pastur edge
   */
  static Bands of(Matrix gram, int cells, double[] limits, double margin) {
    int count = limits.length;
    Matrix definite = gram.copy();
    for (int band = 0; band < count; band++) {
      definite.set(band, band, gram.get(band, band) * (1 + RIDGE) + Float.MIN_NORMAL);
    }
    Matrix inverse = Lapack.solvePositive(definite, Matrix.identity(count));
    double[] errors = new double[count];
    Arrays.setAll(errors, band -> 1 / inverse.get(band, band) / Math.max(1, cells - count));
    double[] deviations = new double[count];
    Arrays.setAll(deviations, band -> Math.min(limits[band], Math.sqrt(errors[band])));
    // The error of a prediction includes the noise of the predictors, by the band's leverage.
    double[] leverage = above(gram, cells, deviations, Math.max(1, margin)).squaredRowNorms();
    Arrays.setAll(
        deviations,
        band ->
            Math.min(limits[band], Math.sqrt(errors[band] * Math.max(0.5, 1 - leverage[band]))));
    return new Bands(deviations, above(gram, cells, deviations, margin));
  }

  private static Matrix above(Matrix gram, int cells, double[] deviations, double margin) {
    double[] scales = Arrays.stream(deviations).map(deviation -> 1 / deviation).toArray();
    Lapack.Eigen eigen = Lapack.eigen(gram.copy().scaleRows(scales).scaleColumns(scales));
    double edge = margin * Math.pow(Math.sqrt(cells) + Math.sqrt(scales.length), 2);
    long rank = Arrays.stream(eigen.values()).filter(value -> value > edge).count();
    return eigen.vectors().columns(0, (int) Math.max(1, rank)).copy();
  }

  int rank() {
    return basis.columns();
  }

  /** The matrix that takes bands to pictures with unit noise, if that of the bands is scaled. */
  Matrix analysis(double scale) {
    double[] scales = Arrays.stream(deviations).map(deviation -> 1 / (scale * deviation)).toArray();
    return basis.copy().scaleRows(scales).transpose().copy(Precision.SINGLE);
  }

  /** The way back. */
  Matrix synthesis(double scale) {
    double[] scales = Arrays.stream(deviations).map(deviation -> scale * deviation).toArray();
    return basis.copy(Precision.SINGLE).scaleRows(scales);
  }
}
