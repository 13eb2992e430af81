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
import java.util.ArrayList;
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

  /** Past this share of outliers a wrong model can be exact on the rest. */
  private static final double MOST_OUTLIERS = 0.5;

  /** Data with no component is plausibly all sparse up to this share of outliers. */
  private static final double SPARSE_SHARE = 0.05;

  /** A residual above this share of the model cannot be told from a failed fit. */
  private static final double MOST_NOISE = 0.5;

  /** The same beside this share of outliers, which once clipped can drown a component. */
  private static final double MOST_NOISE_WITH_OUTLIERS = 0.2;

  /** Uniform noise has a quartile 1.36 times the normal; a model between two modes, about 2. */
  private static final double AVOIDING_ZERO = 1.4;

  /** Below this, the inliers hold outliers or a missing component. */
  private static final double PEAKED = 0.7;

  /** A factor's entry is not determined with less than this share of the mean support. */
  private static final double LEAST_SUPPORT = 0.05;

  /** Noise tilts orthogonal vectors by far less than this cosine; overlapping blocks, by more. */
  private static final double MOST_OVERLAP = 0.2;

  /** Components this close can cancel each other, and so hide outliers even in an exact fit. */
  private static final double PARALLEL = 0.95;

  /** A wrong model is not also orthogonal to this cosine by chance. */
  private static final double ORTHOGONAL = 1e-6;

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
    List<Doubt> doubts = doubts(fit, stages.isStructureLeft());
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
        run.finish(reason, outlierShare(fit), fit.noise() * unit),
        problem.data(),
        Split.byThreshold(model, fit.cut() * unit, run.precision()));
  }

  /**
   * The shared driver's fit, if that is free of doubt and comes out symmetric. It finds components
   * that the poster assumes away: nonnegative or sparse ones.
   */
  private Optional<Decomposition<Cp>> general() {
    Run run = problem.run();
    RobustCp solver = rank.isGiven() ? RobustCp.defaults().withRank(rank.most()) : RobustCp.defaults();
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
          .warn("the data has only rank " + factors.rank() + "; the other components have weight 0");
    }
    return CpCanonical.model(factors, rank.isGiven() ? rank.most() : 1, unit).sorted();
  }

  private double outlierShare(RtdFit fit) {
    return Math.max(0, 1 - (double) fit.sums().inliers / (double) problem.survey().observed());
  }

  private List<Doubt> doubts(RtdFit fit, boolean structureLeft) {
    double outliers = outlierShare(fit);
    if (fit.rank() == 0) {
      return fit.isExact() && outliers <= SPARSE_SHARE
          ? List.of()
          : List.of(
              new Doubt(
                  Kind.NO_STRUCTURE,
                  "no component stands out from the noise and outliers; the low-rank part is 0"));
    }
    List<Doubt> doubts = new ArrayList<>();
    Matrix cosines = fit.model().directions().mode(0).transpose().gram();
    double[] overlaps = cosines.add(-1, Matrix.identity(fit.rank())).buffer().doubles();
    double overlap = Arrays.stream(overlaps).map(Math::abs).max().orElseThrow();
    if (outliers > MOST_OUTLIERS && !(fit.isExact() && fit.rank() > 1 && overlap < ORTHOGONAL)) {
      String finding = Math.round(100 * outliers) + "% of the entries do not fit the model";
      doubts.add(new Doubt(Kind.TOO_MANY_OUTLIERS, finding));
    }
    var support = Arrays.stream(fit.support().buffer().doubles()).summaryStatistics();
    if (support.getMin() < LEAST_SUPPORT * (double) fit.sums().inliers / problem.size()) {
      String finding = "a slice or a component lies mostly where entries are missing or outliers";
      doubts.add(new Doubt(Kind.UNSUPPORTED_FILL, finding));
    }
    if (structureLeft || !problem.run().hasIterationsLeft()) {
      doubts.add(new Doubt(Kind.STRUCTURE_LEFT, "the residual may hold more components"));
    }
    if (overlap > (fit.isExact() ? PARALLEL : MOST_OVERLAP)) {
      String finding = "the components are not orthogonal, and may describe errors";
      doubts.add(new Doubt(Kind.WRONG_METHOD, finding));
    }
    if (fit.isExact()) {
      return doubts;
    }
    double noise = fit.noise() * Math.sqrt(problem.size()) / fit.model().norm();
    boolean contaminated = outliers > MOST_NOISE_WITH_OUTLIERS || fit.quartileOverNormal() < PEAKED;
    if (noise > (contaminated ? MOST_NOISE_WITH_OUTLIERS : MOST_NOISE)) {
      String finding = "without outliers, the residual is still %d%% of the low-rank part";
      doubts.add(new Doubt(Kind.NO_STRUCTURE, finding.formatted(Math.round(100 * noise))));
    }
    if (noise > MOST_NOISE_WITH_OUTLIERS / 2 && fit.quartileOverNormal() > AVOIDING_ZERO) {
      String finding = "the residual avoids 0, so outliers of one sign may have shifted the model";
      doubts.add(new Doubt(Kind.TOO_MANY_OUTLIERS, finding));
    }
    if (fit.sums().inliers < 6L * CpRank.ENTRIES_PER_UNKNOWN * problem.side() * fit.rank()) {
      String finding = "there are so few inliers that a model of this rank could fit any data";
      doubts.add(new Doubt(Kind.TOO_FEW_ENTRIES, finding));
    }
    return doubts;
  }
}
