package dev.thresh.model;

import dev.thresh.BadInputException;
import dev.thresh.contraction.TuckerChain;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.split.Calibration;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.List;

/** A core tensor multiplied along each mode by a factor matrix, in double precision. Immutable. */
public final class Tucker implements Model {
  /** The rounding in U'U - I of a factor that needs no QR factorisation. */
  private static final double ORTHONORMAL = 1e-13;

  private static final long serialVersionUID = 1;

  private final Buffer core;
  private final Shape ranks;
  private final ArrayList<Matrix> factors = new ArrayList<>();
  private final Shape shape;
  private final Calibration calibration;

  private Tucker(Tucker same, Calibration calibration) {
    core = same.core;
    ranks = same.ranks;
    factors.addAll(same.factors);
    shape = same.shape;
    this.calibration = calibration;
  }

  /**
   * Copies a core and one factor a mode, each of the mode's length by its rank.
   *
   * @throws BadInputException if they do not match
   */
  public Tucker(Tensor core, List<Matrix> factors) {
    this.core = core.toBuffer(Precision.DOUBLE);
    ranks = core.shape();
    int[] lengths = new int[factors.size()];
    int[] columns = new int[factors.size()];
    for (int mode = 0; mode < lengths.length; mode++) {
      this.factors.add(factors.get(mode).copy(Precision.DOUBLE));
      lengths[mode] = factors.get(mode).rows();
      columns[mode] = factors.get(mode).columns();
    }
    if (!Shape.of(columns).equals(ranks)) {
      throw new BadInputException("the core is " + ranks + " but the factors are " + factors);
    }
    shape = Shape.of(lengths);
    calibration = Calibration.NONE;
  }

  /** The higher-order SVD of a complete tensor, at the ranks of its unfoldings. */
  public static Tucker hosvd(TensorSource tensor) {
    return hosvd(tensor, Algebra.parallel().modeRanks(tensor), Algebra.parallel());
  }

  /**
   * The sequentially truncated higher-order SVD of a complete tensor, at no more than the ranks.
   */
  public static Tucker hosvd(TensorSource tensor, int[] ranks, Algebra algebra) {
    TensorSource rest = tensor;
    Tensor core;
    List<Matrix> factors = new ArrayList<>();
    do {
      int mode = factors.size();
      Matrix vectors = algebra.spectrum(rest, mode).vectors();
      factors.add(vectors.columns(0, Math.clamp(ranks[mode], 1, vectors.columns())));
      core = algebra.multiply(rest, factors.getLast().transpose(), mode);
      rest = core;
    } while (factors.size() < ranks.length);
    return new Tucker(core, factors).canonical(algebra);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public int[] ranks() {
    return ranks.lengths();
  }

  @Override
  public Calibration calibration() {
    return calibration;
  }

  @Override
  public Tucker calibrated(Calibration known) {
    return new Tucker(this, known);
  }

  /** A copy of the core. */
  public Tensor core() {
    return Tensor.wrap(coreIn(Precision.DOUBLE), ranks);
  }

  /** A copy of a mode's factor: its length by its rank. */
  public Matrix factor(int mode) {
    return factors.get(mode).copy();
  }

  /**
   * The same tensor in the form that solvers return: orthonormal factors, whose columns are in
   * descending order of the unfolding's singular values and have a positive largest entry.
   */
  public Tucker canonical(Algebra algebra) {
    Tensor reduced = Tensor.wrap(core, ranks);
    List<Matrix> bases = new ArrayList<>();
    for (int mode = 0; mode < ranks.order(); mode++) {
      Matrix factor = factors.get(mode);
      if (factor.transpose().gram().add(-1, Matrix.identity(factor.columns())).norm()
          < ORTHONORMAL) {
        bases.add(factor);
      } else {
        Lapack.Qr qr = Lapack.qr(factor);
        bases.add(qr.q());
        reduced = algebra.multiply(reduced, qr.r(), mode);
      }
    }
    // Gram matrices square the entries, which could overflow in the data's own units.
    double toUnit = 1 / Math.max(largestMagnitude(reduced.toArray()), Double.MIN_NORMAL);
    Tensor scaled = Tensor.copyOf(reduced.scaled(toUnit), ElementType.FLOAT64);
    List<Spectrum> spectra =
        algebra.workers().map(ranks.order(), mode -> Spectrum.ofGram(algebra.gram(scaled, mode)));
    for (int mode = 0; mode < ranks.order(); mode++) {
      Matrix rotation = spectra.get(mode).vectors();
      Matrix basis = bases.get(mode).times(rotation);
      double[] signs = basis.leadingSigns();
      bases.set(mode, basis.scaleColumns(signs));
      reduced = algebra.multiply(reduced, rotation.scaleColumns(signs).transpose(), mode);
    }
    return new Tucker(reduced, bases);
  }

  private static double largestMagnitude(double[] values) {
    double largest = 0;
    for (double value : values) {
      largest = Math.max(largest, Math.abs(value));
    }
    return largest;
  }

  @Override
  public void rebuild(Box block, Precision precision, TileVisitor visitor) {
    Shape tile = TuckerChain.tileShape(block, ranks());
    List<Matrix> working = new ArrayList<>();
    for (Matrix factor : factors) {
      working.add(precision == Precision.DOUBLE ? factor : factor.copy(precision));
    }
    Buffer start = precision == Precision.DOUBLE ? core : coreIn(precision);
    new TuckerChain(start, working, tile, length -> Buffer.zeros(precision, length))
        .rebuild(block, 0, tile, visitor::accept);
  }

  private Buffer coreIn(Precision precision) {
    return Tensor.wrap(core, ranks).toBuffer(precision);
  }

  @Override
  public String toString() {
    return "Tucker model of " + shape + " with a core of " + ranks;
  }
}
