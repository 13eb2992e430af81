package dev.thresh.fit;

import dev.thresh.model.Model;
import dev.thresh.model.StopReason;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.NoiseEstimate;
import dev.thresh.tensor.modes.Separable;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a fit. Each round sweeps the data, estimates the noise anew, lets the ranks follow
 * the noise edge and the held-out entries, and moves the model, as in expectation-maximisation.
 *
 * <p>While the ranks or the noise still change, a round takes one Gauss-Newton step untried: a
 * leap. After that it descends on the objective, with the noise held fixed.
 *
 * @param <M> the kind of model
 */
final class Driver<M extends Model> {
  /**
   * A descent ends once its next step promises this share of what it has gained, or after so many.
   */
  private static final double DIMINISHED = 0.02;

  private static final int LONGEST_DESCENT = 8;

  /** A wild leap is shortened by this factor, so many times at most. */
  private static final double SHORTER = 0.3;

  private static final int SHORTENINGS = 3;

  /** After so many rounds with no change of rank, the model has nothing left to learn. */
  private static final int SPENT = 2;

  /**
   * Where outliers come in patches, the edge is this much higher, and ranks grow only at this
   * drift.
   */
  private static final double PATCH_EDGE = 1.6;

  private static final double PATCH_DRIFT = 0.1;

  private final Job job;
  private final Run run;
  private final Validation<M> validation;
  private Iterate<M> iterate;
  private NoiseEstimate noise;
  private Separable shares;
  private Phase phase = Phase.SEARCH;
  private Pace pace = Pace.FIRST;
  private boolean searching = true;
  private double prospect;

  /** How many rounds in a row have changed no rank. */
  private int idle;

  private @Nullable Fit<M> fit;
  private @Nullable Leap<M> leap;

  /** A leap at any fraction of its length, and the levels where it began. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Leap<M extends Model>(DoubleFunction<Iterate<M>> to, double[] from) {}

  Driver(Job job, Iterate<M> start, NoiseEstimate noise, Separable shares) {
    this.job = job;
    this.noise = noise;
    this.shares = shares;
    run = job.run();
    iterate = start;
    validation = new Validation<>(job.data(), job.limits().worthwhile());
  }

  /** A start other than zero gets the noise of its own residuals, or outliers would move it. */
  static <M extends Model> Driver<M> from(Job job, Iterate<M> start, NoiseEstimate earlier) {
    NoiseEstimate noise = earlier;
    Separable shares = job.objective().shares();
    if (!start.isZero()) {
      Tangent<M> tangent = job.linearise(start, noise.weighting(), shares, false, 1);
      Misfit misfit = tangent.slope().misfit();
      noise = job.tolerance().floored(noise.next(misfit, tangent.leverage(), false, false));
      shares = misfit.shares();
    }
    return new Driver<>(job, start, noise, shares);
  }

  /** Runs rounds until the likelihood is good enough to compare ranks by. */
  StopReason convergeRoughly(Phase first) {
    return converge(first, Rest.rough());
  }

  /** Runs rounds until nothing changes any more; returns why it stopped. */
  StopReason converge(Phase first) {
    return converge(first, Rest.exact());
  }

  private StopReason converge(Phase first, Rest rest) {
    phase = first;
    while (fit == null || run.hasIterationsLeft()) {
      Tangent.Move<M> move = round();
      boolean annealed = noise.isExact() && (noise.cutoff().lag() == 0 || pace.isNegligible());
      if (annealed && pace.endsWithinTolerance() && !move.resized()) {
        return StopReason.TOLERANCE;
      }
      boolean spent = idle > SPENT || phase == Phase.POLISH;
      boolean settled = spent && (pace.isStill() || (phase.holdsNoise() && idle > 3 * SPENT));
      if (rest.isReached(fit(), move, settled, phase.grows(), run.iterations())) {
        return pace.isLimitedByNoise() ? StopReason.NOISE_FLOOR : StopReason.TOLERANCE;
      }
    }
    return StopReason.ITERATION_LIMIT;
  }

  private Tangent.Move<M> round() {
    boolean searched = searching && phase.grows();
    Tangent<M> tangent = linearise(searched);
    var descent = new Descent(tangent);
    Misfit misfit = descent.misfit();
    NoiseEstimate found = estimate(misfit, tangent, Pace.isStalled(descent));
    pace = pace.next(descent, tangent, noise, found, job.tolerance(), fit != null && fit.isDear());

    EdgeRule rule = rule();
    double[] step = descent.step();
    Tangent.Move<M> move = tangent.move(step, 1, rule);
    prospect = searched ? move.prospect() : prospect;
    idle = move.resized() ? 0 : idle + 1;
    searching = move.resized() || pace.needsCandidates(move.prospect());
    if (move.grew()
        && phase == Phase.SEARCH
        && !validation.record(fitOf(found, misfit, tangent, move))) {
      phase = Phase.PRUNE;
    }

    if (leaps(move, searched)) {
      leap = new Leap<>(fraction -> tangent.move(step, fraction, rule).iterate(), misfit.levels());
      iterate = move.iterate();
      pace = move.shrank() || found.isExact() ? pace : pace.leapt();
    } else {
      descend(descent);
      iterate = tangent.move(descent.coordinates(), 1, EdgeRule.keeping(rule.most())).iterate();
      misfit = descent.misfit();
      found = estimate(misfit, tangent, true);
      pace = descent.isStuck() ? pace.stuck() : pace;
    }
    noise = found.moving(move.resized() || pace.isBrisk() ? pace.change() : 0, misfit.levels());
    shares = misfit.shares();
    fit = fitOf(found, misfit, tangent, move);
    return move;
  }

  private boolean leaps(Tangent.Move<M> move, boolean searched) {
    return move.resized()
        || noise.cutoff().centre() != 0
        || pace.allowsLeap(searched && idle <= SPENT);
  }

  private NoiseEstimate estimate(Misfit misfit, Tangent<M> tangent, boolean stalled) {
    if (phase.holdsNoise() || noise.cutoff().centre() != 0) {
      return noise.centred();
    }
    NoiseEstimate found = noise.next(misfit, tangent.leverage(), stalled, stalled && idle >= SPENT);
    return job.tolerance().floored(found).following(noise, 1 - tangent.leverage().free(misfit));
  }

  /** A patch has rank 1, so it must be rejected before the ranks are let grow to learn it. */
  private EdgeRule rule() {
    boolean linear = noise.cutoff().centre() == 0 && !pace.isErratic();
    EdgeRule rule = (linear ? phase : Phase.KEEP).rule(pace.inTransit(), job.limits().most());
    if (phase != Phase.SEARCH) {
      return rule;
    }
    if (noise.isExact() && noise.cutoff().lag() > 0) {
      // All that is left to learn is the outliers inside the lagging cutoff.
      return rule.withoutEntry();
    }
    if (!job.limits().patchy()) {
      if (validation.isClimbing() && idle == 0) {
        return rule.eager();
      }
      return idle > 0 && !fit().isDear() && validation.hasPaid(fit()) ? rule.withoutMargin() : rule;
    }
    return pace.drift() > PATCH_DRIFT
        ? rule.raised(PATCH_EDGE).withoutEntry()
        : rule.raised(PATCH_EDGE);
  }

  private Fit<M> fitOf(
      NoiseEstimate found, Misfit misfit, Tangent<M> tangent, Tangent.Move<M> move) {
    return new Fit<>(
        iterate,
        found,
        misfit,
        tangent.leverage(),
        prospect,
        found.isExact() || !pace.isUnsettled() ? pace.unrest() : Double.POSITIVE_INFINITY,
        move.margin());
  }

  /** Sweeps at the iterate, and shortens the leap that led there for as long as it proves wild. */
  private Tangent<M> linearise(boolean withCandidates) {
    Leap<M> last = leap;
    leap = null;
    for (int tries = 1; ; tries++) {
      Tangent<M> tangent =
          job.resolving(noise)
              .linearise(iterate, noise.weighting(), shares, withCandidates, pace.change());
      if (last == null
          || tries > SHORTENINGS
          || !run.hasIterationsLeft()
          || !noise.isWild(last.from, tangent.slope().misfit().levels())) {
        return tangent;
      }
      iterate = last.to.apply(Math.pow(SHORTER, tries));
    }
  }

  private void descend(Descent descent) {
    Misfit start = descent.misfit();
    for (int step = 0;
        step < LONGEST_DESCENT && run.hasIterationsLeft() && !descent.isStuck();
        step++) {
      descent.advance(there -> !noise.isWild(start.levels(), there.levels()));
      job.iterated(pace.change(), iterate);
      // A step that is small only for having been shortened is still to be tried.
      boolean moot = descent.promise() < Math.max(pace.moot(), DIMINISHED * descent.gained());
      if ((moot && descent.gained() > 0) || descent.gained() > Pace.FAST * start.squares()) {
        return;
      }
    }
  }

  /**
   * Goes back to an earlier fit if the held-out entries clearly prefer it; returns whether it did.
   */
  boolean retreat() {
    Optional<Fit<M>> better = validation.betterThan(fit());
    better.ifPresent(earlier -> {
      fit = earlier;
      iterate = earlier.iterate();
      noise = earlier.noise();
      shares = earlier.misfit().shares();
      leap = null;
    });
    return better.isPresent();
  }

  /** Lets the held-out entries into the fit. */
  void release() {
    noise = noise.holdingOut(false);
  }

  /** The fit after the last round. */
  Fit<M> fit() {
    return Objects.requireNonNull(fit);
  }
}
