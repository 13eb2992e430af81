package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/**
 * The Gaussian prior of a whitened Tucker model, with its variances learnt from the model itself
 * (empirical Bayes). It bounds the model where no entry does, and lets real data take higher ranks.
 *
 * <p>A factor's rows share one covariance. Maximising over it leaves the penalty (n - r) / 2 times
 * the sum of log(s^2 + e) over the mode's singular values s, where e is what noise adds to s^2. The
 * core's entries have a separable variance, which makes the fit a Wiener filter.
 */
final class TuckerPrior {
  private static final int ROUNDS = 3;

  /** The precision of each entry of the core, relative to that of the data. */
  final double[] core;

  /** The same for each column of each factor. */
  final double[][] columns;

  /**
   * Learns the variances.
   *
   * @param estimate the core as the data alone would have it
   * @param dispersion the variance of its error, or 0 for no prior
   */
  TuckerPrior(TuckerFrame frame, double[] estimate, double dispersion) {
    Shape ranks = frame.ranks;
    core = new double[estimate.length];
    columns = new double[ranks.order()][];
    for (int mode = 0; mode < columns.length; mode++) {
      double noise = dispersion * (frame.bases[mode].rows() - ranks.length(mode));
      double[] energies = frame.energies[mode];
      columns[mode] = new double[energies.length];
      double[] byIndex = new double[energies.length];
      for (int j = 0; j < energies.length && noise > 0; j++) {
        byIndex[j] = energies[j] > 0 ? noise / (energies[j] + noise) : 0;
        columns[mode][j] = byIndex[j] * energies[j];
      }
      addAlong(mode, ranks, byIndex);
    }
    if (dispersion > 0) {
      addRatios(dispersion, variances(ranks, estimate, dispersion, frame.algebra));
    }
  }

  private void addAlong(int mode, Shape ranks, double[] byIndex) {
    int run = (int) ranks.stride(mode);
    for (int at = 0, j = 0; at < core.length; at += run, j = j + 1 == byIndex.length ? 0 : j + 1) {
      for (int i = at; i < at + run; i++) {
        core[i] += byIndex[j];
      }
    }
  }

  private void addRatios(double dispersion, double[] variances) {
    for (int i = 0; i < core.length; i++) {
      core[i] += dispersion / variances[i];
    }
  }

  /** The sum of the leverages of the core's entries, where the data has this weight. */
  double coreParameters(double gain) {
    double sum = 0;
    for (double precision : core) {
      sum += gain / (gain + precision);
    }
    return sum;
  }

  /** Expectation-maximisation, one mode at a time. */
  private static double[] variances(Shape ranks, double[] estimate, double noise, Algebra algebra) {
    double[] moments = new double[estimate.length];
    Arrays.setAll(moments, i -> estimate[i] * estimate[i] + 1e-3 * noise);
    double[] variances = new double[estimate.length];
    Separable fit = Separable.ones(ranks);
    for (int round = 0; round < ROUNDS; round++) {
      if (round > 0) {
        expect(estimate, variances, noise, moments);
      }
      for (int mode = 0; mode < ranks.order(); mode++) {
        Tensor means = Tensor.wrap(moments, ranks.lengths());
        Separable inverse = fit.inverse();
        for (int other = 0; other < ranks.order(); other++) {
          Matrix row = Matrix.of(Buffer.wrap(inverse.mode(other)), 1, ranks.length(other));
          means = other == mode ? means : algebra.multiply(means, row, other);
        }
        double count = (double) estimate.length / ranks.length(mode);
        fit = fit.with(mode, Arrays.stream(means.toArray()).map(sum -> sum / count).toArray());
      }
      fit.read(Box.whole(ranks), Buffer.wrap(variances));
    }
    return variances;
  }

  /** The posterior mean of each entry's square. */
  private static void expect(double[] estimate, double[] variances, double noise, double[] into) {
    for (int i = 0; i < into.length; i++) {
      double kept = variances[i] / (variances[i] + noise);
      into[i] = kept * (kept * estimate[i] * estimate[i] + noise);
    }
  }
}
