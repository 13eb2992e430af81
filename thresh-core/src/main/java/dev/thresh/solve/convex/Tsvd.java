package dev.thresh.solve.convex;

import dev.thresh.BadInputException;
import dev.thresh.fit.Run;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tubal;
import dev.thresh.solve.Settings;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.List;

/**
 * Tensor robust PCA with the tubal nuclear norm: the mean of the frontal slices' nuclear norms
 * after a discrete Fourier transform along the last of three modes. It is {@link Snn} with that
 * norm in place of the unfoldings', and stops and reports as that does. On a matrix it is principal
 * component pursuit. The order of the modes matters. Needs three copies of the data.
 */
public final class Tsvd extends Solver<Tubal, Tsvd> {
  /** The transform is a dense matrix, whose cost passes that of the slices at about this length. */
  private static final int LONGEST_TUBE = 4096;

  private final ConvexChoices choices;

  private Tsvd(Settings settings, ConvexChoices choices) {
    super(settings);
    this.choices = choices;
  }

  /** Eta from the data, and no noise. */
  public static Tsvd defaults() {
    return new Tsvd(Settings.defaults(), ConvexChoices.OPEN);
  }

  @Override
  public Tsvd with(Settings settings) {
    return new Tsvd(settings, choices);
  }

  /** Sets the weight of the sparse part; the literature's is {@code 1 / sqrt(max(n1, n2) n3)}. */
  public Tsvd withEta(double eta) {
    return new Tsvd(settings(), choices.withEta(eta));
  }

  /** Allows dense noise of this Frobenius norm: its deviation times the root of the entries. */
  public Tsvd withNoiseBound(double bound) {
    return new Tsvd(settings(), choices.withNoiseBound(bound));
  }

  /** Cuts the model at this tubal rank, and makes it the low-rank part. */
  public Tsvd withRank(int rank) {
    return new Tsvd(settings(), choices.withRanks(new int[] {rank}));
  }

  /**
   * {@inheritDoc}
   *
   * @throws BadInputException also if there are more than three modes, or the third is longer than
   *     4096
   */
  @Override
  public Decomposition<Tubal> decompose(TensorSource data) {
    Shape shape = data.shape();
    Run run = AdmmSolve.start("tsvd", settings(), data);
    if (shape.order() > 3 || shape.size(2, shape.order()) > LONGEST_TUBE) {
      throw new BadInputException(
          "tsvd takes up to three modes, the third no longer than %d, but the data is %s; use snn"
              .formatted(LONGEST_TUBE, shape));
    }
    Run.checkRanks(choices.ranks(), new int[] {Math.min(shape.length(0), shape.length(1))}, shape);
    int copies = Admm.copies(1) + 1;
    var problem = ConvexProblem.of(data, run, settings(), copies, "tsvd");
    double eta = EtaRule.choose(choices.eta(), problem, p -> List.of(new TubalNorm(p)), 2, run);
    var norm = new TubalNorm(problem);
    return new AdmmSolve(problem, choices, run)
        .solve(List.of(norm), eta, (lowRank, rule, _) -> new TubalFactors(norm).fit(lowRank, rule));
  }
}
