package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import java.util.Arrays;

/** Symmetric components, refined by the poster's gradient ascent. */
final class RtdForm {
  private static final int ORDER = 3;

  /** Bounds the step of an entry that rests on almost no inliers. */
  private static final double LEAST_SUPPORT = 1e-4;

  /** Every mode's matrix replaced by the mean of the three. */
  static CpFactors averaged(CpFactors factors) {
    Matrix mean = factors.mode(0).copy().add(1, factors.mode(1)).add(1, factors.mode(2));
    mean.buffer().scale(1.0 / ORDER, mean.buffer().length());
    return repeated(mean);
  }

  private RtdForm() {}

  /** The nearest symmetric components. */
  static CpFactors constrain(CpFactors factors) {
    CpFactors cubes = repeated(factors.mode(0)).directions();
    double[] weights = factors.columnDots(0, cubes);
    for (int k = 1; k < ORDER; k++) {
      double[] lengths = factors.columnDots(k, cubes);
      Arrays.setAll(weights, j -> weights[j] * lengths[j]);
    }
    return cubes.withWeights(weights);
  }

  private static CpFactors repeated(Matrix factor) {
    return CpFactors.of(ORDER, _ -> factor);
  }

  /**
   * The ascent {@code v += eta (T_j(I, v, v) - lambda |v|^2 v)}, where T_j is the cleaned tensor
   * deflated by every other component. The bracket is the gradient. The poster's eta is about 1 /
   * (4 lambda); 1 / lambda over the entry's support is Newton's step for orthogonal components.
   */
  static CpFactors step(RtdFit from, CpFactors gradient, double damping) {
    CpFactors model = from.model();
    double[] squares = model.columnDots(0, model);
    double[] support = from.support().values(0);
    CpFactors ascent = repeated(gradient.mode(0).copy());
    double[] values = ascent.values(0);
    for (int at = 0; at < values.length; at++) {
      double curvature = Math.pow(squares[at % squares.length], 2) * (1 + damping);
      values[at] /= Math.max(Double.MIN_NORMAL, curvature * Math.max(LEAST_SUPPORT, support[at]));
    }
    // Lengthening v lengthens all three modes, so along v a third of the step is enough.
    double[] excess = ascent.columnDots(0, model);
    for (int j = 0; j < excess.length; j++) {
      excess[j] *= (1 - 1.0 / ORDER) / Math.max(Double.MIN_NORMAL, squares[j]);
    }
    ascent.mode(0).add(-1, model.mode(0).copy().scaleColumns(excess));
    return ascent;
  }
}
