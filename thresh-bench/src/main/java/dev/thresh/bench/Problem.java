package dev.thresh.bench;

import dev.thresh.model.Decomposition;
import dev.thresh.model.Doubt;
import dev.thresh.solve.Solver;
import java.util.Arrays;

/** A seeded problem with a known answer. */
sealed interface Problem permits MeasuredProblem, RecoveryProblem {
  /** The row of the tally that it counts in. */
  String family();

  Outcome solve(Solver<?, ?> solver);

  /** {@code doubted} also covers a fit that did not converge. */
  record Outcome(
      String family, boolean right, boolean doubted, int iterations, String description) {
    Outcome(Problem problem, Decomposition<?> result, boolean right, String error) {
      this(
          problem.family(),
          right,
          result.diagnostics().doubtful() || !result.diagnostics().converged(),
          result.diagnostics().iterations(),
          "%s: ranks %s in %d iterations, %s %s"
              .formatted(
                  problem,
                  Arrays.toString(result.model().ranks()),
                  result.diagnostics().iterations(),
                  error,
                  result.diagnostics().doubts().stream().map(Doubt::finding).toList()));
    }
  }
}
