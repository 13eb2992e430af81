package dev.thresh.solve.cp;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Doubt.Kind;
import dev.thresh.model.StopReason;
import dev.thresh.model.split.Split;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One solve of {@code rtd}: the poster's algorithm and, if that is in doubt, {@link RobustCp}. */
record RtdSolve(RtdProblem problem, CpRank rank) {
  /** The last step is then as small as this, and the error far smaller. */
  private static final double DOUBLE_TOLERANCE = 1e-8;

  /** About the rounding of single precision. */
  private static final double SINGLE_TOLERANCE = 2e-7;

  private static final int MAX_ITERATIONS = 10_000;

  /** Where {@link RobustCp} succeeds on such data, it needs fewer sweeps than this. */
  private static final int GENERAL_ITERATIONS = 300;

  /** A residual of more than this share of its model may be a majority of outliers, averaged. */
  private static final double GENERAL_NOISE = 0.2;

  static Decomposition<Cp> decompose(Sweeper data, @Nullable Integer givenRank, Settings settings) {
    var run = new Run("rtd", settings, data.shape(), data.type());
    boolean single = run.precision() == Precision.SINGLE;
    run.stoppingAt(single ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE, MAX_ITERATIONS);
    run.parameter("rank_given", givenRank != null);
    Survey survey = Survey.of(data);
    var problem = new RtdProblem(data, survey, RtdSymmetry.require(data, survey), run);
    CpRank rank = CpRank.of(givenRank, problem.side(), data.shape(), survey);
    return new RtdSolve(problem, rank).solve();
  }

  private Decomposition<Cp> solve() {
    Run run = problem.run();
    var stages = new RtdStages(problem, rank.most());
    RtdFit fit = stages.run();
    StopReason reason = run.hasIterationsLeft() ? stages.stopReason() : StopReason.ITERATION_LIMIT;
    var verdict = new RtdVerdict(problem, fit);
    List<Doubt> doubts = verdict.doubts(stages.isStructureLeft());
    // Against outliers and noise the general method is no stronger.
    List<Kind> kinds = doubts.stream().map(Doubt::kind).toList();
    boolean mayBeUnsuited =
        !kinds.contains(Kind.TOO_MANY_OUTLIERS)
            && kinds.stream().anyMatch(kind -> fit.rank() == 0 || kind != Kind.NO_STRUCTURE);
    Optional<Decomposition<Cp>> general =
        mayBeUnsuited && run.hasIterationsLeft() ? general() : Optional.empty();
    if (general.isPresent()) {
      return general.get();
    }
    doubts.forEach(doubt -> run.doubt(doubt.kind(), doubt.finding()));
    double unit = problem.survey().unit();
    Cp model = model(fit.model(), unit);
    run.parameter("threshold", fit.cut() * unit);
    return new Decomposition<>(
        model,
        run.finish(reason, verdict.outlierShare(), fit.noise() * unit),
        problem.data(),
        Split.byThreshold(model, fit.cut() * unit, run.precision()));
  }

  /**
   * The shared driver's fit, if that is close, free of doubt and symmetric. It finds components
   * that the poster assumes away: nonnegative or sparse ones.
   */
  private Optional<Decomposition<Cp>> general() {
    Run run = problem.run();
    RobustCp solver =
        rank.isGiven() ? RobustCp.defaults().withRank(rank.most()) : RobustCp.defaults();
    Decomposition<Cp> result =
        solver
            .with(run.settings())
            .withMaxIterations(Math.min(GENERAL_ITERATIONS, run.iterationsLeft()))
            .withListener(step -> run.iterated(step.change(), new int[] {step.ranks().getFirst()}))
            .decompose(problem.data());
    Diagnostics found = result.diagnostics();
    Cp free = result.model();
    CpFactors factors = CpFactors.of(3, free::factor).withWeights(free.weights());
    CpFactors symmetric = symmetrised(factors.keeping(j -> free.weights()[j] > 0));
    double slack = found.noiseLevel() * problem.noiseEdge() * Math.sqrt(free.rank());
    if (found.doubtful()
        || !found.converged()
        || found.noiseLevel() * Math.sqrt(problem.size()) > GENERAL_NOISE * factors.norm()
        || symmetric.distance(factors) > slack + 1e-6 * factors.norm()
        || !(result.split() instanceof Split.ByNoise split)) {
      return Optional.empty();
    }
    Cp model = model(symmetric, 1);
    return Optional.of(
        new Decomposition<>(
            model,
            run.finish(
                found.stopReason(),
                found.outlierFraction(),
                found.noiseLevel(),
                found.heldOutError()),
            problem.data(),
            new Split.ByNoise(model, split.noise(), split.threshold(), split.precision())));
  }

  /** Each component's three vectors, with their signs aligned, replaced by their mean. */
  private static CpFactors symmetrised(CpFactors factors) {
    CpFactors first = RtdProblem.cubes(factors.mode(0));
    double[] second = factors.columnDots(1, first);
    double[] third = factors.columnDots(2, first);
    Arrays.setAll(second, j -> Math.signum(second[j]));
    Arrays.setAll(third, j -> Math.signum(third[j]));
    Matrix sum = factors.mode(0).copy().add(1, factors.mode(1).copy().scaleColumns(second));
    sum.add(1, factors.mode(2).copy().scaleColumns(third));
    double[] weights = factors.weights();
    Arrays.setAll(weights, j -> weights[j] * second[j] * third[j]);
    return RtdProblem.cubes(sum).withWeights(weights);
  }

  private Cp model(CpFactors factors, double unit) {
    if (rank.isGiven() && factors.rank() > 0 && factors.rank() < rank.most()) {
      problem
          .run()
          .warn(
              "the data has only rank " + factors.rank() + "; the other components have weight 0");
    }
    return CpCanonical.model(factors, rank.isGiven() ? rank.most() : 1, unit).sorted();
  }
}
