package dev.thresh.solve.tucker;

import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * The clean data as one sweep sees it: the model plus the pull, lengthened to make up for missing
 * and rejected entries, within the span of the factors' columns, spare ones included.
 */
final class TuckerEstimate {
  /** Singular values below this share of the largest are lost in a Gram matrix. */
  static final double GRAM_FLOOR = 5e-8;

  private final Tensor core;
  private final Tensor probe;
  private final List<Matrix> factors;
  private final int[] ranks;
  private final TuckerPull pull;
  private final double stepLength;
  private final double gain;
  private final double coreStep;
  private final Algebra algebra;
  private final List<Spectrum> spectra;

  TuckerEstimate(
      Buffer paddedCore,
      Tensor probe,
      List<Matrix> factors,
      int[] ranks,
      TuckerPull pull,
      double stepLength,
      Algebra algebra) {
    this.probe = probe;
    this.factors = factors;
    this.ranks = ranks;
    this.pull = pull;
    this.stepLength = stepLength;
    this.algebra = algebra;
    gain = gain((double) pull.shape().size(), pull.weight(), parameters());
    Matrix.of(paddedCore, 1, paddedCore.length())
        .add(gain, Matrix.of(pull.projected(), 1, paddedCore.length()));
    core = Tensor.wrap(paddedCore, probe.shape());
    coreStep = gain * gain * pull.projectedSquares();
    spectra =
        algebra.workers().map(ranks.length, mode -> Spectrum.ofGram(algebra.gram(core, mode)));
  }

  /**
   * What to multiply the pull by when only {@code weight} of the entries count. Sampling spreads
   * the curvature, so the step shortens as the entries to a parameter get few.
   */
  private double gain(double entries, double weight, double parameters) {
    return stepLength * entries / (weight + 2 * parameters * Math.max(0, 1 - weight / entries));
  }

  double gain() {
    return gain;
  }

  /** The squared distance between the model and this estimate. */
  double coreStep() {
    return coreStep;
  }

  /** The step that follows turns this core in place, so only its shape holds after that. */
  Tensor core() {
    return core;
  }

  Spectrum spectrum(int mode) {
    return spectra.get(mode);
  }

  TuckerPull pull() {
    return pull;
  }

  /** The rank of the model that was swept. */
  int rank(int mode) {
    return ranks[mode];
  }

  /** The number of free parameters of the model that was swept. */
  double parameters() {
    double count = (double) Shape.of(ranks).size();
    for (int mode = 0; mode < ranks.length; mode++) {
      count += (double) ranks[mode] * (pull.shape().length(mode) - ranks[mode]);
    }
    return count;
  }

  /** The largest share of an entry's own value that the core alone can take up. */
  double leverage() {
    double product = 1;
    for (int mode = 0; mode < ranks.length; mode++) {
      double largest = 0;
      for (double row : factors.get(mode).columns(0, ranks[mode]).squaredRowNorms()) {
        largest = Math.max(largest, row);
      }
      product *= largest;
    }
    return product;
  }

  /** The parameters to an inlier. */
  double load() {
    return parameters() / pull.weight();
  }

  /** For each direction of a spectrum: the pull's variance in its slices over that in all. */
  double[] loudness(int mode) {
    Matrix directions = factors.get(mode).times(spectra.get(mode).vectors());
    double[] spreads = new double[directions.rows()];
    for (int row = 0; row < spreads.length; row++) {
      spreads[row] = Math.sqrt(pull.squares(mode, row) * spreads.length / pull.squares());
    }
    Matrix gram = directions.scaleRows(spreads).transpose().gram();
    double[] loudness = new double[gram.rows()];
    Arrays.setAll(loudness, i -> gram.get(i, i));
    return loudness;
  }

  /**
   * Where a factor should go.
   *
   * @param change what to add to the leading singular vectors
   * @param spares the next spare columns, not yet orthonormal
   */
  record Move(Matrix change, Matrix spares) {}

  /** One Gauss-Newton step for a factor's leading columns, and a power step for the others. */
  Move move(int mode, int rank) {
    Matrix factor = factors.get(mode);
    Spectrum spectrum = spectra.get(mode);
    // The gradient is the pull times the probe's rows; whitening makes those rows orthonormal.
    Spectrum ofProbe = Spectrum.ofGram(algebra.gram(probe, mode));
    Matrix whiten = ofProbe.vectors().scaleColumns(inverses(ofProbe.values(), 1));
    Matrix gradient = pull.gradient(mode);
    Matrix seen = algebra.crossGram(core, probe, mode).times(whiten);
    Matrix rows = seen.transpose().times(spectrum.vectors());

    Matrix regression = rows.columns(0, rank).copy().scaleColumns(inverses(spectrum.values(), 2));
    Matrix change = gradient.times(whiten.times(regression));
    Matrix alreadyTaken = factor.transpose().times(change);
    change.scaleRows(sliceGains(mode, rank));
    Blas.gemm(-gain, factor, alreadyTaken, 1, change);

    Matrix free = Lapack.qr(rows).q().columns(rank, factor.columns());
    Matrix spares = gradient.times(whiten.times(free));
    Matrix within = seen.times(free).add(-gain, factor.transpose().times(spares));
    Blas.gemm(1, factor, within, gain, spares);
    return new Move(change, spares);
  }

  /** Each row of a factor steps by its own slice's share of inliers. */
  private double[] sliceGains(int mode, int rank) {
    double[] gains = new double[pull.shape().length(mode)];
    double entries = (double) pull.shape().size() / gains.length;
    for (int index = 0; index < gains.length; index++) {
      gains[index] = gain(entries, pull.weight(mode, index), rank);
    }
    return gains;
  }

  private static double[] inverses(double[] values, int power) {
    double[] inverses = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      inverses[i] = values[i] > GRAM_FLOOR * values[0] ? Math.pow(values[i], -power) : 0;
    }
    return inverses;
  }
}
