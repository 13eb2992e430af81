package dev.thresh.solve.convex;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Tensor;
import java.util.List;

/**
 * Bounds how far {@link Admm}'s objective is above the minimum. The dual problem maximises {@code
 * <Y, A> - noiseBound |Y|_F} over {@code Y = sum_k Y_k} with no entry above eta, none where the
 * data is missing, and no singular value of Y_k above w_k. ADMM's multipliers meet all but the last
 * condition, and are scaled down until they meet that too.
 *
 * <p>An infinite entry would make both objectives infinite, so it counts as equal to L's.
 */
final class DualityGap {
  /** Only the largest singular value of a multiplier matters, and it is near the weight. */
  private static final double NEAR_WEIGHT = 0.99;

  private static final int SPARSE = 0;
  private static final int PRODUCT = 1;
  private static final int SQUARES = 2;

  private final double unit;
  private final double sparseTerm;
  private final double dualObjective;

  /** Reads the multipliers now, so that their memory is free afterwards. */
  DualityGap(
      ConvexProblem problem,
      double eta,
      double noiseBound,
      double noiseLimit,
      Tensor lowRank,
      List<? extends NuclearNorm> norms,
      List<Tensor> multipliers) {
    double excess = 1;
    for (int k = 0; k < norms.size(); k++) {
      NuclearNorm norm = norms.get(k);
      double threshold = NEAR_WEIGHT * norm.weight();
      double largest = norm.values(multipliers.get(k), threshold, problem.precision())[0];
      excess = Math.max(excess, largest / norm.weight());
    }
    double[] totals =
        problem.forEachChunk(
            Precision.DOUBLE,
            3,
            3,
            (offset, count, buffers, sums) -> {
              Buffer sum = buffers[2];
              sum.fill(0, count);
              for (Tensor multiplier : multipliers) {
                multiplier.read(offset, buffers[0], 0, count);
                sum.add(1, buffers[0], count);
              }
              problem.read(offset, buffers[0], count);
              lowRank.read(offset, buffers[1], 0, count);
              add(
                  buffers[0].doubles(),
                  buffers[1].doubles(),
                  sum.doubles(),
                  count,
                  noiseLimit,
                  sums);
            });
    unit = problem.unit();
    sparseTerm = eta * totals[SPARSE];
    dualObjective = (totals[PRODUCT] - noiseBound * Math.sqrt(totals[SQUARES])) / excess;
  }

  private static void add(
      double[] data, double[] low, double[] y, int count, double noiseLimit, double[] sums) {
    double sparse = 0;
    double product = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
      double value = Double.isFinite(data[i]) ? data[i] : low[i];
      sparse += Math.max(0, Math.abs(value - low[i]) - noiseLimit);
      product += y[i] * value;
      squares += y[i] * y[i];
    }
    sums[SPARSE] += sparse;
    sums[PRODUCT] += product;
    sums[SQUARES] += squares;
  }

  /** Records the objective and the relative gap, given L's weighted nuclear norms. */
  void record(double penalty, Run run) {
    double objective = penalty + sparseTerm;
    run.parameter("objective", unit * objective);
    // Y = 0 is feasible too, so the gap is at most 1.
    run.parameter(
        "duality_gap", objective > 0 ? Math.clamp(1 - dualObjective / objective, 0, 1) : 0);
  }
}
