package dev.thresh.solve.projection;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import java.util.Arrays;

/** The box that a model's own samples fill, along their principal axes. Immutable. */
final class Population {
  /** The share of samples at either end that may have been anomalies themselves. */
  private static final double TRIMMED = 0.02;

  /** The box is wider than the samples by so many of their standard deviations. */
  private static final double MARGIN = 1;

  private final Matrix axes;
  private final double[] middles;
  private final double[] reaches;

  /** Takes the samples' coordinates, one a row. */
  Population(Matrix samples) {
    int count = samples.rows();
    Matrix ones = Matrix.zeros(Precision.DOUBLE, count, 1);
    ones.buffer().fill(1, count);
    Matrix centred = samples.copy();
    Blas.gemm(-1.0 / count, ones, ones.transpose().times(samples), 1, centred);
    centred
        .buffer()
        .scale(1 / Math.max(centred.norm(), Double.MIN_NORMAL), centred.buffer().length());
    axes = Lapack.eigen(centred.transpose().gram()).vectors().transpose();
    Matrix along = axes.times(samples.transpose());
    middles = new double[axes.rows()];
    reaches = new double[axes.rows()];
    for (int axis = 0; axis < middles.length; axis++) {
      double[] sorted = along.rows(axis, axis + 1).copy().buffer().doubles();
      Arrays.sort(sorted);
      int trimmed = (int) (TRIMMED * count);
      double low = sorted[trimmed];
      double high = sorted[count - 1 - trimmed];
      double deviation = (sorted[(int) (0.84 * count)] - sorted[(int) (0.16 * count)]) / 2;
      middles[axis] = (low + high) / 2;
      reaches[axis] = (high - low) / 2 + MARGIN * deviation;
    }
  }

  /** How far a sample lies outside the box. */
  double distance(double[] coordinates) {
    double[] along = new double[middles.length];
    Blas.gemv(axes, Buffer.wrap(coordinates), Buffer.wrap(along));
    double squares = 0;
    for (int axis = 0; axis < along.length; axis++) {
      squares += Math.pow(Math.max(0, Math.abs(along[axis] - middles[axis]) - reaches[axis]), 2);
    }
    return Math.sqrt(squares);
  }
}
