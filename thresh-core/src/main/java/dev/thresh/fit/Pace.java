package dev.thresh.fit;

import dev.thresh.noise.Leverage;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.NoiseEstimate;
import java.util.Arrays;

/**
 * How fast a fit is moving in one round. Sizes are energies of the whitened model.
 *
 * @param promise that of the Gauss-Newton step
 * @param share that over the residual's
 * @param change the root of that over the model's
 * @param fall how much of its error the step should leave, judging by the last one
 * @param tolerated the energy of a step within the tolerance
 * @param moot that of a step too small to matter beside the noise, or the tolerance
 * @param drift how far the noise estimate moved, in the logarithms of its variances
 * @param cost minus the mean log-likelihood of the sample
 * @param expected what the cost must have fallen to, unless the last leap overshot
 * @param overshot whether it did
 */
record Pace(
    double promise,
    double share,
    double change,
    double fall,
    double tolerated,
    double moot,
    double drift,
    double cost,
    double expected,
    boolean overshot) {
  static final Pace FIRST = new Pace(0, 0, 1, 1, 0, 0, 0, 0, Double.POSITIVE_INFINITY, false);

  /** A step that takes this share of the residual needs no second look, and no candidates. */
  static final double FAST = 0.3;

  /** No step can gain more than the residual, so one that promises this much must be tried. */
  private static final double ERRATIC = 8;

  /** With less than this share the fit has stalled. */
  private static final double STALLED = 0.03;

  /** A leap should gain half its share in nats an entry, and has overshot below this much of it. */
  private static final double DELIVERED = 0.15;

  /**
   * By its drift the noise is settled, stale, or plunging so that the model's errors hide all else.
   */
  private static final double SETTLED = 0.05;

  private static final double STALE = 0.5;
  private static final double UNSETTLED = 0.6;
  private static final double PLUNGING = 4;

  /** A step is moot when its energy is this share of what noise puts into the parameters. */
  private static final double MOOT = 0.02;

  /** The same where sweeps are dear. Few directions must come to rest, or a spare one stays. */
  private static final double MOOT_IF_DEAR = 0.1;

  /** No step is trusted to leave less than this share of the error. */
  private static final double LEAST_FALL = 0.04;

  static boolean isStalled(Descent descent) {
    return descent.promise() < STALLED * descent.misfit().squares();
  }

  /** The pace of the next round, whose sweep used one noise estimate and gave another. */
  Pace next(
      Descent descent,
      Tangent<?> tangent,
      NoiseEstimate used,
      NoiseEstimate found,
      Tolerance tolerance,
      boolean dear) {
    Misfit misfit = descent.misfit();
    double energy = descent.promise();
    double relative = Math.sqrt(energy / Math.max(tangent.squares(), misfit.squares()));
    double within = tolerance.energy(tangent.squares(), misfit, found);
    Leverage leverage = tangent.leverage();
    // Where the prior holds nearly every row, the slices' variances still move by chance.
    int slices = Arrays.stream(leverage.slices().shape().lengths()).sum();
    double injected = Math.max(leverage.parameters(), slices) * leverage.dispersion(misfit);
    double now = found.meanCost(misfit.levels());
    return new Pace(
        energy,
        energy / misfit.squares(),
        relative,
        Math.clamp(2 * relative / Math.max(change, Double.MIN_NORMAL), LEAST_FALL, 1),
        within,
        Math.max(within, (dear ? MOOT_IF_DEAR : MOOT) * injected),
        used.distanceTo(found),
        now,
        Double.POSITIVE_INFINITY,
        now > expected);
  }

  /** This pace, once its step has been taken untried. */
  Pace leapt() {
    double hoped = share > STALLED ? cost - DELIVERED * Math.min(1, share) : expected;
    return new Pace(promise, share, change, fall, tolerated, moot, drift, cost, hoped, overshot);
  }

  /** This pace, once no step has proved to help. */
  Pace stuck() {
    return new Pace(
        promise,
        share,
        change,
        fall,
        tolerated,
        Math.max(moot, promise / 2),
        drift,
        cost,
        expected,
        overshot);
  }

  private boolean isFast() {
    return !overshot && share > FAST;
  }

  /** Whether a large step follows one that overshot: the energies that it predicts mean little. */
  boolean isErratic() {
    return overshot && share > FAST;
  }

  /** Whether the step is larger than the error that noise leaves in the model. */
  boolean isBrisk() {
    return isFast() || unrest() > 1 / MOOT;
  }

  boolean isUnsettled() {
    return drift > UNSETTLED;
  }

  double unrest() {
    return promise / Math.max(moot, Double.MIN_NORMAL);
  }

  /**
   * The errors that may pass for a direction. None is wanted that is below the tolerance, either.
   */
  double inTransit() {
    return Math.max(promise, 100 * tolerated);
  }

  boolean needsCandidates(double prospect) {
    return !(isFast() || drift > PLUNGING) || (prospect > 1 && share < 2 * FAST);
  }

  /**
   * Whether a descent would be wasted: on a moot step, or on noise or ranks that are about to
   * change.
   */
  boolean allowsLeap(boolean ranksMayChange) {
    return promise <= moot
        || (!overshot && share < ERRATIC && (isFast() || drift > STALE || ranksMayChange));
  }

  boolean endsWithinTolerance() {
    return promise * fall * fall <= tolerated;
  }

  /** Whether even the slowest entries, for which the cutoff lags, are within the tolerance. */
  boolean isNegligible() {
    return promise < 1e-4 * tolerated;
  }

  boolean isStill() {
    return drift < SETTLED && promise <= 2 * moot;
  }

  boolean isLimitedByNoise() {
    return moot > tolerated;
  }
}
