package dev.thresh.solve.convex;

import dev.thresh.fit.Run;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Settings;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.List;

/**
 * The sum of nuclear norms, solved exactly by ADMM:
 *
 * <pre>
 * minimise  sum_k w_k |unfold_k(L)|_* + eta |S|_1  subject to  |L + S - A|_F &lt;= noise bound
 * </pre>
 *
 * <p>The constraint runs over the observed entries. This is the RSTD paper's Eq. 12 and TensorLy's
 * {@code robust_pca}, and on a matrix it is principal component pursuit. It stops when the relative
 * primal residual and the square of the relative dual residual are below the tolerance: by default
 * 1e-7, or 1e-5 in single precision. The diagnostics' parameters include the {@code objective} and
 * the {@code duality_gap}, a bound on its relative excess over the minimum.
 *
 * <p>The model is cut from L as {@link Rstd}'s is. Needs {@code order + 1} copies of the data, or
 * two for a matrix.
 */
public final class Snn extends Solver<Tucker, Snn> {
  private final ConvexChoices choices;

  private Snn(Settings settings, ConvexChoices choices) {
    super(settings);
    this.choices = choices;
  }

  /** Eta from the data, equal weights and no noise. */
  public static Snn defaults() {
    return new Snn(Settings.defaults(), ConvexChoices.OPEN);
  }

  @Override
  public Snn with(Settings settings) {
    return new Snn(settings, choices);
  }

  /** Sets the weight of the sparse part: the higher, the fewer outliers. */
  public Snn withEta(double eta) {
    return new Snn(settings(), choices.withEta(eta));
  }

  /**
   * Sets one weight a mode, of which some may be 0. By default they are equal and sum to 1, but a
   * mode of length 1 has none.
   */
  public Snn withWeights(double... weights) {
    return new Snn(settings(), choices.withWeights(weights));
  }

  /** Allows dense noise of this Frobenius norm: its deviation times the root of the entries. */
  public Snn withNoiseBound(double bound) {
    return new Snn(settings(), choices.withNoiseBound(bound));
  }

  /** Cuts the model at these ranks, one a mode, and makes it the low-rank part. */
  public Snn withRanks(int... ranks) {
    return new Snn(settings(), choices.withRanks(ranks));
  }

  @Override
  public Decomposition<Tucker> decompose(TensorSource data) {
    Shape shape = data.shape();
    Run run = AdmmSolve.start("snn", settings(), data);
    Run.checkRanks(choices.ranks(), shape.fullRanks(), shape);
    ModeWeights weights = choices.weightsFor(shape);
    int copies = Admm.copies(weights.countDistinct(shape));
    var problem = ConvexProblem.of(data, run, settings(), copies, "snn");
    run.parameter("weights", weights.toList());
    double eta = EtaRule.choose(choices.eta(), problem, weights::distinctNorms, shape.order(), run);
    List<ModeNorm> norms = weights.distinctNorms(problem);
    return new AdmmSolve(problem, choices, run)
        .solve(
            norms,
            eta,
            (lowRank, rule, spare) -> new ConvexTucker(problem, lowRank, rule).fit(norms, spare));
  }
}
