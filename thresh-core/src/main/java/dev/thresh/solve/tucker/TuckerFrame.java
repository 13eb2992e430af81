package dev.thresh.solve.tucker;

import dev.thresh.Workers;
import dev.thresh.fit.Objective;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * An iterate as the higher-order SVD of the whitened model, with its spares made orthonormal to it.
 * In these coordinates the Gauss-Newton matrix is diagonal.
 */
final class TuckerFrame {
  /** Arrays of a factor's or the core's size that are alive at once, at most. */
  private static final int WORKING_COPIES = 20;

  /** Noise in the probe, relative to what it knows of the spares, so that no row of it is empty. */
  private static final double JITTER = 0.01;

  /**
   * The probe outside the model's core, relative to the weakest direction, so as not to disturb it.
   */
  private static final double FAINT = 1e-4;

  final Spares spares;
  final boolean searching;
  final Shape ranks;
  final Shape widths;
  final Separable whitening;
  final Separable colouring;
  final Tensor core;

  /** Orthonormal: the model's columns and then the spares. */
  final Matrix[] bases;

  /** The squared singular values of each unfolding. */
  final double[][] energies;

  final Algebra algebra;

  TuckerFrame(TuckerIterate iterate, Objective objective, boolean searching) {
    this.searching = searching;
    spares = iterate.spares();
    algebra = objective.algebra();
    ranks = iterate.core().shape();
    whitening = objective.whitening();
    colouring = whitening.inverse();
    Shape shape = objective.data().shape();
    int[] lengths = ranks.lengths();
    for (int mode = 0; searching && mode < lengths.length; mode++) {
      lengths[mode] = Math.min(lengths[mode] + spares.counts()[mode], shape.fullRank(mode));
    }
    widths = Shape.of(lengths);
    requireRoom(shape);
    Workers workers = algebra.workers();
    List<Lapack.Qr> qrs = workers.map(lengths.length, mode -> Lapack.qr(columns(iterate, mode)));

    Tensor turned = Tensor.copyOf(iterate.core(), ElementType.of(objective.modelPrecision()));
    for (int mode = 0; mode < lengths.length; mode++) {
      int rank = ranks.length(mode);
      algebra.multiply(turned, qrs.get(mode).r().rows(0, rank).columns(0, rank), mode, turned);
    }
    bases = new Matrix[lengths.length];
    energies = new double[lengths.length][];

    List<Lapack.Svd> svds =
        workers.map(
            lengths.length,
            mode -> Lapack.svd(Cores.eliminate(algebra.gram(turned, mode), ranks.length(mode))));
    for (int mode = 0; mode < lengths.length; mode++) {
      Lapack.Svd svd = svds.get(mode);
      algebra.multiply(turned, svd.left().transpose(), mode, turned);
      bases[mode] = qrs.get(mode).q();
      active(mode).times(svd.left()).copyTo(active(mode));
      energies[mode] = Arrays.stream(svd.values()).map(value -> value * value).toArray();
    }
    core = turned;
  }

  private void requireRoom(Shape shape) {
    double numbers = (double) widths.size();
    for (int mode = 0; mode < shape.order(); mode++) {
      numbers += (double) widths.length(mode) * shape.length(mode);
    }
    if (!Memory.fits(numbers * WORKING_COPIES * Double.BYTES)) {
      Memory.require(
          numbers * WORKING_COPIES * Double.BYTES,
          "a model of " + shape + " with ranks up to " + Arrays.toString(widths.lengths()));
    }
  }

  private Matrix columns(TuckerIterate iterate, int mode) {
    Matrix factor = iterate.factors().get(mode);
    int rank = factor.columns();
    int width = widths.length(mode);
    int known = Math.min(width, rank + spares.columns().get(mode).columns());
    Matrix columns = Matrix.zeros(Precision.DOUBLE, factor.rows(), width);
    factor.copyTo(columns.columns(0, rank));
    spares.columns().get(mode).columns(0, known - rank).copyTo(columns.columns(rank, known));
    columns.scaleRows(whitening.mode(mode));
    SplittableRandom random = spares.random(mode);
    for (int row = 0; known < width && row < factor.rows(); row++) {
      Spares.jitter(columns.buffer(), row * width + known, (row + 1) * width, 1, random);
    }
    return columns;
  }

  /** A view of the model's own columns. */
  Matrix active(int mode) {
    return bases[mode].columns(0, ranks.length(mode));
  }

  /** Whitened columns in the data's own scale, as a new matrix. */
  Matrix coloured(int mode, Matrix columns) {
    return columns.copy().scaleRows(colouring.mode(mode));
  }

  /**
   * The core, and around it what was last seen of the residual: the gradient is its next iterate.
   */
  Tensor probe() {
    if (widths.equals(ranks)) {
      return core;
    }
    Spares.Seen seen = spares.seen();
    Tensor around = seen == null ? Tensor.zeros(widths, core.type()) : seen.core();
    double weakest = Double.POSITIVE_INFINITY;
    for (int mode = 0; mode < bases.length; mode++) {
      weakest = Math.min(weakest, energies[mode][ranks.length(mode) - 1]);
      if (seen != null) {
        Matrix before = seen.bases().get(mode).copy().scaleRows(whitening.mode(mode));
        around = algebra.multiply(around, bases[mode].transpose().times(before), mode);
      }
    }
    Buffer values = around.toBuffer(core.type().precision());
    Tensor probe = Tensor.wrap(values, widths);
    Cores.setCorner(probe, Tensor.zeros(ranks, core.type()));
    double norm = algebra.norm(probe);
    double size = FAINT * Math.sqrt(Math.max(weakest, 1e-20 * (1 + energies[0][0])));
    int count = values.length();
    values.scale(norm > 0 ? size / norm : 0, count);
    Spares.jitter(values, 0, count, JITTER * size / Math.sqrt(count), spares.random(bases.length));
    Cores.setCorner(probe, core);
    return probe;
  }
}
