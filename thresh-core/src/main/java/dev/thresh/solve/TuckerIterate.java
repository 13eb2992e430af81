package dev.thresh.solve;

import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A Tucker model in the making. Each orthonormal factor has, after the model's own columns, spare
 * ones that run a subspace iteration on the residual and so hold the best directions to add next.
 */
final class TuckerIterate {
  /** Singular values below this share of the largest are lost in a Gram matrix. */
  static final double GRAM_FLOOR = 5e-8;

  private final Shape shape;
  private final Algebra algebra;
  private final SplittableRandom random;
  private final Matrix[] factors;
  private int[] ranks;
  private Tensor core;
  private Tensor probe;

  /** The zero model, with so many columns in each factor. */
  TuckerIterate(Shape shape, int[] widths, Algebra algebra, long seed) {
    this.shape = shape;
    this.algebra = algebra;
    random = new SplittableRandom(seed);
    factors = new Matrix[shape.order()];
    ranks = new int[shape.order()];
    Arrays.fill(ranks, 1);
    for (int mode = 0; mode < factors.length; mode++) {
      Matrix start = noise(shape.length(mode), widths[mode]);
      // Most real data is far from zero on average, so a constant is a good first column.
      for (int row = 0; row < start.rows(); row++) {
        start.set(row, 0, 1);
      }
      factors[mode] = Lapack.qr(start).q();
    }
    core = Tensor.zeros(Shape.of(ranks), Precision.DOUBLE);
    probe =
        Tensor.wrap(noise(1, Math.toIntExact(Shape.of(widths).size())).buffer(), Shape.of(widths));
  }

  int[] ranks() {
    return ranks.clone();
  }

  int[] widths() {
    return probe.shape().lengths();
  }

  double norm() {
    return algebra.norm(core);
  }

  /** The number of free parameters of the model. */
  double parameters() {
    return parameters(shape, ranks);
  }

  static double parameters(Shape shape, int[] ranks) {
    double count = (double) Shape.of(ranks).size();
    for (int mode = 0; mode < ranks.length; mode++) {
      count += (double) ranks[mode] * (shape.length(mode) - ranks[mode]);
    }
    return count;
  }

  /** How much larger the pull's variance is where the model has its leverage than on average. */
  double unevenness(TuckerPull pull) {
    double product = 1;
    for (int mode = 0; mode < factors.length; mode++) {
      double[] rows = factors[mode].buffer().doubles();
      int width = factors[mode].columns();
      double weighted = 0;
      for (int index = 0; index < shape.length(mode); index++) {
        double leverage = 0;
        for (int column = 0; column < width; column++) {
          leverage += rows[index * width + column] * rows[index * width + column];
        }
        weighted += leverage / width * pull.squares(mode, index);
      }
      product *=
          Math.max(1, weighted * shape.length(mode) / Math.max(pull.squares(), Double.MIN_NORMAL));
    }
    return product;
  }

  Tucker model() {
    List<Matrix> active = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      active.add(factors[mode].columns(0, ranks[mode]));
    }
    return new Tucker(core, active);
  }

  TuckerPass pass(
      Precision precision, double unit, List<Matrix> sliceFactors, double cutoff, double slope) {
    List<Matrix> working = new ArrayList<>();
    List<Matrix> scales = new ArrayList<>();
    for (Matrix factor : factors) {
      working.add(factor.copy(precision));
    }
    for (Matrix column : sliceFactors) {
      scales.add(column.copy(precision));
    }
    return new TuckerPass(
        core.toBuffer(precision),
        core.shape(),
        probe.toBuffer(precision),
        working,
        unit,
        scales,
        cutoff,
        slope);
  }

  /** The best estimate of the data within the span of all the columns, and its spectra. */
  record Estimate(Tensor core, List<Spectrum> spectra, double gain) {}

  /**
   * Adds the pull, times {@code gain} to make up for missing and rejected entries, to the model.
   */
  Estimate estimate(TuckerPull pull, double gain) {
    Buffer values = resized(core, probe.shape()).toBuffer(Precision.DOUBLE);
    values.add(gain, pull.projected(), values.length());
    Tensor estimate = Tensor.wrap(values, probe.shape());
    List<Spectrum> spectra = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      spectra.add(Spectrum.ofGram(algebra.gram(estimate, mode)));
    }
    return new Estimate(estimate, spectra, gain);
  }

  /**
   * What a step did.
   *
   * @param size the Frobenius norm of the change, to first order
   * @param moves for each mode, the change of each slice in the basis {@code bases}
   */
  record Step(double size, List<Matrix> moves, List<Matrix> bases) {}

  /** Truncates an estimate to new ranks, moves the factors, and makes them so wide. */
  Step advance(
      TuckerPull pull,
      Estimate estimate,
      double damping,
      int[] newRanks,
      int[] widths,
      SliceScales scales) {
    Tensor rotated = estimate.core();
    Tensor previous = resized(core, probe.shape());
    for (int mode = 0; mode < factors.length; mode++) {
      Matrix rotation = estimate.spectra().get(mode).vectors().transpose();
      rotated = algebra.multiply(rotated, rotation, mode);
      previous = algebra.multiply(previous, rotation, mode);
    }
    Tensor newCore = resized(rotated, Shape.of(newRanks));
    Buffer difference = resized(newCore, probe.shape()).toBuffer(Precision.DOUBLE);
    difference.add(-1, previous.toBuffer(Precision.DOUBLE), difference.length());
    double squares = difference.dot(difference, difference.length());
    List<Matrix> moves = new ArrayList<>();
    List<Matrix> bases = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      int rank = newRanks[mode];
      Spectrum spectrum = estimate.spectra().get(mode);
      Matrix basis = factors[mode].times(spectrum.vectors());
      Matrix[] next = move(mode, pull, estimate, damping, rank);
      Matrix active = basis.columns(0, rank).copy().add(1, next[0]);
      moves.add(next[0].scaleColumns(spectrum.values()));
      bases.add(basis.columns(0, rank));
      squares += Math.pow(scales.unscaledNorm(mode, moves.getLast()), 2);
      Matrix columns = noise(shape.length(mode), widths[mode], rank + next[1].columns());
      active.copyTo(columns.columns(0, rank));
      int kept = Math.min(next[1].columns(), widths[mode] - rank);
      next[1].columns(0, kept).copyTo(columns.columns(rank, rank + kept));
      scales.rescale(mode, columns);
      Lapack.Qr qr = Lapack.qr(columns);
      factors[mode] = qr.q();
      newCore = algebra.multiply(newCore, qr.r().rows(0, rank).columns(0, rank), mode);
      scales.rescale(mode, basis);
      rotated = algebra.multiply(rotated, qr.q().transpose().times(basis), mode);
    }
    core = newCore;
    ranks = newRanks.clone();
    probe = withCore(rotated);
    return new Step(Math.sqrt(squares), moves, bases);
  }

  /** The change of a factor's first columns, and its next spare columns. */
  private Matrix[] move(int mode, TuckerPull pull, Estimate estimate, double damping, int rank) {
    Matrix factor = factors[mode];
    Spectrum spectrum = estimate.spectra().get(mode);
    Matrix probed = algebra.unfold(probe, mode);
    // The gradient is the pull times the probe's rows; whitening makes those rows orthonormal.
    Spectrum probeSpectrum = Spectrum.ofGram(probed.gram());
    Matrix whiten = probeSpectrum.vectors().scaleColumns(inverses(probeSpectrum.values(), 1));
    Matrix sketch = pull.gradient(mode).times(whiten);
    Matrix seen = algebra.unfold(estimate.core(), mode).times(probed.transpose()).times(whiten);
    Matrix regress =
        seen.transpose().times(spectrum.vectors()).scaleColumns(inverses(spectrum.values(), 2));
    Matrix change = sketch.times(regress.columns(0, rank));
    Matrix inSpan = factor.transpose().times(change);
    double entries = (double) shape.size() / shape.length(mode);
    double[] gains = new double[shape.length(mode)];
    for (int index = 0; index < gains.length; index++) {
      double weight = pull.weight(mode, index);
      gains[index] = damping * sampledGain(entries, weight, rank);
    }
    change.transpose().scaleColumns(gains);
    // The estimate has already taken in the part within the span.
    Blas.gemm(-estimate.gain(), factor, inSpan, 1, change);

    int width = factor.columns();
    if (rank == width) {
      return new Matrix[] {change, factor.columns(0, 0)};
    }
    // Spares: the sketch of the estimate, in the directions that the model's rows leave free.
    Matrix free = Lapack.qr(seen.transpose().times(spectrum.vectors())).q().columns(rank, width);
    Matrix outside = sketch.times(free);
    Matrix within = seen.times(free).add(-estimate.gain(), factor.transpose().times(outside));
    Blas.gemm(1, factor, within, estimate.gain(), outside);
    return new Matrix[] {change, outside};
  }

  /**
   * The step length for so many parameters when only {@code weight} of the entries count. Sampling
   * spreads the curvature, the more so the fewer entries there are to a parameter.
   */
  static double sampledGain(double entries, double weight, double parameters) {
    return entries
        / (weight + Tune.of("spread", 2) * parameters * Math.max(0, 1 - weight / entries));
  }

  private static double[] inverses(double[] values, int power) {
    double[] inverses = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      inverses[i] = values[i] > GRAM_FLOOR * values[0] ? Math.pow(values[i], -power) : 0;
    }
    return inverses;
  }

  /**
   * The next probe: the model's core, and around it what is known of the spares, plus a little
   * noise.
   */
  private Tensor withCore(Tensor carried) {
    Buffer values = carried.toBuffer(Precision.DOUBLE);
    Tensor next = Tensor.wrap(values, carried.shape());
    Box corner = Box.whole(core.shape());
    next.write(corner, Buffer.zeros(Precision.DOUBLE, corner.count()));
    double around = Math.sqrt(values.dot(values, values.length()));
    double size = Math.max(Tune.of("jitter", 0.01) * around, 10 * GRAM_FLOOR * norm());
    values.add(
        size / Math.sqrt(values.length()), noise(1, values.length()).buffer(), values.length());
    next.write(corner, core.toBuffer(Precision.DOUBLE));
    return next;
  }

  private Matrix noise(int rows, int columns) {
    return noise(rows, columns, 0);
  }

  /** Uniform noise of unit variance from a column on: far cheaper than Gaussian, and as good. */
  private Matrix noise(int rows, int columns, int from) {
    double[] values = new double[Math.multiplyExact(rows, columns)];
    for (int row = 0; row < rows && from < columns; row++) {
      for (int column = from; column < columns; column++) {
        values[row * columns + column] = (random.nextDouble() - 0.5) * Math.sqrt(12);
      }
    }
    return Matrix.of(Buffer.wrap(values), rows, columns);
  }

  /** The leading corner of a tensor, or the tensor padded with zeros. */
  private static Tensor resized(Tensor tensor, Shape shape) {
    if (shape.size() <= tensor.shape().size()) {
      return tensor.crop(Box.whole(shape));
    }
    Tensor padded = Tensor.zeros(shape, Precision.DOUBLE);
    padded.write(Box.whole(tensor.shape()), tensor.toBuffer(Precision.DOUBLE));
    return padded;
  }
}
