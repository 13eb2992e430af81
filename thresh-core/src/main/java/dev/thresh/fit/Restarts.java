package dev.thresh.fit;

import dev.thresh.model.Model;
import dev.thresh.model.StopReason;
import dev.thresh.model.split.Split;
import dev.thresh.noise.Leverage;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.NoiseEstimate;
import dev.thresh.noise.Weighting;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gets a fit out of the two local minima of a robust objective: a part of the signal that was
 * rejected before the model reached it, and a direction that lives on gaps or outliers alone. A
 * restart wins if it lowers the bounded loss plus a price for each parameter.
 *
 * @param <M> the kind of model
 */
final class Restarts<M extends Model> {
  private static final int MOST_REHEATS = 4;
  private static final int MOST_PRUNINGS = 8;

  /** In deviations: low, since most entries of a sparse term are small. */
  private static final double CROSS_THRESHOLD = 3;

  /** In entries: fitting noise gains 0.3 a parameter, and fitting outliers by force up to 1. */
  private static final double PRICE = 0.5;

  private static final double PRICE_IF_FORCED = 1.1;

  /**
   * A model with no such gap, and more parameters an inlier than this, has had room for everything.
   */
  private static final double SMALL = 0.02;

  /** With fewer, a restart costs too little to be left out. */
  private static final double FEW_PARAMETERS = 2000;

  /** For each parameter; a direction at the noise edge gains about 1. */
  private static final double NATS_IF_REAL = 2;

  /** In noise edges. */
  private static final double FAINT = 50;

  /** The same. Real data has candidates right up to the edge. */
  private static final double CLEAR = 0.75;

  /**
   * A variance whose logarithm spreads this far may be that of a component which the model lacks.
   */
  private static final double UNEVEN = 1;

  private static final double EVEN = 0.25;

  /**
   * The energy of a step from noise alone is within this factor of its mean, with so many
   * parameters.
   */
  private static final double BEYOND_CHANCE = 1.3;

  private static final double TESTABLE = 500;

  private final Job job;

  private Attempt<M> best;
  private @Nullable Boolean complete;
  private boolean supported = true;

  /** Runs whichever restarts the first attempt calls for. */
  Restarts(Job job, Iterate<M> start, Attempt<M> first) {
    this.job = job;
    best = first;
    repeat(1, () -> !first.fit().isDear() && (!isExact() || isClustered()) && startWide(start));
    repeat(MOST_REHEATS, () -> !isExact() && cool());
    repeat(MOST_REHEATS, () -> mayHaveLostSignal() && reheat());
    if (isOpen() && isClustered()) {
      Fit<M> fit = best.fit();
      double[] inliers = job.data().inliers(fit.misfit().levels(), fit.noise().noise());
      fit.iterate().withoutUnbacked(job.data(), inliers).ifPresent(this::refit);
    }
    repeat(MOST_PRUNINGS, () -> mayFitOutliers() && pruneFaint());
    pruneUntilSupported();
    repeat(MOST_REHEATS, this::regainSparseTerm);
  }

  /** Runs a restart for as long as it wins. */
  private void repeat(int most, BooleanSupplier restart) {
    for (int round = 0; round < most && isOpen() && wins(restart); ) {
      round++;
    }
  }

  private static boolean wins(BooleanSupplier restart) {
    try {
      return restart.getAsBoolean();
    } catch (ArithmeticException _) {
      // It chased huge outliers until its numbers overflowed, and the best fit is untouched.
      return false;
    }
  }

  /**
   * Where most entries are background, the first noise was already far narrower than the signal, so
   * nothing annealed the fit. This starts again with noise as wide as the model has proved.
   */
  private boolean startWide(Iterate<M> start) {
    Fit<M> fit = best.fit();
    return job.tolerance()
        .size()
        .widerThan(fit.misfit().levels())
        .filter(wide -> challenge(annealed(start, wide, roomier()), PRICE))
        .isPresent();
  }

  /** A slice that the model misses between its inliers and its outliers passes for noisy. */
  private boolean cool() {
    Fit<M> fit = best.fit();
    return fit.noise()
        .cooled(fit.misfit())
        .filter(cool -> {
          var driver = new Driver<>(job, fit.iterate(), cool, fit.misfit().shares());
          driver.converge(Phase.POLISH);
          return challenge(resumed(driver), PRICE);
        })
        .isPresent();
  }

  /** A term is real if the model then reaches more outliers than the term has loadings. */
  private boolean regainSparseTerm() {
    Fit<M> fit = best.fit();
    int[] ranks = fit.iterate().ranks();
    if (!fit.isCoherent()
        || !fit.hasGap()
        || IntStream.range(0, ranks.length).anyMatch(k -> ranks[k] >= job.limits().most()[k])) {
      return false;
    }
    double unit = job.data().survey().unit();
    var split =
        new Split.ByNoise(
            fit.iterate().model(unit, job.objective().algebra()),
            fit.noise().noise(),
            CROSS_THRESHOLD,
            job.run().precision());
    return Cross.find(
            job.objective().data(), split, unit, Survey.APART * job.data().survey().largest())
        .filter(term -> {
          Attempt<M> rival =
              resumed(
                  new Driver<>(job, fit.iterate().plus(term), fit.noise(), fit.misfit().shares()));
          Weighting near = fit.noise().counting();
          return keepIf(
              misfit(rival, near).weight() > misfit(best, near).weight() + Cross.loadings(term),
              rival);
        })
        .isPresent();
  }

  /** Ends a restart that changed so little that the entries need not be held out again. */
  private Attempt<M> resumed(Driver<M> driver) {
    StopReason reason = driver.converge(job.limits().given() ? Phase.KEEP : Phase.PRUNE);
    return new Attempt<>(driver.fit(), reason, best.heldOut());
  }

  private void pruneUntilSupported() {
    for (int round = 0; isOpen() && mayBeUnsupported(); round++) {
      supported = probe();
      if (supported || round == MOST_PRUNINGS || job.limits().given() || !prune()) {
        break;
      }
      supported = true;
    }
  }

  /** Whether the inliers determine the best fit, which is found out once. */
  private boolean probe() {
    complete = complete == null ? Support.isComplete(job, best.fit()) : complete;
    return complete;
  }

  private void keep(Attempt<M> attempt) {
    best = attempt;
    complete = null;
  }

  Job job() {
    return job;
  }

  Attempt<M> best() {
    return job.run().hasIterationsLeft()
        ? best
        : new Attempt<>(best.fit(), StopReason.ITERATION_LIMIT, best.heldOut());
  }

  /** Whether the inliers determine every parameter of the best attempt. */
  boolean isSupported() {
    return supported;
  }

  private boolean isOpen() {
    return job.run().hasIterationsLeft() && !job.objective().weighting().cutoff().steep();
  }

  private boolean mayHaveLostSignal() {
    Fit<M> fit = best.fit();

    return (fit.hasGap() || isSmall())
        && (isUneven()
            || isClustered()
            || fit.isRestless()
            || (fit.isCoherent() && !(isExact() && probe())));
  }

  /** A faint direction may owe its energy to an outlier or two of high leverage. */
  private boolean mayFitOutliers() {
    Fit<M> fit = best.fit();
    boolean alone = fit.prospect() < CLEAR && !fit.isDear();
    return !job.limits().given() && fit.margin() < FAINT && (isSmall() || alone);
  }

  private boolean isExact() {
    return best.fit().noise().isExact();
  }

  private boolean isUneven() {
    return !isExact() && best.fit().noise().unevenness() > UNEVEN;
  }

  private boolean isSmall() {
    Fit<M> fit = best.fit();
    return fit.leverage().parameters() < Math.max(FEW_PARAMETERS, SMALL * fit.misfit().weight());
  }

  private boolean mayBeUnsupported() {
    boolean gaps = job.data().survey().finite() < job.data().shape().size();
    // Without a gap the weakest directions are at the noise edge, and the prior holds them.
    return best.fit().hasGap() && (gaps || best.fit().isCoherent() || isClustered());
  }

  private boolean isClustered() {
    return Arrays.stream(Fit.clustering(best.fit().misfit(), job.data().survey()))
        .anyMatch(z -> z > Fit.CLUSTERED);
  }

  /**
   * Fits with noise as wide as the outliers, so that they pull again, and with one more direction
   * in each mode if a component may be missing; then lets the noise narrow. Levelled weights expose
   * an outlier of high leverage.
   */
  private boolean reheat() {
    Fit<M> fit = best.fit();
    Separable precisions =
        job.tolerance().size().noise().slices().inverse().times(fit.leverage().levelling());
    return fit.noise()
        .reheated(precisions, fit.misfit().levels())
        .filter(this::pulls)
        .filter(this::anneal)
        .isPresent();
  }

  /**
   * A score test: outliers that fall at random move the model no more than noise would. It cannot
   * see a new component, so it is trusted only where nothing hints at one.
   */
  private boolean pulls(NoiseEstimate hot) {
    Fit<M> fit = best.fit();
    if (fit.leverage().parameters() < TESTABLE
        || isExact()
        || isClustered()
        || fit.noise().unevenness() > EVEN) {
      return true;
    }
    Tangent<M> tangent =
        job.linearise(fit.iterate(), hot.weighting(), job.objective().shares(), false, 0);
    Leverage leverage = tangent.leverage();
    double chance = leverage.parameters() * leverage.dispersion(tangent.slope().misfit());
    return new Descent(tangent).promise() > BEYOND_CHANCE * chance;
  }

  private boolean anneal(NoiseEstimate hot) {
    Fit<M> fit = best.fit();
    int[] most = isExact() && !isClustered() ? fit.iterate().ranks() : roomier();
    Attempt<M> rival = annealed(fit.iterate(), hot, most);
    // A leverage that leaps to 1 is the mark of a direction that was fitted to a spike or two.
    boolean forced = rival.fit().leverage().bound() > Math.max(1, 2 * fit.leverage().bound());
    return challenge(rival, forced ? PRICE_IF_FORCED : PRICE);
  }

  private int[] roomier() {
    return job.limits().near(best.fit().iterate().ranks()).most();
  }

  /** Fits up to some ranks with the noise held wide, and then lets both find their own size. */
  private Attempt<M> annealed(Iterate<M> start, NoiseEstimate hot, int[] most) {
    Separable shares = job.objective().shares();
    var wide = new Driver<>(job.upTo(most, false), start, hot, shares);
    wide.convergeRoughly(Phase.HOT);
    return Attempt.of(job, new Driver<>(job, wide.fit().iterate(), hot.holdingOut(true), shares));
  }

  /** A bounded loss hardly sees a faint direction that is real, but the likelihood does. */
  private boolean pruneFaint() {
    Attempt<M> before = best;
    if (!prune()) {
      return false;
    }
    boolean real = before.fit().broadGainOver(best.fit(), NATS_IF_REAL) > 0;
    if (real) {
      keep(before);
    }
    return !real;
  }

  /** Drops the weakest direction, and fits on. */
  private boolean prune() {
    Fit<M> fit = best.fit();
    Tangent<M> tangent =
        job.linearise(fit.iterate(), fit.noise().weighting(), fit.misfit().shares(), false, 0);
    Tangent.Move<M> move = tangent.withoutWeakest();
    return move.resized() && refit(move.iterate());
  }

  private boolean refit(Iterate<M> smaller) {
    Fit<M> fit = best.fit();
    Separable shares = fit.misfit().shares();
    Tangent<M> cut = job.linearise(smaller, fit.noise().weighting(), shares, false, 0);
    NoiseEstimate wider = fit.noise().next(cut.slope().misfit(), cut.leverage(), false, false);
    var driver =
        new Driver<>(job, smaller, job.tolerance().floored(wider).holdingOut(true), shares);
    driver.converge(Phase.PRUNE);
    return challenge(Attempt.of(job, driver), PRICE_IF_FORCED);
  }

  /**
   * Compares under the best attempt's noise, over all the entries. A win is by an entry or more.
   */
  private boolean challenge(Attempt<M> rival, double price) {
    Weighting weighting = best.fit().noise().judging();
    double gain = misfit(rival, weighting).agreement() - misfit(best, weighting).agreement();
    double added = rival.fit().leverage().parameters() - best.fit().leverage().parameters();
    return keepIf(gain > price * added + 1, rival);
  }

  private boolean keepIf(boolean better, Attempt<M> rival) {
    boolean wins = better && rival.isFinished();
    if (wins) {
      keep(rival);
    }
    return wins;
  }

  private Misfit misfit(Attempt<M> attempt, Weighting weighting) {
    Fit<M> fit = attempt.fit();
    return job.linearise(fit.iterate(), weighting, fit.misfit().shares(), false, 0)
        .slope()
        .misfit();
  }
}
