package dev.thresh.solve.tucker;

import dev.thresh.linalg.Matrix;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Split;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Run;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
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
    Run.checkRanks(givenRanks, data.shape().fullRanks(), data.shape());
    TuckerAttempt attempt = TuckerSearch.best(data, run, settings(), givenRanks);
    attempt.doubts().report(run);
    run.parameter("outlier_threshold", attempt.threshold());
    Tucker model = attempt.fit().model();
    model = givenRanks == null ? withoutEmptyDirections(model, run) : model;
    return new Decomposition<>(
        model,
        run.finish(attempt.reason(), attempt.doubts().outlierFraction(), attempt.noiseLevel()),
        data,
        new Split.ByThreshold(model, attempt.threshold(), run.precision()));
  }

  /** The last step may have emptied a direction, by dropping its partners in the other modes. */
  private Tucker withoutEmptyDirections(Tucker canonical, Run run) {
    var algebra = new Algebra(settings().workers());
    Tensor core = canonical.core();
    int[] ranks = canonical.ranks();
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < ranks.length; mode++) {
      Box whole = Box.whole(core.shape());
      double least = run.tolerance() * algebra.norm(core.crop(whole.with(mode, 0, 1)));
      while (ranks[mode] > 1
          && algebra.norm(core.crop(whole.with(mode, ranks[mode] - 1, ranks[mode]))) < least) {
        ranks[mode]--;
      }
      factors.add(canonical.factor(mode).columns(0, ranks[mode]));
    }
    return new Tucker(core.crop(Box.whole(Shape.of(ranks))), factors);
  }
}
