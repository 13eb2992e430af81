package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.kernel.Proximal;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * Over-relaxed ADMM for the minimum of {@code sum_k w_k |X_k|_* + eta |S|_1} subject to {@code X_k
 * = L} and {@code |L + S - A|_F <= noiseBound} on the observed entries.
 *
 * <p>In its Douglas-Rachford form each copy X_k and its multiplier Y_k fit in one tensor, which
 * holds {@code L + step Y_k} between iterations. So the state is L and one tensor a norm.
 */
final class Admm {
  /** Over-relaxation: 1.6 needed a third fewer iterations than 1, and 1.8 more again. */
  private static final double RELAXATION = 1.6;

  /** How far the first iteration lets an entry move, in units of a typical entry. */
  private static final double FIRST_LIMIT = 1;

  /** Convergence is slow if it gains less than this factor in so many iterations. */
  private static final double SLOW_GAIN = 3;

  private static final int SLOW_WINDOW = 40;

  private final ConvexProblem problem;
  private final List<? extends NuclearNorm> norms;
  private final double noiseBound;
  private final ShrinkStep shrinkStep;
  private final Tensor lowRank;
  private final Tensor[] copies;
  private final AdmmPenalty penalty;
  private double eta;

  /** The reciprocal of the penalty. */
  private double step;

  /** The dense noise over the sum of the multipliers: the reciprocal of the bound's multiplier. */
  private double slack;

  private double lowRankNorm;
  private double dataStep;
  private double change;
  private double noiseMisfit;
  private double growth = 1;

  /** The latest residuals, the newest first. */
  private double[] residuals = new double[SLOW_WINDOW + 1];

  /** Starts from the data clipped to the first limit. The bound is in working units. */
  Admm(ConvexProblem problem, List<? extends NuclearNorm> norms, double eta, double noiseBound) {
    this.problem = problem;
    this.norms = norms;
    this.eta = eta;
    this.noiseBound = noiseBound;
    shrinkStep = new ShrinkStep(problem, norms, this::relax);
    penalty = new AdmmPenalty(norms.size());
    lowRank = problem.zeros();
    copies = new Tensor[norms.size()];
    Arrays.setAll(copies, _ -> problem.zeros());
    step = FIRST_LIMIT * copies.length / eta;
    consensus();
  }

  /** The tensors of the data's size that it needs for so many norms. */
  static int copies(int norms) {
    return norms + 1;
  }

  void iterate() {
    double disagreement = shrinkStep.run(copies, k -> step * norms.get(k).weight(), _ -> lowRank);
    consensus();
    double primal = disagreement / problem.referenceNorm(lowRankNorm);
    // Over-relaxation's share of the dual residual is all there is once L sits on the data.
    double dual = overPull(Math.max(change, (RELAXATION - 1) * disagreement));
    // That share counts for the penalty only if it delays the end: it grows with the penalty, and
    // would keep it too low to find the smallest outliers.
    growth = penalty.growth(primal, dual * dual > primal ? dual : overPull(change), lowRankNorm);
    System.arraycopy(residuals, 0, residuals, 1, SLOW_WINDOW);
    residuals[0] = Math.max(primal, Math.max(dual * dual, noiseMisfit));
  }

  private double overPull(double distance) {
    return distance < dataStep ? distance / dataStep : Math.signum(distance);
  }

  /**
   * What must fall below the tolerance. The objective's excess is of first order in the primal
   * residual but of second order in the dual one.
   */
  double residual() {
    return residuals[0];
  }

  boolean isSlow() {
    return residuals[SLOW_WINDOW] > 0 && residuals[SLOW_WINDOW] < SLOW_GAIN * residuals[0];
  }

  /** From V = L + step Y and its shrinkage X, the relaxed 2 L - V + relaxation (X - L). */
  private void relax(Buffer original, Buffer difference, Buffer shrunken, int count) {
    Proximal kernels = problem.kernels();
    kernels.combine(2, shrunken, 2 - RELAXATION, difference, shrunken, count);
    kernels.combine(1, shrunken, -1, original, shrunken, count);
  }

  /**
   * The consensus update: L is the proximal point of the data term at the copies' mean. The penalty
   * changes here too.
   */
  private void consensus() {
    int count = copies.length;
    double[] squares = problem.forEachChunk(count + 3, 3, this::consensus);
    dataStep = Math.sqrt(squares[0]);
    lowRankNorm = Math.sqrt(squares[1]);
    change = Math.sqrt(squares[2]);
    if (noiseBound > 0 && dataStep > 0) {
      double multipliers = count * dataStep / step;
      noiseMisfit = Math.abs(slack * multipliers - noiseBound) / Math.max(noiseBound, lowRankNorm);
      slack = noiseBound / multipliers;
    }
    step /= growth;
  }

  private void consensus(long offset, int length, Buffer[] buffers, double[] sums) {
    Proximal kernels = problem.kernels();
    int count = copies.length;
    Buffer low = buffers[count];
    Buffer move = buffers[count + 1];
    Buffer other = buffers[count + 2];
    for (int k = 0; k < count; k++) {
      copies[k].read(offset, buffers[k], 0, length);
      kernels.combine(k == 0 ? 0 : 1, low, 1.0 / count, buffers[k], low, length);
    }
    problem.read(offset, other, length);
    kernels.pull(other, low, step / (step + count * slack), eta * step / count, move, length);
    kernels.combine(1, low, 1, move, low, length);
    lowRank.read(offset, other, 0, length);
    lowRank.write(offset, low, 0, length);
    kernels.combine(1, low, -1, other, other, length);
    sums[0] += move.dot(move, length);
    sums[1] += low.dot(low, length);
    sums[2] += other.dot(other, length);
    for (int k = 0; k < count; k++) {
      kernels.combine(1 + 1 / growth, low, -1 / growth, buffers[k], buffers[k], length);
      copies[k].write(offset, buffers[k], 0, length);
    }
  }

  /** Goes on from where it is with another sparsity weight. */
  void setEta(double eta) {
    this.eta = eta;
  }

  int[] ranks() {
    return shrinkStep.ranks();
  }

  Tensor lowRank() {
    return lowRank;
  }

  double lowRankNorm() {
    return lowRankNorm;
  }

  /** Residuals up to this size are dense noise; what exceeds it is the sparse part. */
  double noiseLimit() {
    return eta * slack;
  }

  /** Ends the iteration: turns the state into the multipliers Y_k, and gives them up. */
  Tensor[] multipliers() {
    problem.forEachChunk(
        2,
        0,
        (offset, length, buffers, _) -> {
          lowRank.read(offset, buffers[0], 0, length);
          for (Tensor copy : copies) {
            copy.read(offset, buffers[1], 0, length);
            problem.kernels().combine(1, buffers[1], -1, buffers[0], buffers[1], length);
            buffers[1].scale(1 / step, length);
            copy.write(offset, buffers[1], 0, length);
          }
        });
    return copies.clone();
  }

  void exchange(State state) {
    state.tensors(lowRank);
    state.tensors(copies);
    step = state.number(step);
    slack = state.number(slack);
    growth = state.number(growth);
    residuals = state.numbers(residuals);
    penalty.exchange(state);
    shrinkStep.exchange(state);
  }
}
