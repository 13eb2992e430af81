package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.solve.Solver;
import dev.thresh.solve.tucker.Hooi;
import dev.thresh.solve.tucker.RobustTucker;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Chooses a solver and sets what is particular to it. */
final class MethodOptions {
  @Spec CommandSpec spec;

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  Method method = Method.TUCKER;

  @Option(
      names = "--ranks",
      split = ",",
      paramLabel = "R",
      description = "One rank a mode, or a single one for rtd and cp. Default: found.")
  int @Nullable [] ranks;

  @Option(
      names = "--error-bound",
      paramLabel = "X",
      description = "For hooi: the relative error to stay within, in place of ranks.")
  @Nullable Double errorBound;

  @Mixin(name = "convex")
  ConvexOptions convex;

  @Mixin(name = "cp")
  CpOptions cp;

  Solver<?, ?> solver() {
    boolean isConvex = method == Method.RSTD || method == Method.SNN || method == Method.TSVD;
    refuseUnless(isConvex, "convex");
    refuseUnless(method == Method.RTD || method == Method.CP, "cp");
    if (errorBound != null && (method != Method.HOOI || ranks != null)) {
      throw new BadInputException("--error-bound needs --method hooi and no --ranks");
    }
    return switch (method) {
      case HOOI -> hooi();
      case TUCKER ->
          ranks == null ? RobustTucker.defaults() : RobustTucker.defaults().withRanks(ranks);
      case RSTD, SNN, TSVD -> convex.solver(method, ranks);
      case RTD, CP -> cp.solver(method, ranks);
    };
  }

  private Hooi hooi() {
    if (ranks != null) {
      return Hooi.defaults().withRanks(ranks);
    }
    return errorBound == null ? Hooi.defaults() : Hooi.defaults().withErrorBound(errorBound);
  }

  /** An option that would be ignored is a mistake that the user should hear of. */
  private void refuseUnless(boolean applies, String mixin) {
    for (OptionSpec option : Objects.requireNonNull(spec.mixins().get(mixin)).options()) {
      if (!applies && !option.originalStringValues().isEmpty()) {
        throw new BadInputException(
            option.longestName() + " does not apply to --method " + method + "; leave it out");
      }
    }
  }
}
