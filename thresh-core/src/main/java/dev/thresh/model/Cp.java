package dev.thresh.model;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.contraction.CpTiling;
import dev.thresh.contraction.KhatriRao;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.split.Calibration;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A weighted sum of rank-one components, in double precision. Component {@code j} is the outer
 * product of column {@code j} of every mode's factor. Immutable.
 */
public final class Cp implements Model {
  private static final long serialVersionUID = 1;

  private final double[] weights;
  private final ArrayList<Matrix> factors = new ArrayList<>();
  private final Shape shape;
  private final Calibration calibration;

  private Cp(Cp same, Calibration calibration) {
    weights = same.weights;
    factors.addAll(same.factors);
    shape = same.shape;
    this.calibration = calibration;
  }

  /**
   * Copies one weight a component and one factor a mode, each of the mode's length by the rank.
   *
   * @throws BadInputException if they do not match, or there is no component or only one mode
   */
  public Cp(double[] weights, List<Matrix> factors) {
    this.weights = weights.clone();
    if (weights.length == 0 || factors.size() < 2) {
      throw new BadInputException("a CP model needs at least one component and two modes");
    }
    int[] lengths = new int[factors.size()];
    for (int mode = 0; mode < lengths.length; mode++) {
      if (factors.get(mode).columns() != weights.length) {
        throw new BadInputException(
            "there are " + weights.length + " weights but the factors are " + factors);
      }
      this.factors.add(factors.get(mode).copy(Precision.DOUBLE));
      lengths[mode] = factors.get(mode).rows();
    }
    shape = Shape.of(lengths);
    calibration = Calibration.NONE;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  /** The number of components. */
  public int rank() {
    return weights.length;
  }

  @Override
  public int[] ranks() {
    return new int[] {rank()};
  }

  @Override
  public Calibration calibration() {
    return calibration;
  }

  @Override
  public Cp calibrated(Calibration known) {
    return new Cp(this, known);
  }

  /** A copy of the weights. */
  public double[] weights() {
    return weights.clone();
  }

  /** A copy of a mode's factor: its length by the rank. */
  public Matrix factor(int mode) {
    return factors.get(mode).copy();
  }

  /**
   * How much each slice of a mode decides of the components, from 0 to 1: the diagonal of {@code A
   * (A'A)^-1 A'} for the mode's factor A.
   */
  public double[] leverages(int mode) {
    Lapack.Svd svd = Lapack.svd(factors.get(mode));
    int rank = new Spectrum(svd.values(), svd.left()).rank();
    return svd.left().columns(0, rank).squaredRowNorms();
  }

  /**
   * The same tensor in the form that solvers return. Columns have length 1, and weights descend and
   * are not negative. A column's largest entry is positive in every mode but the first, which takes
   * the sign that is left.
   */
  public Cp canonical() {
    double[] scaled = weights();
    List<Matrix> units = new ArrayList<>();
    for (int mode = shape.order() - 1; mode >= 0; mode--) {
      Matrix factor = factor(mode);
      double[] multipliers = factor.leadingSigns();
      for (int j = 0; j < rank(); j++) {
        double length = factor.columns(j, j + 1).norm();
        double sign = mode == 0 ? Math.copySign(1, scaled[j]) : multipliers[j];
        scaled[j] *= sign * length;
        multipliers[j] = length > 0 ? sign / length : 0;
      }
      units.addFirst(factor.scaleColumns(multipliers));
    }
    return new Cp(scaled, units).sorted();
  }

  /** The same components in descending order of weight. */
  public Cp sorted() {
    Integer[] order = new Integer[rank()];
    Arrays.setAll(order, j -> j);
    Arrays.sort(order, (i, j) -> Double.compare(weights[j], weights[i]));
    var sorted = new Cp(weights, factors);
    for (int j = 0; j < order.length; j++) {
      int from = order[j];
      sorted.weights[j] = weights[from];
      for (int mode = 0; mode < factors.size(); mode++) {
        Matrix column = factors.get(mode).columns(from, from + 1);
        column.copyTo(sorted.factors.get(mode).columns(j, j + 1));
      }
    }
    return sorted;
  }

  @Override
  public void rebuild(Box block, Precision precision, TileVisitor visitor) {
    List<Matrix> weighted = new ArrayList<>();
    for (int mode = 0; mode < shape.order(); mode++) {
      weighted.add(mode == 0 ? factor(mode).scaleColumns(weights) : factors.get(mode));
    }
    var tiling = CpTiling.of(block);
    var product = new KhatriRao(weighted, tiling, precision);
    Buffer values = Buffer.zeros(precision, tiling.tile().size());
    for (Box tile : block.tiles(tiling.tile())) {
      Workers.checkCancelled();
      product.moveTo(tile);
      product.expand(values);
      visitor.accept(tile, values);
    }
  }

  @Override
  public String toString() {
    return "CP model of " + shape + " with rank " + rank();
  }
}
