package dev.thresh.solve.cp;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Cp;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Turns a solver's factors into the model that users get. */
final class CpCanonical {
  private CpCanonical() {}

  /** Whether exactly two modes are longer than 1. */
  static boolean isMatrix(Shape shape) {
    return Arrays.stream(shape.lengths()).filter(length -> length > 1).count() == 2;
  }

  /** The singular value decomposition of the Tucker model of a matrix. */
  static Cp ofMatrix(Tucker model) {
    int[] modes =
        IntStream.range(0, model.shape().order())
            .filter(k -> model.shape().length(k) > 1)
            .toArray();
    int[] ranks = model.ranks();
    Lapack.Svd core =
        Lapack.svd(
            Matrix.of(model.core().toBuffer(Precision.DOUBLE), ranks[modes[0]], ranks[modes[1]]));
    Matrix repeat = Matrix.zeros(Precision.DOUBLE, 1, core.values().length);
    repeat.buffer().fill(1, repeat.columns());
    CpFactors factors =
        CpFactors.of(
            ranks.length,
            k ->
                model
                    .factor(k)
                    .times(k == modes[0] ? core.left() : k == modes[1] ? core.right() : repeat));
    return new Cp(core.values(), factors.modes()).canonical();
  }

  /** The Tucker form of the CP model of a matrix: its weights on the diagonal of the core. */
  static Tucker tuckerOfMatrix(Cp model) {
    double[] weights = model.weights();
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < model.shape().order(); mode++) {
      Matrix factor = model.factor(mode);
      if (factor.rows() == 1) {
        Arrays.setAll(weights, j -> weights[j] * factor.get(0, j));
      }
      factors.add(factor.rows() == 1 ? Matrix.identity(1) : factor);
    }
    Shape ranks = Shape.of(factors.stream().mapToInt(Matrix::columns).toArray());
    Matrix core = Matrix.identity(model.rank()).scaleColumns(weights);
    return new Tucker(Tensor.copyOf(core).reshape(ranks), factors);
  }

  /** In the data's units, and padded up to a rank with components of weight 0. */
  static Cp model(CpFactors factors, int leastRank, double unit) {
    CpFactors all =
        factors.join(CpFactors.zeros(factors.shape(), Math.max(0, leastRank - factors.rank())));
    double[] weights = all.weights();
    Buffer.wrap(weights).scale(unit, weights.length);
    return new Cp(weights, all.directions().modes());
  }
}
