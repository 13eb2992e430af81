package dev.thresh.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How a result was made and whether to trust it.
 *
 * @param method the method's name on the command line
 * @param stopReason why the solver stopped
 * @param doubtful whether the result should not be trusted; the warnings say why
 * @param warnings sentences for the user
 * @param outlierFraction the solver's estimate of the share of observed entries that are outliers
 * @param noiseLevel the standard deviation of the other entries' residuals, in the data's units
 * @param parameters every parameter, given or chosen: numbers, strings, booleans or lists of them
 * @param solveSeconds the time of the solve
 * @param history one element an iteration
 */
public record Diagnostics(
    String method,
    StopReason stopReason,
    boolean doubtful,
    List<String> warnings,
    double outlierFraction,
    double noiseLevel,
    Map<String, Object> parameters,
    double solveSeconds,
    List<Progress> history) {
  /** Copies the collections. */
  public Diagnostics {
    warnings = List.copyOf(warnings);
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
    history = List.copyOf(history);
  }

  /** How many iterations ran. */
  public int iterations() {
    return history.size();
  }

  /** Whether the solver stopped of its own accord. */
  public boolean converged() {
    return stopReason != StopReason.ITERATION_LIMIT;
  }
}
