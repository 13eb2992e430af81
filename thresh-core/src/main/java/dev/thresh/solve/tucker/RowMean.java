package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.noise.Leverage;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/**
 * What a mean adds to the prior of a factor's rows. If the factor U nearly spans the constant 1, as
 * when each column of a table has its own level, then U c varies little from row to row, where c =
 * U'1. The penalty is a / 2 |1 - U c|^2, and a comes from how far that variation exceeds noise.
 *
 * <p>Without it each row has a free multiple of the levels, which the largest level decides alone.
 */
final class RowMean {
  /** The variation is taken as at least this share of what noise makes. */
  private static final double LEAST_VARIATION = 0.03;

  private final TuckerFrame frame;
  private final int mode;

  /** 1 - U c as a column and c as a row, where 1 is whitened and has length 1. */
  private final Matrix rest;

  private final Matrix along;
  private final double stiffness;

  /** The share of each row's freedom in U c that the prior takes. */
  private final double held;

  /**
   * Learns the penalty.
   *
   * @param gradient the data's pull on the whitened factor
   */
  RowMean(TuckerFrame frame, int mode, Matrix gradient, double gain, double dispersion) {
    this.frame = frame;
    this.mode = mode;
    Matrix basis = frame.active(mode);
    Matrix constant = Matrix.of(Buffer.wrap(frame.whitening.mode(mode)), basis.rows(), 1);
    rest = Matrix.zeros(basis.precision(), basis.rows(), 1).add(1 / constant.norm(), constant);
    along = rest.transpose().times(basis);
    Blas.gemm(-1, basis, along.transpose(), 1, rest);
    Matrix estimate = rest.copy().add(-1 / gain, gradient.times(response().transpose()));
    Blas.gemm(-1, basis, basis.transpose().times(estimate), 1, estimate);
    double curvature = gain / compliance();
    double noise = dispersion * (basis.rows() - basis.columns());
    double variation = curvature * Math.pow(estimate.norm(), 2) - noise;
    double ratio = noise > 0 ? noise / Math.max(variation, LEAST_VARIATION * noise) : 0;
    stiffness = ratio * curvature;
    held = ratio / (1 + ratio);
  }

  /** Each column's part of c over its energy: how the factor changes U c at the least cost. */
  private Matrix response() {
    return along
        .copy()
        .scaleColumns(Arrays.stream(frame.energies[mode]).map(e -> 1 / (e + 1e-100)).toArray());
  }

  private double compliance() {
    return response().times(along.transpose()).get(0, 0) + 1e-200;
  }

  /** Adds minus the penalty's gradient, after a change of the factor. */
  void pull(Matrix change, Matrix downhill) {
    Matrix left = rest.copy().add(-1, change.times(along.transpose()));
    Blas.gemm(stiffness, left, along, 1, downhill);
  }

  /** Corrects a row's step for the penalty's curvature (Sherman and Morrison). */
  void restrain(double[] step, int at, double[] curvatures) {
    double[] c = along.buffer().doubles();
    double moved = 0;
    double compliance = 0;
    for (int j = 0; j < c.length; j++) {
      moved += c[j] * step[at + j];
      compliance += c[j] * c[j] / curvatures[j];
    }
    double force = stiffness * moved / (1 + stiffness * compliance);
    for (int j = 0; j < c.length; j++) {
      step[at + j] -= force * c[j] / curvatures[j];
    }
  }

  /**
   * The leverages less those of the freedom that the mean takes.
   *
   * @param free the share of each column's freedom that the rest of the prior leaves
   */
  Leverage lowered(Leverage leverage, double[] free) {
    if (held < LEAST_VARIATION) {
      return leverage;
    }
    Tensor core = Tensor.copyOf(frame.core, ElementType.FLOAT64);
    Tensor pattern = frame.algebra.multiply(core, response(), mode);
    Shape shape = frame.whitening.shape();
    Separable shares = Separable.ones(shape);
    for (int other = 0; other < shape.order(); other++) {
      if (other != mode) {
        Matrix fibres = frame.active(other).times(frame.algebra.unfold(pattern, other));
        shares = shares.with(other, fibres.squaredRowNorms());
      }
    }
    double left = response().scaleColumns(free).times(along.transpose()).get(0, 0) / compliance();
    return leverage.less(held * left * (shape.length(mode) - along.columns()), shares);
  }
}
