package dev.thresh.solve.cp;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Doubt;
import dev.thresh.model.StopReason;
import dev.thresh.model.split.Split;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import org.jspecify.annotations.Nullable;

/** One solve of {@code rtd}, from the survey of the data to the result. */
final class RtdSolve {
  /** The last step is then as small as this, and the error far smaller. */
  private static final double DOUBLE_TOLERANCE = 1e-8;

  /** About the rounding of single precision. */
  private static final double SINGLE_TOLERANCE = 2e-7;

  /** Sweeps over all stages: ten times what real data has needed. */
  private static final int MAX_ITERATIONS = 10_000;

  private RtdSolve() {}

  static Decomposition<Cp> decompose(Sweeper data, @Nullable Integer givenRank, Settings settings) {
    var run = new Run("rtd", settings, data.shape(), data.type());
    boolean single = run.precision() == Precision.SINGLE;
    run.stoppingAt(single ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE, MAX_ITERATIONS);
    Survey survey = Survey.of(data);
    var problem = new RtdProblem(data, survey, RtdSymmetry.require(data, survey), run);
    CpRank rank = CpRank.of(givenRank, data.shape().length(0), data.shape(), survey);
    RtdStages.Result staged = new RtdStages(problem, rank, settings.seed()).run();
    boolean cutShort = !run.hasIterationsLeft();
    var aim = staged.structureLeft() ? RtdDescent.Aim.ROUGH_FINISH : RtdDescent.Aim.FINISH;
    var finish = new RtdDescent(problem, aim, staged.fit().model(), staged.fit().outlierLimit());
    RtdFit fit = finish.run();
    CpFactors factors = fit.model();
    var verdict = new RtdVerdict(problem, fit, factors);
    verdict.judge(rank, staged.structureLeft());
    if (cutShort) {
      run.doubt(
          Doubt.Kind.STRUCTURE_LEFT,
          "components may be missing, since the search for them was cut short");
    }
    // With positive weights, equal factors leave no sign to choose.
    Cp model = CpCanonical.model(factors, rank.isGiven() ? rank.most() : 1, survey.unit()).sorted();
    double threshold = fit.threshold().cut() * survey.unit();
    run.parameter("rank_given", rank.isGiven());
    run.parameter("threshold", threshold);

    // Stages that were cut short leave components out, however settled the last descent is.
    StopReason reason = cutShort ? StopReason.ITERATION_LIMIT : finish.stopReason();
    return new Decomposition<>(
        model,
        run.finish(reason, verdict.outlierFraction(), verdict.noise() * survey.unit()),
        data,
        Split.byThreshold(model, threshold, run.precision()));
  }
}
