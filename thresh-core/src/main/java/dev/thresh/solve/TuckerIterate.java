package dev.thresh.solve;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Weighting;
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
  /** Noise in the probe, relative to what it knows of the spares, so that no row of it is empty. */
  private static final double JITTER = 0.01;

  private final Shape shape;
  private final Algebra algebra;
  private final SplittableRandom random;
  private final Matrix[] factors;
  private Tensor core;
  private Tensor probe;
  private double norm;

  /** The zero model of ranks 1, with so many columns in each factor. */
  TuckerIterate(Shape shape, int[] widths, Algebra algebra, long seed) {
    this.shape = shape;
    this.algebra = algebra;
    random = new SplittableRandom(seed);
    factors = new Matrix[shape.order()];
    for (int mode = 0; mode < factors.length; mode++) {
      Matrix start = noise(shape.length(mode), widths[mode], 1);
      // Most real data is far from zero on average, so a constant is a good first column.
      for (int row = 0; row < start.rows(); row++) {
        start.set(row, 0, 1);
      }
      factors[mode] = Lapack.qr(start).q();
    }
    int[] ones = new int[shape.order()];
    Arrays.fill(ones, 1);
    core = Tensor.zeros(Shape.of(ones), Precision.DOUBLE);
    probe = Tensor.wrap(noise(Shape.of(widths)), Shape.of(widths));
  }

  int[] ranks() {
    return core.shape().lengths();
  }

  /** The model's Frobenius norm. */
  double norm() {
    return norm;
  }

  Tucker model() {
    List<Matrix> active = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      active.add(factors[mode].columns(0, core.shape().length(mode)));
    }
    return new Tucker(core, active);
  }

  TuckerPass pass(Precision precision, double unit, SliceScales scales, Weighting weighting) {
    return new TuckerPass(
        core.toBuffer(precision),
        core.shape(),
        probe.toBuffer(precision),
        in(precision, List.of(factors)),
        unit,
        in(precision, scales.columns()),
        weighting);
  }

  private static List<Matrix> in(Precision precision, List<Matrix> matrices) {
    List<Matrix> converted = new ArrayList<>();
    for (Matrix matrix : matrices) {
      converted.add(matrix.precision() == precision ? matrix : matrix.copy(precision));
    }
    return converted;
  }

  /** What a sweep of this model says about the data. */
  TuckerEstimate estimate(TuckerPull pull, double stepLength) {
    return new TuckerEstimate(
        padded(core), probe, List.of(factors), ranks(), pull, stepLength, algebra);
  }

  /** Truncates an estimate to new ranks, moves the factors, and gives them so many columns. */
  TuckerStep advance(TuckerEstimate estimate, int[] ranks, int[] widths, SliceScales scales) {
    Tensor all = estimate.core();
    Tensor before = padded(core);
    for (int mode = 0; mode < factors.length; mode++) {
      Matrix rotation = estimate.spectrum(mode).vectors().transpose();
      all = algebra.multiply(all, rotation, mode);
      before = algebra.multiply(before, rotation, mode);
    }
    core = all.crop(Box.whole(Shape.of(ranks)));
    Buffer coreChange = padded(core).toBuffer(Precision.DOUBLE);
    coreChange.add(-1, before.toBuffer(Precision.DOUBLE), coreChange.length());
    var step = new TuckerStep(coreChange.dot(coreChange, coreChange.length()));
    for (int mode = 0; mode < factors.length; mode++) {
      int rank = ranks[mode];
      Spectrum spectrum = estimate.spectrum(mode);
      Matrix basis = factors[mode].times(spectrum.vectors());
      TuckerEstimate.Move move = estimate.move(mode, rank);
      int spares = Math.min(move.spares().columns(), widths[mode] - rank);
      Matrix columns = noise(shape.length(mode), widths[mode], rank + spares);
      Matrix active = basis.columns(0, rank).copy();
      active.copy().add(1, move.change()).copyTo(columns.columns(0, rank));
      move.spares().columns(0, spares).copyTo(columns.columns(rank, rank + spares));
      step.add(active, move.change().scaleColumns(spectrum.values()), scales.before(mode));

      // The model's columns come first, so the triangular factor keeps them among themselves.
      Lapack.Qr qr = Lapack.qr(scales.rescale(mode, columns));
      factors[mode] = qr.q();
      core = algebra.multiply(core, qr.r().rows(0, rank).columns(0, rank), mode);
      all = algebra.multiply(all, qr.q().transpose().times(scales.rescale(mode, basis)), mode);
    }
    norm = algebra.norm(core);
    probe = probeAround(all);
    return step;
  }

  /** The model's core, and around it what the last estimate knew of the spares. */
  private Tensor probeAround(Tensor estimate) {
    Buffer values = estimate.toBuffer(Precision.DOUBLE);
    int count = values.length();
    Tensor next = Tensor.wrap(values, estimate.shape());
    Box corner = Box.whole(core.shape());
    next.write(corner, Buffer.zeros(Precision.DOUBLE, corner.count()));
    double known = Math.sqrt(values.dot(values, count));
    double jitter = Math.max(JITTER * known, 10 * TuckerEstimate.GRAM_FLOOR * norm);
    values.add(jitter / Math.sqrt(count), noise(next.shape()), count);
    next.write(corner, core.toBuffer(Precision.DOUBLE));
    return next;
  }

  private Tensor padded(Tensor corner) {
    Tensor padded = Tensor.zeros(probe.shape(), Precision.DOUBLE);
    padded.write(Box.whole(corner.shape()), corner.toBuffer(Precision.DOUBLE));
    return padded;
  }

  private Buffer noise(Shape of) {
    return noise(1, Math.toIntExact(of.size()), 0).buffer();
  }

  /** Uniform noise from a column on: far cheaper than Gaussian, and as good a start. */
  private Matrix noise(int rows, int columns, int from) {
    Matrix matrix = Matrix.zeros(Precision.DOUBLE, rows, columns);
    double[] values = matrix.buffer().doubles();
    for (int row = 0; row < rows && from < columns; row++) {
      for (int column = from; column < columns; column++) {
        values[row * columns + column] = 4 * random.nextDouble() - 2;
      }
    }
    return matrix;
  }
}
