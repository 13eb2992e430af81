package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.kernel.Proximal;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * The RSTD paper's Algorithm 1, with momentum.
 *
 * <p>Given the M_i and S, the best L and N_i are explicit, and the other way round too. So the
 * algorithm alternates between just two blocks, which makes it a proximal gradient method in (M_i,
 * S) that Nesterov's extrapolation applies to. L and the N_i exist only inside a pass. S is kept as
 * A - S, the <em>clean</em> data, which stays moderate however large the outliers are.
 */
final class RstdDescent {
  private final ConvexProblem problem;
  private final List<ModeNorm> norms;
  private final ShrinkStep shrinkStep;
  private final double eta;
  private final double[] alpha;
  private final double[] beta;
  private final double[] gamma;
  private final double alphaSum;
  private final double betaSum;
  private final int terms;

  /** The M_i, followed by the clean data. */
  private Tensor[] current;

  private Tensor[] previous;

  /**
   * What one iteration did, in Frobenius norms.
   *
   * @param change of the M_i or of S, whichever is larger
   * @param gradientStep the data term's gradient in the N_i, times the step length
   * @param size of L
   */
  record Step(double change, double gradientStep, double size) {}

  /** Starts from M_i = 0 and S = A. The penalties are alpha, beta and gamma for each norm. */
  RstdDescent(ConvexProblem problem, List<ModeNorm> norms, double eta, double[][] penalties) {
    this.problem = problem;
    this.norms = norms;
    this.eta = eta;
    shrinkStep = new ShrinkStep(problem, norms, ShrinkStep.Blend.NONE);
    alpha = penalties[RstdPenalties.ALPHA];
    beta = penalties[RstdPenalties.BETA];
    gamma = penalties[RstdPenalties.GAMMA];
    alphaSum = sum(alpha);
    betaSum = sum(beta);
    terms = norms.size();
    current = new Tensor[terms + 1];
    previous = new Tensor[terms + 1];
    Arrays.setAll(current, _ -> problem.zeros());
    Arrays.setAll(previous, _ -> problem.zeros());
  }

  /** The tensors of the data's size that it needs for so many norms. */
  static int copies(int norms) {
    return 2 * (norms + 1);
  }

  private static double sum(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum;
  }

  /** Eq. 18's threshold, averaged over the modes, at the penalties as they were given. */
  double entryThreshold() {
    return eta * terms / (betaSum + sum(gamma));
  }

  /** One iteration from the extrapolated point, with all the penalties times {@code level}. */
  Step iterate(double level, double momentum) {
    double[] squares =
        problem.forEachChunk(
            terms + 6,
            3,
            (offset, count, buffers, sums) -> {
              extrapolate(momentum, offset, count, buffers, sums);
              separate(level, offset, count, buffers, sums);
            });
    Tensor[] older = current;
    current = previous;
    previous = older;
    // Eq. 20. The norms' weights are lambda_i / n.
    double change =
        shrinkStep.run(
            Arrays.copyOf(current, terms),
            i -> terms * norms.get(i).weight() / (level * (alpha[i] + gamma[i])),
            i -> older[i]);
    return new Step(
        Math.max(change, Math.sqrt(squares[2])),
        Math.sqrt(squares[1] / terms),
        Math.sqrt(squares[0]));
  }

  /** Leaves the extrapolated state in the first buffers, and Eq. 25's L in the next. */
  private void extrapolate(double momentum, long offset, int count, Buffer[] work, double[] sums) {
    Proximal kernels = problem.kernels();
    Buffer low = work[terms + 1];
    Buffer old = work[terms + 2];
    for (int i = 0; i <= terms; i++) {
      current[i].read(offset, work[i], 0, count);
      previous[i].read(offset, old, 0, count);
      kernels.combine(1 + momentum, work[i], -momentum, old, work[i], count);
      if (i < terms) {
        kernels.combine(i == 0 ? 0 : 1, low, alpha[i] / alphaSum, work[i], low, count);
      }
    }
    sums[0] += low.dot(low, count);
  }

  /** Eqs. 18, 21 and 23: writes the matrices to shrink, and the new S, over the previous state. */
  private void separate(double level, long offset, int count, Buffer[] work, double[] sums) {
    Proximal kernels = problem.kernels();
    Buffer low = work[terms + 1];
    Buffer data = work[terms + 2];
    Buffer kept = work[terms + 3];
    Buffer gradientStep = work[terms + 4];
    Buffer clean = work[terms + 5];
    problem.read(offset, data, count);
    for (int i = 0; i < terms; i++) {
      double both = beta[i] + gamma[i];
      kernels.combine(beta[i] / both, work[terms], gamma[i] / both, work[i], kept, count);
      kernels.pull(data, kept, 1, eta / (level * both), gradientStep, count);
      kernels.combine(1, kept, 1, gradientStep, kept, count); // A - N_i
      sums[1] += gradientStep.dot(gradientStep, count);
      kernels.combine(i == 0 ? 0 : 1, clean, beta[i] / betaSum, kept, clean, count);
      double share = alpha[i] / (alpha[i] + gamma[i]);
      kernels.combine(share, low, 1 - share, kept, kept, count);
      previous[i].write(offset, kept, 0, count);
    }
    previous[terms].write(offset, clean, 0, count);
    current[terms].read(offset, kept, 0, count);
    kernels.combine(1, clean, -1, kept, kept, count);
    sums[2] += kept.dot(kept, count);
  }

  int[] ranks() {
    return shrinkStep.ranks();
  }

  /** M_i, folded. */
  Tensor term(int i) {
    return current[i];
  }

  /** A - S. */
  Tensor clean() {
    return current[terms];
  }

  /** Ends the iteration: Eq. 25's L, written over the previous clean data. */
  Tensor lowRank() {
    problem.forEachChunk(
        2,
        0,
        (offset, count, work, _) -> {
          for (int i = 0; i < terms; i++) {
            current[i].read(offset, work[1], 0, count);
            problem
                .kernels()
                .combine(i == 0 ? 0 : 1, work[0], alpha[i] / alphaSum, work[1], work[0], count);
          }
          previous[terms].write(offset, work[0], 0, count);
        });
    return previous[terms];
  }

  /** Two tensors that are free once {@link #lowRank} has been taken. */
  List<Tensor> spare() {
    return List.of(previous[0], current[0]);
  }

  void exchange(State state) {
    state.tensors(current);
    state.tensors(previous);
    shrinkStep.exchange(state);
  }
}
