package dev.thresh.solve.tucker;

import dev.thresh.model.StopReason;
import dev.thresh.solve.Run;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Survey;
import dev.thresh.sweep.Sweeper;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One robust Tucker fit from the zero model, which runs when it is made. */
final class TuckerAttempt {
  /** Given ranks are filled up at the latest when so few iterations are left. */
  private static final int LAST_CALL = 4;

  private final Run run;
  private final int @Nullable [] givenRanks;
  private final boolean ownTolerance;
  private final TuckerFit fit;
  private final Annealing annealing;
  private final TuckerRanks rule;
  private final TuckerDoubts doubts;
  private StopReason reason = StopReason.ITERATION_LIMIT;
  private boolean fillUp;

  /** The first cutoff is a few times {@code unit}. */
  TuckerAttempt(
      Sweeper data,
      Run run,
      Settings settings,
      Survey survey,
      double unit,
      int @Nullable [] givenRanks) {
    this.run = run;
    this.givenRanks = givenRanks;
    ownTolerance = settings.tolerance() != null;
    fit = new TuckerFit(data, run, settings, unit, givenRanks);
    annealing = new Annealing(fit, survey, run);
    rule = new TuckerRanks(data.shape(), run.tolerance());
    TuckerEstimate last;
    do {
      last = iterate();
    } while (reason == StopReason.ITERATION_LIMIT && run.hasIterationsLeft());
    doubts = new TuckerDoubts(fit, annealing, last);
  }

  private TuckerEstimate iterate() {
    TuckerEstimate estimate = fit.sweep(annealing.weighting());
    TuckerRanks.Growth growth = annealing.measure(estimate.pull());
    int[] ranks = rule.choose(estimate, fit.lastStep().strongest(), growth);
    boolean steady = constrain(ranks, estimate);
    fit.advance(estimate, ranks, fit.widths(estimate, ranks));
    run.iterated(fit.change(), ranks);
    annealing.stepped(estimate);

    // A caller's own tolerance ends the fit even where the noise would justify going on.
    boolean enough =
        ownTolerance && steady && fit.steps() > LAST_CALL && fit.change() < run.tolerance();
    boolean complete = givenRanks == null || (steady && Arrays.equals(ranks, givenRanks));
    fillUp |= enough || annealing.isPolishing();
    if (complete && enough) {
      reason = StopReason.TOLERANCE;
    } else if (complete && annealing.isDone()) {
      boolean again = new TuckerDoubts(fit, annealing, estimate).isUneven() && annealing.reheat();
      if (!again) {
        reason = annealing.isExact() ? StopReason.TOLERANCE : StopReason.NOISE_FLOOR;
      }
    }
    return estimate;
  }

  /**
   * Given ranks are only a cap while a surplus could still learn outliers, and are then filled up.
   * Returns whether the ranks stay as they were.
   */
  private boolean constrain(int[] ranks, TuckerEstimate estimate) {
    fillUp |= run.iterationsLeft() <= LAST_CALL;
    boolean steady = true;
    for (int mode = 0; mode < ranks.length; mode++) {
      if (annealing.needsFullRank(mode)) {
        ranks[mode] = estimate.core().shape().length(mode);
      }
      if (givenRanks != null) {
        ranks[mode] = fillUp ? givenRanks[mode] : Math.min(ranks[mode], givenRanks[mode]);
      }
      steady &= ranks[mode] == estimate.rank(mode);
    }
    return steady;
  }

  /** Whether it converged, shows no sign of trouble, and leaves no more noise than a rival. */
  boolean fitsAsWellAs(TuckerAttempt rival) {
    boolean sound = reason != StopReason.ITERATION_LIMIT && !doubts.isSuspect();
    double allowed = rival.doubts.isSuspect() ? rival.threshold() : 1.1 * rival.noiseLevel();
    return sound && (annealing.isExact() || noiseLevel() < allowed);
  }

  TuckerFit fit() {
    return fit;
  }

  TuckerDoubts doubts() {
    return doubts;
  }

  StopReason reason() {
    return reason;
  }

  /** The inliers' standard deviation, in the data's units. */
  double noiseLevel() {
    return annealing.deviation() * fit.unit();
  }

  /** The least residual of an outlier, in the data's units. */
  double threshold() {
    return annealing.threshold() * fit.unit();
  }
}
