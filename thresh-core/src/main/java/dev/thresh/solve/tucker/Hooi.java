package dev.thresh.solve.tucker;

import dev.thresh.BadInputException;
import dev.thresh.fit.Coverage;
import dev.thresh.fit.Run;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.StopReason;
import dev.thresh.model.Tucker;
import dev.thresh.model.split.Split;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.Noise;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.TensorSource;
import org.jspecify.annotations.Nullable;

/**
 * Classical Tucker decomposition, the RSTD paper's Eq. 6: minimise |A - L|_F over the observed
 * entries, with the mode ranks of L fixed. It is not robust: only infinities are outliers.
 *
 * <p>Where whole fibres are at hand, it is higher-order orthogonal iteration. Elsewhere it reaches
 * the same fixed points by Gauss-Newton steps in all modes at once, one sweep an iteration. With
 * neither ranks nor an error bound, it keeps what stands above the noise.
 */
public final class Hooi extends SweepSolver<Tucker, Hooi> {
  /** On the relative gain in squared misfit, which settles long before the factors do. */
  private static final double TOLERANCE = 1e-6;

  /** An eigendecomposition gains in one step what sweeps gain in many. */
  private static final double CLASSICAL_TOLERANCE = 2e-4;

  private static final int MAX_ITERATIONS = 300;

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
    Run.checkRanks(givenRanks, data.shape().fullRanks(), data.shape());
    Survey survey = Survey.of(data);
    boolean classical = givenRanks != null && OrthogonalIteration.suits(data, survey, givenRanks);
    run.stoppingAt(classical ? CLASSICAL_TOLERANCE : TOLERANCE, MAX_ITERATIONS);
    TuckerIterate start =
        TuckerIterate.zero(data.shape(), survey.finite(), givenRanks, settings().seed());
    if (givenRanks != null && classical) {
      var algebra = new Algebra(settings().workers());
      TensorSource scaled = data.local().orElseThrow().scaled(1 / survey.largest());
      var iteration = new OrthogonalIteration(scaled, givenRanks, algebra);
      iteration.converge(run);
      start = iteration.iterate(start.spares());
      if (iteration.isFinal(run.tolerance())) {
        double noise = survey.largest() * Math.sqrt(iteration.misfit() / (double) survey.finite());
        Tucker model = start.model(survey.largest(), algebra);
        return result(model, run.finish(StopReason.TOLERANCE, 0, noise), data, run);
      }
    }
    var fit = new HooiFit(data, survey, run, start, givenRanks, errorBound);
    Misfit misfit = fit.misfit();
    if (givenRanks == null && errorBound == 0 && misfit.squares() > fit.squares() + 1e-199) {
      run.doubt(Doubt.Kind.NO_STRUCTURE, "the noise is larger than the low-rank part");
    }
    if (errorBound > 0) {
      run.parameter("error_bound", errorBound);
    }
    Tucker model = givenRanks == null ? fit.model() : Cores.withRanks(fit.model(), givenRanks);
    Coverage.judge(survey, model.ranks(), run);
    double noise = survey.largest() * Math.sqrt(misfit.squares() / misfit.weight());
    double infinite = 1 - (double) survey.finite() / (double) survey.observed();
    StopReason reason =
        fit.isWithin(run.tolerance()) ? StopReason.TOLERANCE : StopReason.ITERATION_LIMIT;
    return result(model, run.finish(reason, infinite, noise), data, run);
  }

  private static Decomposition<Tucker> result(
      Tucker model, Diagnostics found, Sweeper data, Run run) {
    Noise noise = Noise.uniform(data.shape(), found.noiseLevel());
    return new Decomposition<>(
        model,
        found,
        data,
        new Split.ByNoise(model, noise, Double.POSITIVE_INFINITY, run.precision()));
  }
}
