package dev.thresh.solve.cp;

import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Split;
import dev.thresh.model.StopReason;
import dev.thresh.solve.Run;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Survey;
import dev.thresh.sweep.Sweeper;
import org.jspecify.annotations.Nullable;

/** One solve of {@code rtd} or {@code cp}, from the survey of the data to the result. */
final class CpSolve {
  /** The last step is then as small as this, and the error far smaller. */
  private static final double DOUBLE_TOLERANCE = 1e-8;

  /** About the rounding of single precision. */
  private static final double SINGLE_TOLERANCE = 2e-7;

  /** Sweeps over all stages: ten times what real data has needed. */
  private static final int MAX_ITERATIONS = 10_000;

  private CpSolve() {}

  static Decomposition<Cp> decompose(
      Sweeper data, CpForm form, @Nullable Integer givenRank, Settings settings) {
    var run = new Run(form.isSymmetric() ? "rtd" : "cp", settings, data.shape(), data.type());
    boolean single = run.precision() == Precision.SINGLE;
    run.stoppingAt(single ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE, MAX_ITERATIONS);
    Survey survey = Survey.of(data);
    boolean mirrored = form.isSymmetric() && RtdSymmetry.require(data, survey);
    var problem = new CpProblem(data, survey, form, mirrored, run);
    CpRank rank = CpRank.of(givenRank, problem);
    CpStages.Result staged = search(problem, rank, settings.seed());
    boolean cutShort = !run.hasIterationsLeft();
    var aim = staged.structureLeft() ? CpDescent.Aim.ROUGH_FINISH : CpDescent.Aim.FINISH;
    var finish = new CpDescent(problem, aim, staged.fit().model(), staged.fit().outlierLimit());
    CpFit fit = finish.run();
    CpFactors factors = CpCanonical.unique(fit.model(), form);
    var verdict = new CpVerdict(problem, fit, factors);
    verdict.judge(rank, staged.structureLeft());
    if (cutShort) {
      run.doubt("components may be missing, since the search for them was cut short");
    }
    Cp model = CpCanonical.model(factors, rank.isGiven() ? rank.most() : 1, problem);
    double threshold = fit.threshold().cut() * survey.unit();
    run.parameter("rank_given", rank.isGiven());
    run.parameter("threshold", threshold);
    if (form instanceof CpGeneralForm general) {
      run.parameter("nonnegative", general.nonnegative());
    }
    // Stages that were cut short leave components out, however settled the last descent is.
    StopReason reason = cutShort ? StopReason.ITERATION_LIMIT : finish.stopReason();
    return new Decomposition<>(
        model,
        run.finish(reason, verdict.outlierFraction(), verdict.noise() * survey.unit()),
        data,
        new Split.ByThreshold(model, threshold, run.precision()));
  }

  /** An object on an empty background looks like a block, which is better than nothing at all. */
  private static CpStages.Result search(CpProblem problem, CpRank rank, long seed) {
    CpStages.Result staged = new CpStages(problem, rank, seed).run();
    boolean refusedBlocks = !rank.keepsBlocks() && !problem.form().isSymmetric();
    return refusedBlocks && CpVerdict.explainsNothing(staged.fit())
        ? new CpStages(problem, new CpRank(rank.most(), false, true), seed).run()
        : staged;
  }
}
