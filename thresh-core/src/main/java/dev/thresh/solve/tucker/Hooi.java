package dev.thresh.solve.tucker;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Weighting;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Split;
import dev.thresh.model.StopReason;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Run;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.sweep.Survey;
import dev.thresh.sweep.Sweeper;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Classical Tucker decomposition, the RSTD paper's Eq. 6: minimise |A - L|_F over the observed
 * entries, with the mode ranks of L fixed. It is not robust: only infinities are outliers.
 *
 * <p>It has the fixed points of higher-order orthogonal iteration, and reaches them by subspace
 * iteration in all modes at once, one sweep an iteration. Spare columns stand in for the usual
 * HOSVD start. With neither ranks nor an error bound, it keeps what stands above the noise.
 */
public final class Hooi extends SweepSolver<Tucker, Hooi> {
  /** On the relative gain in squared misfit, which settles long before the factors do. */
  private static final double TOLERANCE = 1e-6;

  private static final int MAX_ITERATIONS = 300;

  /** The spare columns go once an iteration gains less than this share of the squared misfit. */
  private static final double ROUGH = 1e-3;

  /** Iterations with spare columns: enough to find the subspaces, and an end to wavering ranks. */
  private static final int LEAST_SEARCH = 3;

  private static final int LONGEST_SEARCH = 25;

  /** A cutoff so far out, in units of the data's largest entries, that every weight is 1. */
  private static final Weighting LEAST_SQUARES =
      new Weighting(0, 1e12, 0, Weighting.Widening.NONE, Weighting.Widening.NONE);

  private final int @Nullable [] givenRanks;
  private final double errorBound;

  private Hooi(Settings settings, int @Nullable [] givenRanks, double errorBound) {
    super(settings);
    this.givenRanks = givenRanks;
    this.errorBound = errorBound;
  }

  /** The solver with every choice left to it. */
  public static Hooi defaults() {
    return new Hooi(Settings.defaults(), null, 0);
  }

  /** Fixes the rank of each mode, in place of any error bound. */
  public Hooi withRanks(int... ranks) {
    return new Hooi(settings(), ranks.clone(), 0);
  }

  /** Asks for small ranks with |A - L|_F at most this share of |A|_F, in place of fixed ones. */
  public Hooi withErrorBound(double bound) {
    if (!(bound >= 1e-6 && bound < 1)) {
      throw new BadInputException("the error bound must be from 1e-6 to below 1, not " + bound);
    }
    return new Hooi(settings(), null, bound);
  }

  @Override
  public Hooi with(Settings settings) {
    return new Hooi(settings, givenRanks, errorBound);
  }

  @Override
  public Decomposition<Tucker> decompose(Sweeper data) {
    Run run = new Run("hooi", settings(), data.shape(), data.type());
    run.stoppingAt(TOLERANCE, MAX_ITERATIONS);
    Run.checkRanks(givenRanks, data.shape().fullRanks(), data.shape());
    Survey survey = Survey.of(data);
    var fit =
        new TuckerFit(
            data, run, settings(), TuckerStart.cold(data.shape(), survey.largest()), givenRanks);
    var rule = new TuckerRanks(data.shape(), run.precision().epsilon());
    var budget = new ErrorBudget(errorBound);
    double rounding = 10 * Math.max(run.precision().epsilon(), 1e-11);
    TuckerEstimate estimate;
    int[] ranks = {};
    boolean settled = false;
    boolean refining = false;
    boolean done;
    do {
      estimate = fit.sweep(LEAST_SQUARES);
      refining |= settled && budget.isMet(estimate);
      int[] before = ranks;
      ranks = refining ? ranks : nextRanks(estimate, fit, rule, budget);
      fit.advance(estimate, ranks, refining ? ranks : fit.widths(estimate, ranks, false));
      double gain = Math.pow(fit.lastStep().size(), 2) / estimate.pull().squares();
      double change = fit.change() < rounding ? 0 : gain;
      run.iterated(change, ranks);
      done =
          refining
              && change < run.tolerance()
              && Arrays.equals(estimate.core().shape().lengths(), ranks);
      boolean steady = change < ROUGH && Arrays.equals(before, ranks);
      settled = run.iterations() > (steady ? LEAST_SEARCH : LONGEST_SEARCH);
    } while (!done && run.hasIterationsLeft());
    return result(data, run, fit, estimate, survey, done);
  }

  private int[] nextRanks(
      TuckerEstimate estimate, TuckerFit fit, TuckerRanks rule, ErrorBudget budget) {
    if (givenRanks != null) {
      return givenRanks;
    }
    return errorBound > 0
        ? budget.ranks(estimate)
        : rule.choose(estimate, fit.lastStep().strongest(), TuckerRanks.Growth.FREE);
  }

  private Decomposition<Tucker> result(
      Sweeper data, Run run, TuckerFit fit, TuckerEstimate last, Survey survey, boolean done) {
    double noise = Math.sqrt(last.pull().squares() / last.pull().weight());
    if (givenRanks == null && errorBound == 0 && noise > fit.rms()) {
      run.doubt(TuckerDoubts.ALL_NOISE);
    }
    TuckerDoubts.reportStarved(run, last);
    if (errorBound > 0) {
      run.parameter("error_bound", errorBound);
    }
    Tucker model = fit.model();
    double infinite = 1 - (double) survey.finite() / (double) survey.observed();
    StopReason reason = done ? StopReason.TOLERANCE : StopReason.ITERATION_LIMIT;
    return new Decomposition<>(
        model,
        run.finish(reason, infinite, noise * survey.largest()),
        data,
        new Split.ByThreshold(model, Double.POSITIVE_INFINITY, run.precision()));
  }
}
