package dev.thresh.solve.tucker;

import dev.thresh.linalg.Matrix;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * The slices that have a direction of the model to themselves. No other slice checks it, so it can
 * hold their outliers.
 *
 * @param cleared the model with those slices set to zero
 * @param ranks the ranks that this leaves
 * @param share their share of the entries, at most
 */
record LoneSlices(Tucker cleared, Shape ranks, double share) {
  /** The least squared norm of a lone slice's row in an orthonormal factor. */
  private static final double LEVERAGE = 0.9;

  /** A random factor has such a row less often than this. */
  private static final double CHANCE = 0.02;

  /** Finds them in a model with orthonormal factors. */
  static LoneSlices of(Tucker model) {
    int[] ranks = model.ranks();
    List<Matrix> factors = new ArrayList<>();
    double share = 0;
    for (int mode = 0; mode < ranks.length; mode++) {
      Matrix factor = model.factor(mode);
      double[] kept = factor.squaredRowNorms();
      for (int row = 0; row < kept.length; row++) {
        boolean lone = ranks[mode] > 1 && isLone(kept[row], kept.length, factor.columns());
        kept[row] = lone ? 0 : 1;
        ranks[mode] -= lone ? 1 : 0;
        share += lone ? 1.0 / kept.length : 0;
      }
      factors.add(factor.scaleRows(kept));
    }
    return new LoneSlices(new Tucker(model.core(), factors), Shape.of(ranks), share);
  }

  /** By chance a row's leverage follows a beta law, whose tail this is, roughly. */
  private static boolean isLone(double leverage, int rows, int columns) {
    double free = rows - columns;
    double rest = Math.max(0, 1 - leverage) * rows / free;
    return leverage > LEVERAGE && free > 0 && rows * Math.pow(2 * rest, free / 2) < CHANCE;
  }
}
