package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;

/** Learns a basis: the left singular vectors of a sample of pieces of fibres. */
final class Principal {
  /** More pieces than this no longer improve a basis. */
  private static final int PIECES = 1024;

  private Principal() {}

  /**
   * The basis, strongest vector first, with the energy along each.
   *
   * @param first where each of the {@code pieces} starts in {@code values}
   */
  static Lapack.Eigen axes(
      float[] values, int pieces, IntUnaryOperator first, int stride, int length) {
    int count = Math.min(pieces, PIECES);
    var random = new SplittableRandom(first.applyAsInt(0));
    Matrix sample = Matrix.zeros(Precision.DOUBLE, count, length);
    double[] rows = sample.buffer().doubles();
    for (int row = 0; row < count; row++) {
      long share = (long) row * pieces + random.nextInt(pieces);
      int start = first.applyAsInt(count == pieces ? row : (int) (share / count));
      for (int i = 0; i < length; i++) {
        rows[row * length + i] = values[start + i * stride];
      }
    }
    return Lapack.eigen(sample.transpose().times(sample));
  }
}
