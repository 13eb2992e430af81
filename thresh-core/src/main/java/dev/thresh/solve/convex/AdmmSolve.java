package dev.thresh.solve.convex;

import dev.thresh.BadInputException;
import dev.thresh.fit.Run;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Model;
import dev.thresh.model.StopReason;
import dev.thresh.solve.Settings;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.List;

/** What {@link Snn} and {@link Tsvd} share: {@link Admm} from the start to the duality gap. */
record AdmmSolve(ConvexProblem problem, ConvexChoices choices, Run run) {
  /** Gives an error below 1e-6 where recovery is exact. */
  private static final double DOUBLE_TOLERANCE = 1e-7;

  /** Well above the rounding of a mode product in single precision. */
  private static final double SINGLE_TOLERANCE = 1e-5;

  /**
   * Exact recovery converges quickly to the end. Other data has a long tail that only refines the
   * fit to its noise, so the default tolerance gives way to this one once convergence is slow.
   */
  private static final double SLOW_TOLERANCE = 3e-6;

  /** Exact recovery pauses too, while it finds the smallest outliers, but is over by then. */
  private static final int LEAST_TO_BE_SLOW = 200;

  private static final int MAX_ITERATIONS = 2000;

  /** Puts L into factored form, given tensors of its size that it may overwrite. */
  @FunctionalInterface
  interface Factoring<M extends Model> {
    ConvexFit<M> fit(Tensor lowRank, RankRule rule, List<Tensor> spare);
  }

  /** The bookkeeping of either method, with their default stopping rule. */
  static Run start(String method, Settings settings, TensorSource data) {
    var run = new Run(method, settings, data.shape(), data.type());
    boolean single = run.precision() == Precision.SINGLE;
    return run.stoppingAt(single ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE, MAX_ITERATIONS);
  }

  <M extends Model> Decomposition<M> solve(
      List<? extends NuclearNorm> norms, double eta, Factoring<M> factoring) {
    double noiseBound = choices.noiseBound() / problem.unit();
    run.parameter("noise_bound", choices.noiseBound());
    if (noiseBound > 0) {
      requireDataBeyond(noiseBound);
    }
    var admm = new Admm(problem, norms, eta, noiseBound);
    StopReason reason = iterate(admm);

    Tensor lowRank = admm.lowRank();
    List<Tensor> spare = List.of(admm.multipliers());
    var gap = new DualityGap(problem, eta, noiseBound, admm.noiseLimit(), lowRank, norms, spare);
    var rule = new RankRule(problem, admm.lowRankNorm(), run.tolerance(), choices.ranks());
    ConvexFit<M> fit = factoring.fit(lowRank, rule, spare);
    gap.record(fit.penalty(), run);
    Tensor clean =
        noiseBound > 0 ? withNoise(lowRank, admm.noiseLimit(), spare.getLast()) : lowRank;
    return new ConvexResult(problem, run, lowRank, clean, admm.lowRankNorm())
        .conclude(fit, reason, rule.isGiven() ? freeOf(clean, lowRank, spare) : null);
  }

  private StopReason iterate(Admm admm) {
    boolean mayEndSlowly = problem.settings().tolerance() == null;
    var iterations = new Iterations(problem.data(), run, admm::exchange);
    do {
      admm.iterate();
      double residual = admm.residual();
      boolean slow = mayEndSlowly && run.iterations() >= LEAST_TO_BE_SLOW && admm.isSlow();
      if (residual < run.tolerance() || (slow && residual < SLOW_TOLERANCE)) {
        run.iterated(residual, admm.ranks());
        return residual < run.tolerance() ? StopReason.TOLERANCE : StopReason.NOISE_FLOOR;
      }
      iterations.iterated(residual, admm.ranks());
    } while (run.hasIterationsLeft());
    return StopReason.ITERATION_LIMIT;
  }

  private void requireDataBeyond(double noiseBound) {
    ConvexProblem.ChunkTask squares =
        (offset, count, buffers, sums) -> {
          problem.read(offset, buffers[0], count);
          problem.kernels().pull(buffers[0], buffers[1], 1, 2 * noiseBound, buffers[0], count);
          sums[0] += buffers[0].dot(buffers[0], count);
        };
    double norm = Math.sqrt(problem.forEachChunk(2, 1, squares)[0]);
    if (norm <= noiseBound) {
      throw new BadInputException(
          "a noise bound of %s would make all the data noise; give one below its norm of %s"
              .formatted(choices.noiseBound(), (float) (norm * problem.unit())));
    }
  }

  /** A tensor for the truncated low-rank part, which must leave the clean data alone. */
  private static Tensor freeOf(Tensor clean, Tensor lowRank, List<Tensor> spare) {
    return clean == lowRank ? spare.getFirst() : lowRank;
  }

  /** Writes L plus the dense noise, which is the residual clipped to a limit. */
  private Tensor withNoise(Tensor lowRank, double limit, Tensor clean) {
    problem.forEachChunk(
        2,
        0,
        (offset, count, buffers, _) -> {
          problem.read(offset, buffers[0], count);
          lowRank.read(offset, buffers[1], 0, count);
          problem.kernels().pull(buffers[0], buffers[1], 1, limit, buffers[0], count);
          problem.kernels().combine(1, buffers[0], 1, buffers[1], buffers[0], count);
          clean.write(offset, buffers[0], 0, count);
        });
    return clean;
  }
}
