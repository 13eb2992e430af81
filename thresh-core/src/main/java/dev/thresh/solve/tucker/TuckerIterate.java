package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Weighting;
import dev.thresh.model.Tucker;
import dev.thresh.solve.tucker.TuckerPass.Product;
import dev.thresh.sweep.Blocks;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;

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
  private Tensor earlierCore;
  private final List<Matrix> earlierFactors = new ArrayList<>();

  /** The start's model, with so many columns in each factor. */
  TuckerIterate(TuckerStart start, int[] widths, Algebra algebra, long seed) {
    shape = start.model().shape();
    this.algebra = algebra;
    random = new SplittableRandom(seed);
    factors = new Matrix[shape.order()];
    core = start.model().core();
    earlierCore = start.earlier().core();
    for (int mode = 0; mode < factors.length; mode++) {
      int rank = core.shape().length(mode);
      Matrix columns = noise(shape.length(mode), widths[mode], rank, random);
      start.model().factor(mode).copyTo(columns.columns(0, rank));
      adopt(mode, Lapack.qr(columns));
      earlierFactors.add(start.earlier().factor(mode));
    }
    norm = algebra.norm(core);
    probe = Tensor.zeros(Shape.of(widths), Precision.DOUBLE);
    probe = probeAround(probe, norm > 0 ? JITTER * norm : 1);
  }

  /** The model's columns come first, so the triangular factor keeps them among themselves. */
  private void adopt(int mode, Lapack.Qr qr) {
    int rank = core.shape().length(mode);
    factors[mode] = qr.q();
    core = multiply(core, qr.r().rows(0, rank).columns(0, rank), mode);
  }

  int[] ranks() {
    return core.shape().lengths();
  }

  /** The model's Frobenius norm. */
  double norm() {
    return norm;
  }

  Tucker model() {
    return new Tucker(core, active());
  }

  private List<Matrix> active() {
    List<Matrix> active = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      active.add(factors[mode].columns(0, core.shape().length(mode)));
    }
    return active;
  }

  TuckerPass pass(
      Precision precision,
      double unit,
      SliceScales scales,
      Weighting weighting,
      Workspaces workspaces) {
    return new TuckerPass(
        Product.of(core, active(), precision),
        weighting.byMove().slope() > 0 ? Product.of(earlierCore, earlierFactors, precision) : null,
        Product.of(probe, List.of(factors), precision),
        unit,
        scales.asProduct(precision),
        weighting,
        workspaces);
  }

  /** What a sweep of this model says about the data. */
  TuckerEstimate estimate(TuckerPull pull, double stepLength) {
    Buffer padded = Buffer.zeros(Precision.DOUBLE, probe.shape().size());
    writeCorner(core, Tensor.wrap(padded, probe.shape()));
    return new TuckerEstimate(padded, probe, List.of(factors), ranks(), pull, stepLength, algebra);
  }

  /**
   * Truncates an estimate to new ranks, moves the factors, and gives them so many columns. The
   * spares of a resting mode do not move.
   */
  TuckerStep advance(
      TuckerEstimate estimate,
      int[] ranks,
      int[] widths,
      SliceScales scales,
      IntPredicate resting) {
    long seed = random.nextLong();
    List<Moved> moves =
        algebra
            .workers()
            .map(
                factors.length,
                mode ->
                    move(
                        estimate,
                        mode,
                        ranks[mode],
                        widths[mode],
                        scales,
                        resting.test(mode),
                        seed + mode));
    earlierCore = core;
    Tensor all = estimate.core();
    for (int mode = 0; mode < factors.length; mode++) {
      multiply(all, estimate.spectrum(mode).vectors().transpose(), mode);
    }
    core = all.crop(Box.whole(Shape.of(ranks)));
    // From here on it holds only what the truncation left out. Truncating is nearly a projection,
    // so Pythagoras gives the change of the core.
    writeCorner(core.scaled(0), all);
    double leftOut = algebra.norm(all);
    List<TuckerStep.Part> parts = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      Moved moved = moves.get(mode);
      earlierFactors.set(mode, moved.earlier);
      adopt(mode, moved.factor);
      all = multiply(all, moved.turn, mode);
      parts.add(moved.part);
    }
    norm = algebra.norm(core);
    double least = 10 * TuckerEstimate.GRAM_FLOOR * norm;
    probe = probeAround(all, Math.max(JITTER * algebra.norm(all), least));
    return new TuckerStep(Math.abs(estimate.coreStep() - leftOut * leftOut), parts);
  }

  /**
   * A factor after a step, at the slices' new scales.
   *
   * @param earlier the model's columns before it
   * @param turn takes the estimate's singular vectors to the new columns
   */
  private record Moved(Lapack.Qr factor, Matrix earlier, Matrix turn, TuckerStep.Part part) {}

  private Moved move(
      TuckerEstimate estimate,
      int mode,
      int rank,
      int width,
      SliceScales scales,
      boolean resting,
      long seed) {
    TuckerEstimate.Move move = estimate.move(mode, rank);
    Spectrum spectrum = estimate.spectrum(mode);
    Matrix basis = factors[mode].times(spectrum.vectors());
    Matrix spares = resting ? basis.columns(rank, basis.columns()) : move.spares();
    int kept = Math.min(spares.columns(), width - rank);
    Matrix columns = noise(shape.length(mode), width, rank + kept, new SplittableRandom(seed));
    Matrix active = basis.columns(0, rank).copy();
    active.copy().add(1, move.change()).copyTo(columns.columns(0, rank));
    spares.columns(0, kept).copyTo(columns.columns(rank, rank + kept));
    Lapack.Qr factor = Lapack.qr(scales.rescale(mode, columns));
    return new Moved(
        factor,
        scales.rescale(mode, factors[mode].columns(0, estimate.rank(mode)).copy()),
        factor.q().transpose().times(scales.rescale(mode, basis)),
        TuckerStep.Part.of(
            active, move.change().scaleColumns(spectrum.values()), scales.before(mode)));
  }

  /** In place where the shape allows: at high ranks a core is nearly as large as the data. */
  private Tensor multiply(Tensor tensor, Matrix matrix, int mode) {
    if (matrix.rows() != matrix.columns()) {
      return algebra.multiply(tensor, matrix, mode);
    }
    algebra.multiply(tensor, matrix, mode, tensor);
    return tensor;
  }

  /** The model's core, and around it what the last estimate knew of the spares. */
  private Tensor probeAround(Tensor leftOut, double jitter) {
    double size = jitter / Math.sqrt((double) leftOut.shape().size());
    Box whole = Box.whole(leftOut.shape());
    Shape tile = whole.rowTile(Blocks.TILE_ENTRIES);
    Buffer values = Buffer.zeros(Precision.DOUBLE, tile.size());
    for (Box part : whole.tiles(tile)) {
      leftOut.read(part, values);
      for (int i = 0; i < part.count(); i++) {
        values.doubles()[i] += size * uniform(random);
      }
      leftOut.write(part, values);
    }
    writeCorner(core, leftOut);
    return leftOut;
  }

  private static void writeCorner(TensorSource corner, Tensor into) {
    Box whole = Box.whole(corner.shape());
    Shape tile = whole.rowTile(Blocks.TILE_ENTRIES);
    Buffer values = Buffer.zeros(Precision.DOUBLE, tile.size());
    for (Box part : whole.tiles(tile)) {
      corner.read(part, values);
      into.write(part, values);
    }
  }

  /** Far cheaper than Gaussian noise, and as good a start. */
  private static double uniform(SplittableRandom random) {
    return 4 * random.nextDouble() - 2;
  }

  /** Noise from a column on, and zeros before it. */
  private static Matrix noise(int rows, int columns, int from, SplittableRandom random) {
    Matrix matrix = Matrix.zeros(Precision.DOUBLE, rows, columns);
    double[] values = matrix.buffer().doubles();
    for (int row = 0; row < rows && from < columns; row++) {
      for (int column = from; column < columns; column++) {
        values[row * columns + column] = uniform(random);
      }
    }
    return matrix;
  }
}
