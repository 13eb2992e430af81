package dev.thresh.solve.cp;

import dev.thresh.model.StopReason;

/**
 * The inner loop at one rank: step on the factors, threshold the new residual, and let the
 * threshold follow the error down. Each round is one sweep.
 */
final class RtdDescent {
  /** The clip in deviations of the residual: Huber's choice, 95% efficient on normal noise. */
  private static final double CLIP_DEVIATIONS = 1.345;

  /**
   * The clip stays above this share of the most that a step moves an entry. Any lower, and the
   * largest entries, whose errors are also the largest, are left behind as outliers.
   */
  private static final double CLIP_OVER_CHANGE = 0.3;

  /** A threshold moves only by more than these factors, since a move empties the secants. */
  private static final double WORTH_LOWERING = 0.7;

  private static final double WORTH_RAISING = 3;

  private static final int STALLS_TO_STOP = 2;

  /** A stage that needs more sweeps than this is better served by another component. */
  private static final int STAGE_SWEEPS = 80;

  /** Levenberg-Marquardt damping: where it starts, its least value and its factor of change. */
  private static final double FIRST_DAMPING = 0.1;

  private static final double LEAST_DAMPING = 1e-8;
  private static final double DAMPING_FACTOR = 4;

  /** The least damping after a step that raised the loss. */
  private static final double RETRY_DAMPING = 0.01;

  /** A step is good above the first share of the gain that it promised, and poor below the next. */
  private static final double GOOD_STEP = 0.5;

  private static final double POOR_STEP = 0.2;

  /** What a descent is for, which sets its threshold and how far it goes. */
  enum Aim {
    /** A stage: the soft threshold follows the residual. */
    STAGE(3e-3),
    /** The soft threshold is not lowered, so that rough components have room to grow. */
    HOLD(3e-3),
    /** Least squares on the inliers, to far below what noise lets the factors be known to. */
    FINISH(2e-6),
    /** The same where the model's own misfit outweighs what a long descent could win. */
    ROUGH_FINISH(1e-4);

    /** A step has stalled if it wins less than this share of the residual's energy. */
    private final double stall;

    Aim(double stall) {
      this.stall = stall;
    }

    private boolean isFinal() {
      return this == FINISH || this == ROUGH_FINISH;
    }

    private RtdThreshold threshold(double size) {
      return isFinal() ? RtdThreshold.hard(size) : RtdThreshold.soft(size);
    }
  }

  private final RtdProblem problem;
  private final Aim aim;
  private final RtdSecants secants = new RtdSecants();
  private RtdFit fit;
  private double damping = FIRST_DAMPING;
  private double peakChange = Double.POSITIVE_INFINITY;
  private int stalls;

  /** Judges the starting model, under a threshold of the given size. */
  RtdDescent(RtdProblem problem, Aim aim, CpFactors start, double size) {
    this.problem = problem;
    this.aim = aim;
    RtdThreshold threshold = aim.threshold(size);
    fit = problem.fit(start.withWeights(start.weights()), threshold, threshold);
  }

  /** Descends until the aim is met, steps stall or the iterations run out. */
  RtdFit run() {
    int sweeps = aim.isFinal() ? Integer.MAX_VALUE : STAGE_SWEEPS;
    for (; sweeps > 0 && !isSettled() && problem.run().hasIterationsLeft(); sweeps--) {
      advance();
    }
    return fit;
  }

  /** Why {@link #run} returned, for a final descent. */
  StopReason stopReason() {
    if (hasArrived()) {
      return StopReason.TOLERANCE;
    }
    return isSettled() ? StopReason.NOISE_FLOOR : StopReason.ITERATION_LIMIT;
  }

  private boolean isSettled() {
    return fit.rank() == 0 || stalls >= STALLS_TO_STOP || hasArrived();
  }

  private boolean hasArrived() {
    return aim.isFinal()
        ? change() < problem.run().tolerance()
        : fit.isExact() && peakChange < fit.outlierLimit();
  }

  private double change() {
    return peakChange / Math.max(fit.model().peak(), fit.resolution());
  }

  private void advance() {
    CpFactors step = secants.step(fit, damping);
    double promised = step.dot(fit.gradient()) / 2;
    peakChange = fit.model().peakChange(step);
    problem.changed(change());
    RtdThreshold threshold = nextThreshold();
    CpFactors moved = RtdForm.constrain(fit.model().plus(1, step));
    RtdFit next = problem.fit(moved, threshold, fit.threshold());
    double gain = fit.loss() - next.sums().earlierLoss;
    double negligible = aim.stall * fit.energy();
    // At the optimum of one threshold, a loss in the rounding must not bar the way to the next.
    boolean lowered = threshold.clip() < fit.threshold().clip();
    if (gain >= (lowered ? -negligible : 0)) {
      accept(next, gain / promised, gain <= negligible);
    } else {
      stalls += Math.abs(promised) > negligible || !secants.isEmpty() ? 0 : 1;
      damping = Math.max(RETRY_DAMPING, DAMPING_FACTOR * damping);
      secants.clear();
    }
  }

  private void accept(RtdFit next, double shareOfPromise, boolean stalled) {
    if (shareOfPromise > GOOD_STEP) {
      damping = Math.max(LEAST_DAMPING, damping / DAMPING_FACTOR);
    } else if (shareOfPromise < POOR_STEP) {
      damping *= DAMPING_FACTOR;
    }
    if (next.threshold().clip() == fit.threshold().clip()) {
      secants.add(fit, next);
      stalls = stalled ? stalls + 1 : 0;
    } else {
      secants.clear();
      stalls = 0;
    }
    fit = next;
  }

  private RtdThreshold nextThreshold() {
    double clip = fit.threshold().clip();
    double wanted = aim.isFinal() ? fit.outlierLimit() : CLIP_DEVIATIONS * fit.scale();
    if (!aim.isFinal() && wanted > WORTH_RAISING * clip) {
      return aim.threshold(wanted);
    }
    double moving = aim.isFinal() ? peakChange : CLIP_OVER_CHANGE * peakChange;
    wanted = Math.max(Math.max(wanted, moving), fit.resolution());
    boolean lower = aim != Aim.HOLD && wanted < WORTH_LOWERING * clip;
    return lower ? aim.threshold(wanted) : fit.threshold();
  }
}
