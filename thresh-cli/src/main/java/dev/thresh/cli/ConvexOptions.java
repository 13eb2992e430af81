package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.solve.Solver;
import dev.thresh.solve.convex.Rstd;
import dev.thresh.solve.convex.Snn;
import dev.thresh.solve.convex.Tsvd;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of {@code rstd}, {@code snn} and {@code tsvd}. */
@Command
final class ConvexOptions {
  @Spec CommandSpec spec;

  @Option(
      names = "--eta",
      paramLabel = "X",
      description =
          "rstd, snn, tsvd: the weight of the sparse part; higher finds fewer outliers"
              + " (default: from the data).")
  @Nullable Double eta;

  @Option(
      names = "--weights",
      split = ",",
      paramLabel = "W",
      description = "rstd, snn: one weight a mode, of which some may be 0 (default: 1/order).")
  double @Nullable [] weights;

  @Option(
      names = "--noise-bound",
      paramLabel = "X",
      description = "snn, tsvd: the Frobenius norm of the dense noise to allow (default: 0).")
  @Nullable Double noiseBound;

  @Option(
      names = "--lambda",
      split = ",",
      paramLabel = "L",
      description = "rstd: the weights as the paper writes them, order times --weights.")
  double @Nullable [] lambda;

  @Option(
      names = "--paper-weights",
      description = "rstd: weight each mode by its 95%% singular value, as the paper does.")
  boolean paperWeights;

  @Option(
      names = "--alpha",
      split = ",",
      paramLabel = "A",
      description = "rstd: fix the paper's alpha, with one value or one a mode.")
  double @Nullable [] alpha;

  @Option(names = "--beta", split = ",", paramLabel = "B", description = "rstd: likewise beta.")
  double @Nullable [] beta;

  @Option(names = "--gamma", split = ",", paramLabel = "G", description = "rstd: likewise gamma.")
  double @Nullable [] gamma;

  /** The solver of one of the three methods, with the options that were given. */
  Solver<?, ?> solver(Method method, int @Nullable [] ranks) {
    return switch (method) {
      case RSTD -> rstd(ranks);
      case SNN -> snn(ranks);
      case TSVD -> tsvd(ranks);
      default -> throw new IllegalArgumentException(method + " is not a convex method");
    };
  }

  private Rstd rstd(int @Nullable [] ranks) {
    if (noiseBound != null) {
      throw new BadInputException("--noise-bound does not apply to rstd; use --method snn");
    }
    if ((weights != null ? 1 : 0) + (lambda != null ? 1 : 0) + (paperWeights ? 1 : 0) > 1) {
      throw new BadInputException(
          "--weights, --lambda and --paper-weights all set the mode weights; give only one");
    }
    Rstd solver = paperWeights ? Rstd.defaults().withPaperWeights() : Rstd.defaults();
    solver = eta == null ? solver : solver.withEta(eta);
    solver = weights == null ? solver : solver.withWeights(weights);
    solver = lambda == null ? solver : solver.withLambda(lambda);
    return withPenalties(ranks == null ? solver : solver.withRanks(ranks));
  }

  private Rstd withPenalties(Rstd open) {
    Rstd solver = alpha == null ? open : open.withAlpha(alpha);
    solver = beta == null ? solver : solver.withBeta(beta);
    return gamma == null ? solver : solver.withGamma(gamma);
  }

  private Snn snn(int @Nullable [] ranks) {
    allowOnly(Method.SNN, List.of("--eta", "--weights", "--noise-bound"));
    Snn solver = eta == null ? Snn.defaults() : Snn.defaults().withEta(eta);
    solver = weights == null ? solver : solver.withWeights(weights);
    solver = noiseBound == null ? solver : solver.withNoiseBound(noiseBound);
    return ranks == null ? solver : solver.withRanks(ranks);
  }

  private Tsvd tsvd(int @Nullable [] ranks) {
    allowOnly(Method.TSVD, List.of("--eta", "--noise-bound"));
    if (ranks != null && ranks.length != 1) {
      throw new BadInputException("--ranks takes one number with tsvd, the tubal rank");
    }
    Tsvd solver = eta == null ? Tsvd.defaults() : Tsvd.defaults().withEta(eta);
    solver = noiseBound == null ? solver : solver.withNoiseBound(noiseBound);
    return ranks == null ? solver : solver.withRank(ranks[0]);
  }

  private void allowOnly(Method method, List<String> names) {
    for (OptionSpec option : spec.options()) {
      if (!option.originalStringValues().isEmpty() && !names.contains(option.longestName())) {
        throw new BadInputException(
            "%s does not apply to %s; leave it out or use --method rstd"
                .formatted(option.longestName(), method));
      }
    }
  }
}
