package dev.thresh.solve;

import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Split;
import dev.thresh.model.StopReason;
import dev.thresh.model.Tucker;
import dev.thresh.sweep.Survey;
import dev.thresh.sweep.Sweeper;
import org.jspecify.annotations.Nullable;

/**
 * Rank-revealing robust Tucker, the default method. It attacks the RSTD paper's Eq. 9 without
 * relaxing it: find the lowest mode ranks of L such that A - L is small except at a few entries.
 *
 * <p>Each iteration is one sweep, which weighs the residuals so that outliers count for little, and
 * one Gauss-Newton step on the core and all factors. A direction joins the model when it stands
 * above the noise, and leaves when it no longer does. Noise-free problems are recovered to the
 * tolerance, 1e-7 by default; with noise it stops once its steps are smaller than the noise's
 * effect. The model is {@link Tucker#canonical}.
 */
public final class RobustTucker extends SweepSolver<Tucker, RobustTucker> {
  private static final double TOLERANCE = 1e-7;
  private static final int MAX_ITERATIONS = 500;

  /** Given ranks are filled up at the latest when so few iterations are left. */
  private static final int LAST_CALL = 4;

  private final int @Nullable [] givenRanks;

  private RobustTucker(Settings settings, int @Nullable [] givenRanks) {
    super(settings);
    this.givenRanks = givenRanks;
  }

  /** The solver with every choice left to it. */
  public static RobustTucker defaults() {
    return new RobustTucker(Settings.defaults(), null);
  }

  /** Fixes the rank of each mode. */
  public RobustTucker withRanks(int... ranks) {
    return new RobustTucker(settings(), ranks.clone());
  }

  @Override
  public RobustTucker with(Settings settings) {
    return new RobustTucker(settings, givenRanks);
  }

  @Override
  public Decomposition<Tucker> decompose(Sweeper data) {
    Run run = new Run("tucker", settings(), data.shape(), data.type());
    run.stoppingAt(Math.max(TOLERANCE, 10 * run.precision().epsilon()), MAX_ITERATIONS);
    TuckerRanks.check(givenRanks, data.shape());
    Survey survey = Survey.of(data);
    var fit = new TuckerFit(data, run, settings(), survey.unit(), givenRanks);
    var annealing = new Annealing(fit, survey, run);
    var rule = new TuckerRanks(data.shape(), run.tolerance());
    TuckerEstimate estimate;
    boolean fillUp = false;
    boolean enough;
    boolean done;
    do {
      estimate = fit.sweep(annealing.weighting());
      TuckerRanks.Growth growth = annealing.measure(estimate.pull());
      int[] ranks = rule.choose(estimate, fit.lastStep().strongest(), growth);
      fillUp |= annealing.isPolishing() || run.iterationsLeft() <= LAST_CALL;
      boolean complete = applyGivenRanks(ranks, estimate, fillUp);
      fit.advance(estimate, ranks, fit.widths(estimate, ranks));
      run.iterated(fit.change(), ranks);
      annealing.stepped(estimate);
      enough = settings().tolerance() != null && isSteady(estimate, ranks, fit, run);
      fillUp |= enough;
      done = complete && (enough || annealing.isDone());
      if (done && !enough && new TuckerDoubts(fit, annealing, estimate).isUneven()) {
        done = !annealing.reheat();
      }
    } while (!done && run.hasIterationsLeft());

    var doubts = new TuckerDoubts(fit, annealing, estimate);
    doubts.report(run);
    Tucker model = fit.model();
    double threshold = annealing.threshold() * survey.unit();
    run.parameter("outlier_threshold", threshold);
    StopReason reached =
        enough || annealing.isExact() ? StopReason.TOLERANCE : StopReason.NOISE_FLOOR;
    Diagnostics diagnostics =
        run.finish(
            done ? reached : StopReason.ITERATION_LIMIT,
            doubts.outlierFraction(),
            annealing.deviation() * survey.unit());
    return new Decomposition<>(
        model, diagnostics, data, new Split.ByThreshold(model, threshold, run.precision()));
  }

  /** A caller's own tolerance ends the fit even where the noise would justify going on. */
  private static boolean isSteady(TuckerEstimate estimate, int[] ranks, TuckerFit fit, Run run) {
    boolean steady = run.iterations() > LAST_CALL && fit.change() < run.tolerance();
    for (int mode = 0; mode < ranks.length; mode++) {
      steady &= ranks[mode] == estimate.rank(mode);
    }
    return steady;
  }

  /**
   * Given ranks are only a cap while a surplus could still learn outliers, and are then filled up.
   * Returns whether the model had them already, or there are none.
   */
  private boolean applyGivenRanks(int[] ranks, TuckerEstimate estimate, boolean fillUp) {
    boolean complete = true;
    for (int mode = 0; givenRanks != null && mode < ranks.length; mode++) {
      ranks[mode] = fillUp ? givenRanks[mode] : Math.min(ranks[mode], givenRanks[mode]);
      complete &= ranks[mode] == givenRanks[mode] && estimate.rank(mode) == ranks[mode];
    }
    return complete;
  }
}
