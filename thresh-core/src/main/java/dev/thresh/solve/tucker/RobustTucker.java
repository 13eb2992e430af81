package dev.thresh.solve.tucker;

import dev.thresh.fit.RobustFit;
import dev.thresh.fit.Run;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Algebra;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rank-revealing robust Tucker, the default method. It attacks the RSTD paper's Eq. 9 without
 * relaxing it: find the lowest mode ranks of L such that A - L is small except at a few entries.
 *
 * <p>Each entry is its low-rank value plus noise, whose variance depends on its slices and its
 * level, or else an outlier. A direction joins the model when it stands above the noise, for as
 * long as held-out entries gain by that. Noise-free problems are recovered to the tolerance, 1e-7
 * by default; with noise it stops once its steps are smaller than the noise's effect. The model is
 * {@link Tucker#canonical}.
 */
public final class RobustTucker extends SweepSolver<Tucker, RobustTucker> {
  private static final int MAX_ITERATIONS = 1000;

  private final int @Nullable [] givenRanks;

  private final @Nullable Boolean patches;
  private final @Nullable Tucker start;

  private RobustTucker(
      Settings settings,
      int @Nullable [] givenRanks,
      @Nullable Boolean patches,
      @Nullable Tucker start) {
    super(settings);
    this.givenRanks = givenRanks;
    this.patches = patches;
    this.start = start;
  }

  /** The solver with every choice left to it. */
  public static RobustTucker defaults() {
    return new RobustTucker(Settings.defaults(), null, null, null);
  }

  /** Fixes the rank of each mode. */
  public RobustTucker withRanks(int... ranks) {
    return new RobustTucker(settings(), ranks.clone(), patches, start);
  }

  /**
   * Sets whether outliers may come in patches, as on a picture. The fit then keeps to lower ranks,
   * and gives every entry the same noise. By default that is done for colour pictures alone.
   */
  public RobustTucker withPatches(boolean expected) {
    return new RobustTucker(settings(), givenRanks, expected, start);
  }

  /**
   * Starts from a model of the data's shape, such as a fit to an earlier version of the data. The
   * ranks may still grow or fall.
   */
  public RobustTucker withStart(Tucker model) {
    return new RobustTucker(settings(), givenRanks, patches, model);
  }

  @Override
  public RobustTucker with(Settings settings) {
    return new RobustTucker(settings, givenRanks, patches, start);
  }

  @Override
  public Decomposition<Tucker> decompose(Sweeper data) {
    Run run = new Run("tucker", settings(), data.shape(), data.type());
    run.stoppingAt(RobustFit.tolerance(run.precision()), MAX_ITERATIONS);
    int[] full = data.shape().fullRanks();
    Run.checkRanks(givenRanks, full, data.shape());
    Survey survey = Survey.robust(data);
    boolean patchy = patches == null ? ColourPicture.is(data, survey) : patches;
    run.parameter("patches", patchy);
    var limits =
        new RobustFit.Limits(givenRanks == null ? full : givenRanks, givenRanks != null, 0, patchy);
    TuckerIterate first =
        TuckerIterate.zero(data.shape(), survey.finite(), givenRanks, settings().seed());
    if (start != null) {
      RobustFit.checkStart(start, data.shape(), start::factor, start.core().toArray());
      first =
          first.startingAt(start, limits.most(), survey.unit(), new Algebra(settings().workers()));
    }
    return RobustFit.of(
        data,
        survey,
        run,
        first,
        limits,
        UnaryOperator.identity(),
        model -> givenRanks == null ? model : Cores.withRanks(model, givenRanks));
  }
}
