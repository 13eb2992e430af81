package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.summary.SliceAdder;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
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
      int run = (int) ranks.stride(mode);
      for (int at = 0; at < core.length; at += run) {
        double precision = byIndex[at / run % byIndex.length];
        for (int i = at; i < at + run; i++) {
          core[i] += precision;
        }
      }
    }
    if (dispersion > 0) {
      double[] variances = variances(ranks, estimate, dispersion);
      Arrays.setAll(core, i -> core[i] + dispersion / variances[i]);
    }
  }

  /** Expectation-maximisation, one mode at a time. */
  private static double[] variances(Shape ranks, double[] estimate, double noise) {
    Box whole = Box.whole(ranks);
    double[] moments = new double[estimate.length];
    Arrays.setAll(moments, i -> estimate[i] * estimate[i] + 1e-3 * noise);
    double[] variances = new double[estimate.length];
    Separable fit = Separable.ones(ranks);
    for (int round = 0; round < ROUNDS; round++) {
      for (int mode = 0; mode < ranks.order(); mode++) {
        var adder = new SliceAdder(whole, 1, Precision.DOUBLE);
        adder.add(0, whole, Buffer.wrap(moments), fit.inverse());
        Buffer means = adder.sums().total(mode, ranks).buffer();
        means.scale((double) means.length() / estimate.length, means.length());
        fit = fit.with(mode, means.doubles());
      }
      fit.read(whole, Buffer.wrap(variances));
      for (int i = 0; i < moments.length; i++) {
        double kept = variances[i] / (variances[i] + noise);
        moments[i] = kept * (kept * estimate[i] * estimate[i] + noise);
      }
    }
    return variances;
  }
}
