package dev.thresh.solve.convex;

import dev.thresh.BadInputException;
import dev.thresh.fit.Run;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.StopReason;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Settings;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.List;

/**
 * Rank sparsity tensor decomposition (Li, Yan, Zhou and Yang, <i>Optimum Subspace Learning and
 * Error Correction for Tensors</i>): accelerated block coordinate descent on the paper's Eq. 15,
 *
 * <pre>
 * mean_i ( alpha_i/2 |M_i - L|^2 + beta_i/2 |N_i - S|^2 + gamma_i/2 |M_i + N_i - A|^2
 *          + lambda_i |unfold_i(M_i)|_* + eta |N_i|_1 )
 * </pre>
 *
 * <p>The last term runs over the observed entries. Left alone, eta comes from the data and the
 * penalties alpha, beta and gamma rise until their bias is of the order of the tolerance, so that
 * the result is near {@link Snn}'s and does not depend on the data's units. It stops when the
 * relative change of L and S is below the tolerance: by default 1e-6, or 1e-4 in single precision.
 *
 * <p>L is a mean of terms that are each low-rank in one mode. The model is its higher-order SVD,
 * cut in each mode where under 1% of its norm is left out, or at a later tenfold fall in the
 * spectrum. Needs {@code 2 order + 2} copies of the data, or four for a matrix.
 */
public final class Rstd extends Solver<Tucker, Rstd> {
  /** The paper's tolerance. */
  private static final double DOUBLE_TOLERANCE = 1e-6;

  /** Single precision is mostly chosen for measurements, which hold fewer digits than this. */
  private static final double SINGLE_TOLERANCE = 1e-4;

  private static final int MAX_ITERATIONS = 1000;

  private final ConvexChoices choices;
  private final RstdPenalties penalties;
  private final boolean paperWeights;

  private Rstd(
      Settings settings, ConvexChoices choices, RstdPenalties penalties, boolean paperWeights) {
    super(settings);
    this.choices = choices;
    this.penalties = penalties;
    this.paperWeights = paperWeights;
  }

  /** Every parameter from the data. */
  public static Rstd defaults() {
    return new Rstd(Settings.defaults(), ConvexChoices.OPEN, RstdPenalties.OPEN, false);
  }

  @Override
  public Rstd with(Settings settings) {
    return new Rstd(settings, choices, penalties, paperWeights);
  }

  /** Sets the weight of the sparse part: the higher, the fewer outliers. */
  public Rstd withEta(double eta) {
    return new Rstd(settings(), choices.withEta(eta), penalties, paperWeights);
  }

  /**
   * Sets one weight a mode, of which some may be 0. They mean what they do in {@link Snn}: the
   * paper's lambda_i is the order times the weight. By default they are equal and sum to 1.
   */
  public Rstd withWeights(double... weights) {
    return new Rstd(settings(), choices.withWeights(weights), penalties, false);
  }

  /** Sets the weights as the paper's lambda_i, one a mode. */
  public Rstd withLambda(double... lambda) {
    double[] weights = lambda.clone();
    for (int mode = 0; mode < weights.length; mode++) {
      weights[mode] /= weights.length;
    }
    return withWeights(weights);
  }

  /**
   * Weights each mode as the paper does, by the singular value at which its unfolding has 95% of
   * its energy. That suits video, and spoils exact recovery where a mode is short.
   */
  public Rstd withPaperWeights() {
    return new Rstd(settings(), choices, penalties, true);
  }

  /**
   * Fixes alpha, in reciprocal units of the data, with one value or one a mode. Fixing any penalty
   * fixes all three: those not given keep the proportions 0.3 : 0.3 : 1.
   */
  public Rstd withAlpha(double... alpha) {
    return withPenalty(RstdPenalties.ALPHA, alpha);
  }

  /** Fixes beta, as {@link #withAlpha} does alpha. */
  public Rstd withBeta(double... beta) {
    return withPenalty(RstdPenalties.BETA, beta);
  }

  /** Fixes gamma, as {@link #withAlpha} does alpha. */
  public Rstd withGamma(double... gamma) {
    return withPenalty(RstdPenalties.GAMMA, gamma);
  }

  private Rstd withPenalty(int which, double[] values) {
    return new Rstd(settings(), choices, penalties.with(which, values), paperWeights);
  }

  /** Cuts the model at these ranks, one a mode, and makes it the low-rank part (Eq. 11). */
  public Rstd withRanks(int... ranks) {
    return new Rstd(settings(), choices.withRanks(ranks), penalties, paperWeights);
  }

  /**
   * {@inheritDoc}
   *
   * @throws BadInputException also if a list of parameters does not match the data's modes
   */
  @Override
  public Decomposition<Tucker> decompose(TensorSource data) {
    Shape shape = data.shape();
    var run = new Run("rstd", settings(), shape, data.type());
    boolean single = run.precision() == Precision.SINGLE;
    run.stoppingAt(single ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE, MAX_ITERATIONS);
    penalties.check(shape);
    Run.checkRanks(choices.ranks(), shape.fullRanks(), shape);
    ModeWeights given = choices.weightsFor(shape);
    int terms = penalties.isOpen() && !paperWeights ? given.countDistinct(shape) : shape.order();
    var problem = ConvexProblem.of(data, run, settings(), RstdDescent.copies(terms), "rstd");
    ModeWeights weights = paperWeights ? ModeWeights.ofPaper(problem) : given;
    run.parameter("weights", weights.toList());
    double eta = EtaRule.choose(choices.eta(), problem, weights::distinctNorms, shape.order(), run);
    List<ModeNorm> norms =
        penalties.isOpen() ? weights.distinctNorms(problem) : weights.allNorms(problem);
    return solve(problem, norms, eta, run);
  }

  private Decomposition<Tucker> solve(
      ConvexProblem problem, List<ModeNorm> norms, double eta, Run run) {
    double[][] base = penalties.resolve(norms.size(), problem.unit());
    var descent = new RstdDescent(problem, norms, eta, base);
    var schedule =
        new RstdSchedule(problem, descent.entryThreshold(), penalties.isOpen(), run.tolerance());
    var iterations =
        new Iterations(
            problem.data(),
            run,
            state -> {
              descent.exchange(state);
              schedule.exchange(state);
            });
    RstdDescent.Step step;
    boolean converged;
    do {
      step = descent.iterate(schedule.level(), schedule.momentum());
      double remaining = schedule.advance(step);
      iterations.iterated(remaining, descent.ranks());
      converged = remaining < run.tolerance();
    } while (!converged && run.hasIterationsLeft());
    RstdPenalties.record(base, schedule.level() / problem.unit(), run);

    Tensor lowRank = descent.lowRank();
    var result = new ConvexResult(problem, run, lowRank, descent.clean(), step.size());
    var rule = new RankRule(problem, step.size(), run.tolerance(), choices.ranks());
    ConvexFit<Tucker> fit = new ConvexTucker(problem, lowRank, rule).fit(norms, descent.spare());
    StopReason reason = converged ? StopReason.TOLERANCE : StopReason.ITERATION_LIMIT;
    return result.conclude(fit, reason, rule.isGiven() ? descent.spare().getFirst() : null);
  }
}
