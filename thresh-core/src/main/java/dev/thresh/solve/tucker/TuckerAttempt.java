package dev.thresh.solve.tucker;

import dev.thresh.model.StopReason;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Run;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Survey;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One robust Tucker fit, which runs when it is made. */
final class TuckerAttempt {
  /** Given ranks are filled up at the latest when so few iterations are left. */
  private static final int LAST_CALL = 4;

  private static final int GRACE = 40;

  /** Fits that differ by less than this share of outliers, or of noise, are as good. */
  private static final double SAME_OUTLIERS = 1e-3;

  private static final double SAME_NOISE = 0.1;

  /** More parameters fit some outliers by force, so they must explain this share of them. */
  private static final double EXPLAINED = 0.05;

  private final Run run;
  private final int @Nullable [] givenRanks;
  private final Shape limits;
  private final boolean ownTolerance;
  private final TuckerFit fit;
  private final Annealing annealing;
  private final TuckerRanks rule;
  private final TuckerDoubts doubts;
  private StopReason reason = StopReason.ITERATION_LIMIT;
  private boolean fillUp;

  TuckerAttempt(
      Sweeper data,
      Run run,
      Settings settings,
      Survey survey,
      TuckerStart start,
      int @Nullable [] givenRanks) {
    this.run = run;
    this.givenRanks = givenRanks;
    limits = start.limits();
    ownTolerance = settings.tolerance() != null;
    fit = new TuckerFit(data, run, settings, start, givenRanks);
    annealing = new Annealing(fit, survey, run, start);
    rule = new TuckerRanks(data.shape(), run.tolerance());
    // A rival gets as long as all before it took, and a little more.
    int most = start.kind() == TuckerStart.Kind.COLD ? Integer.MAX_VALUE : run.iterations() + GRACE;
    TuckerEstimate last;
    do {
      last = iterate();
    } while (!hasConverged()
        && run.hasIterationsLeft()
        && fit.steps() < most
        && !annealing.isHopeless());
    doubts = new TuckerDoubts(fit, annealing, last);
  }

  private TuckerEstimate iterate() {
    TuckerEstimate estimate = fit.sweep(annealing.weighting());
    TuckerRanks.Growth growth = annealing.measure(estimate.pull());
    int[] ranks = rule.choose(estimate, fit.lastStep().strongest(), growth);
    boolean steady = constrain(ranks, estimate);
    boolean lean = steady && givenRanks == null && annealing.isClosingIn();
    fit.advance(estimate, ranks, fit.widths(estimate, ranks, lean));
    run.iterated(fit.change(), ranks);
    annealing.stepped(estimate);

    // A caller's own tolerance ends the fit even where the noise would justify going on.
    boolean enough =
        ownTolerance && steady && fit.steps() > LAST_CALL && fit.change() < run.tolerance();
    boolean complete = givenRanks == null || (steady && Arrays.equals(ranks, givenRanks));
    fillUp |= enough || annealing.isPolishing();
    if (complete && (enough || annealing.isDone())) {
      reason = enough || annealing.isExact() ? StopReason.TOLERANCE : StopReason.NOISE_FLOOR;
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
      ranks[mode] = Math.min(ranks[mode], limits.length(mode));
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

  private boolean hasConverged() {
    return reason != StopReason.ITERATION_LIMIT;
  }

  /** A start from this model, with a cutoff of the size of the signal. */
  TuckerStart reheated() {
    double heat = Math.max(Math.max(1, fit.rms()), doubts.last().pull().sample().largest() / 2);
    Tucker model = fit.modelInUnits();
    return new TuckerStart(TuckerStart.Kind.REHEATED, model, model, fit.unit(), heat, limits);
  }

  /** A start from a part of this model, which may not pass the given ranks. */
  TuckerStart pruned(Tucker part, Shape ranks) {
    return new TuckerStart(
        TuckerStart.Kind.PRUNED,
        part,
        fit.modelInUnits(),
        fit.unit(),
        annealing.deviation(),
        ranks);
  }

  /**
   * Whether it is sound, leaves no more noise than another fit, and needs fewer parameters or fewer
   * outliers. With fewer parameters it may have a further share {@code moreOutliers}.
   */
  boolean beats(TuckerAttempt other, double moreOutliers) {
    if (!hasConverged() || doubts.isSuspect()) {
      return false;
    }
    if (other.doubts.isSuspect()) {
      return annealing.isExact() || noiseLevel() < other.threshold();
    }
    boolean quiet = annealing.isExact() || noiseLevel() < (1 + SAME_NOISE) * other.noiseLevel();
    double theirs = other.doubts.outlierFraction();
    double surplus = doubts.last().parameters() - other.doubts.last().parameters();
    double allowed =
        surplus < 0
            ? theirs + SAME_OUTLIERS + moreOutliers
            : surplus > 0 ? (1 - EXPLAINED) * theirs : theirs;
    // A slice that is scaled down hides its residuals from the other two measures.
    return quiet
        && doubts.outlierFraction() < allowed
        && fit.scales().least() > other.fit.scales().least() / 2
        && fit.scales().countBelow(0.5) <= other.fit.scales().countBelow(0.5);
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
