package dev.thresh.solve.convex;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Decomposition;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;

/** The convex methods' mathematics, written plainly on whole unfoldings and full SVDs. */
final class ConvexOracle {
  private static final Algebra ALGEBRA = Algebra.parallel();

  private ConvexOracle() {}

  /** Lowers the singular values of one unfolding by a threshold. */
  static Tensor shrink(Tensor tensor, int mode, double threshold) {
    Lapack.Svd svd = Lapack.svd(ALGEBRA.unfold(tensor, mode));
    double[] lowered = Arrays.stream(svd.values()).map(s -> Math.max(0, s - threshold)).toArray();
    Matrix shrunken = svd.left().scaleColumns(lowered).times(svd.right().transpose());
    return ALGEBRA.fold(shrunken, mode, tensor.shape());
  }

  static double softThreshold(double value, double threshold) {
    return Math.signum(value) * Math.max(0, Math.abs(value) - threshold);
  }

  /** Eq. 12 with no noise. */
  static double objective(Tensor data, Tensor lowRank, double eta, double... weights) {
    double sum = eta * distance(data, lowRank);
    for (int mode = 0; mode < weights.length; mode++) {
      sum +=
          weights[mode] * Arrays.stream(Lapack.svd(ALGEBRA.unfold(lowRank, mode)).values()).sum();
    }
    return sum;
  }

  /** The sum of the magnitudes of the differences, where the data is observed. */
  static double distance(Tensor data, Tensor lowRank) {
    double[] a = data.toArray();
    double[] low = lowRank.toArray();
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += Double.isNaN(a[i]) ? 0 : Math.abs(a[i] - low[i]);
    }
    return sum;
  }

  /** The tubal nuclear norm: the block-circulant matrix's nuclear norm over the tubes' length. */
  static double tubalNorm(Tensor tensor) {
    int[] n = tensor.shape().lengths();
    Matrix circulant = Matrix.zeros(tensor.type().precision(), n[0] * n[2], n[1] * n[2]);
    for (int row = 0; row < circulant.rows(); row++) {
      for (int column = 0; column < circulant.columns(); column++) {
        int lag = Math.floorMod(row / n[0] - column / n[1], n[2]);
        circulant.set(row, column, tensor.get(row % n[0], column % n[1], lag));
      }
    }
    return Arrays.stream(Lapack.svd(circulant).values()).sum() / n[2];
  }

  /** A number among a result's parameters. */
  static double parameter(Decomposition<?> result, String name) {
    return (Double) Objects.requireNonNull(result.diagnostics().parameters().get(name));
  }
}
