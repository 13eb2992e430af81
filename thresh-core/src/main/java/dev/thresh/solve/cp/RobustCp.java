package dev.thresh.solve.cp;

import dev.thresh.BadInputException;
import dev.thresh.fit.RobustFit;
import dev.thresh.fit.Run;
import dev.thresh.fit.Trial;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Robust CP (PARAFAC) decomposition of a tensor of any shape and order: a sum of rank-one
 * components, which need not be orthogonal, plus a sparse part. Entries may be missing.
 *
 * <p>It shares its noise model, and its rule for the rank, with {@link
 * dev.thresh.solve.tucker.RobustTucker}. The power method finds components in the residual, and
 * Gauss-Newton steps refine them all at once. The result is doubtful if components diverge, which
 * happens where the data has no best model of their rank.
 */
public final class RobustCp extends SweepSolver<Cp, RobustCp> {
  private static final int MAX_ITERATIONS = 10_000;

  /**
   * Real data has ever more components above the noise, so each must gain this many nats an entry.
   */
  private static final double WORTHWHILE = 0.005;

  /** Two components diverge when their cosine is below this, the customary bound. */
  private static final double OPPOSED = -0.85;

  private static final int MOST_COMPARED = 50;

  private final @Nullable Integer rank;
  private final boolean nonnegative;
  private final @Nullable Cp start;

  private RobustCp(
      Settings settings, @Nullable Integer rank, boolean nonnegative, @Nullable Cp start) {
    super(settings);
    this.rank = rank;
    this.nonnegative = nonnegative;
    this.start = start;
  }

  /** A solver that finds the rank by itself, up to 100, and allows factors of either sign. */
  public static RobustCp defaults() {
    return new RobustCp(Settings.defaults(), null, false, null);
  }

  /**
   * Fixes the number of components. Any that an exact fit does not need have weight 0.
   *
   * @throws dev.thresh.BadInputException unless it is between 1 and 1000
   */
  public RobustCp withRank(int components) {
    return new RobustCp(settings(), CpRank.checked(components), nonnegative, start);
  }

  /** Sets whether every entry of every factor must be at least 0. */
  public RobustCp withNonnegative(boolean required) {
    return new RobustCp(settings(), rank, required, start);
  }

  /**
   * Starts from a model of the data's shape, such as a fit to an earlier version of the data. The
   * rank may still grow or fall.
   */
  public RobustCp withStart(Cp model) {
    return new RobustCp(settings(), rank, nonnegative, model);
  }

  @Override
  public RobustCp with(Settings settings) {
    return new RobustCp(settings, rank, nonnegative, start);
  }

  @Override
  public Decomposition<Cp> decompose(Sweeper data) {
    return decompose(data, _ -> {});
  }

  /** {@code observer} is shown the fit once its components are chosen. */
  Decomposition<Cp> decompose(Sweeper data, Consumer<Trial<Cp>> observer) {
    Shape shape = data.shape();
    Run run = new Run("cp", settings(), shape, data.type());
    run.stoppingAt(RobustFit.tolerance(run.precision()), MAX_ITERATIONS);
    run.parameter("rank_given", rank != null);
    run.parameter("nonnegative", nonnegative);
    if (start != null) {
      RobustFit.checkStart(start, shape, start::factor, start.weights());
    }
    Survey survey = Survey.robust(data);
    CpRank bound = CpRank.of(rank, CpRank.possible(shape), shape, survey);
    var limits = new RobustFit.Limits(new int[] {bound.most()}, bound.isGiven(), WORTHWHILE, false);
    if (!nonnegative && CpCanonical.isMatrix(shape)) {
      return singularComponents(data, run);
    }
    CpIterate zero = CpIterate.zero(shape, nonnegative, settings().seed());
    CpIterate first = start == null ? zero : zero.startingAt(start, bound.most(), survey.unit());
    var selection = new CpSelection(zero, bound, run);
    UnaryOperator<Trial<Cp>> choice =
        free -> {
          Trial<Cp> chosen = selection.choose(free);
          observer.accept(chosen);
          return chosen;
        };
    return RobustFit.of(data, survey, run, first, limits, choice, model -> finished(model, run));
  }

  /**
   * Fits each rank from {@code first} to {@code last} to all the data and to two halves of its
   * first mode, and says how well each is borne out.
   *
   * @throws BadInputException unless the ranks rise, from 1 to at most 50
   */
  public List<RankEvidence> compareRanks(TensorSource data, int first, int last) {
    long most = Math.min(MOST_COMPARED, CpRank.possible(data.shape()));
    if (first < 1 || last < first || last > most) {
      throw new BadInputException(
          "ranks %d to %d cannot be compared; give a rising range from 1 up to %d"
              .formatted(first, last, most));
    }
    var comparison = new RankComparison(new RobustCp(settings(), null, nonnegative, null), data);
    return IntStream.rangeClosed(first, last).mapToObj(comparison::at).toList();
  }

  /** A matrix has endless CP forms, of which its SVD is chosen: its Tucker model. */
  private Decomposition<Cp> singularComponents(Sweeper data, Run run) {
    RobustTucker solver = RobustTucker.defaults().with(settings());
    if (start != null) {
      solver = solver.withStart(CpCanonical.tuckerOfMatrix(start));
    }
    if (rank != null) {
      int given = rank;
      solver =
          solver.withRanks(
              Arrays.stream(data.shape().fullRanks()).map(full -> Math.min(full, given)).toArray());
    }
    Decomposition<Tucker> result = solver.decompose(data);
    Diagnostics found = result.diagnostics();

    return new Decomposition<>(
        CpCanonical.ofMatrix(result.model()), run.finishAs(found), data, result.split());
  }

  private Cp finished(Cp model, Run run) {
    CpFactors units = CpFactors.of(model.shape().order(), model::factor);
    double[] cosines = CpGrams.between(units, units).components().buffer().doubles();
    if (Arrays.stream(cosines).anyMatch(cosine -> cosine < OPPOSED)) {
      run.doubt(
          Doubt.Kind.DEGENERATE, "the model is degenerate: some components cancel each other");
    }
    if (rank == null || model.rank() == rank) {
      return model;
    }
    run.warn("the data has only rank " + model.rank() + "; the other components have weight 0");
    CpFactors padded = units.join(CpFactors.zeros(model.shape(), rank - model.rank()));
    return new Cp(Arrays.copyOf(model.weights(), rank), padded.modes());
  }
}
