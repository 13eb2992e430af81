package dev.thresh.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How a result was made and whether to trust it.
 *
 * @param method the method's name on the command line
 * @param stopReason why the solver stopped
 * @param doubts the reasons not to trust the result
 * @param notes sentences for the user that cast no doubt
 * @param outlierFraction the solver's estimate of the share of observed entries that are outliers
 * @param noiseLevel the standard deviation of the other entries' residuals, in the data's units
 * @param heldOutError the median absolute error at entries that the fit did not see, in the data's
 *     units, or NaN if none were held out
 * @param parameters every parameter, given or chosen: numbers, strings, booleans or lists of them
 * @param solveSeconds the time of the solve
 * @param history one element an iteration
 */
public record Diagnostics(
    String method,
    StopReason stopReason,
    List<Doubt> doubts,
    List<String> notes,
    double outlierFraction,
    double noiseLevel,
    double heldOutError,
    Map<String, Object> parameters,
    double solveSeconds,
    List<Progress> history) {

  /** Copies the collections. */
  public Diagnostics {
    doubts = List.copyOf(doubts);
    notes = List.copyOf(notes);
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
    history = List.copyOf(history);
  }

  /** Whether the result should not be trusted; the doubts say why. */
  public boolean doubtful() {
    return !doubts.isEmpty();
  }

  /** The doubts and then the notes, as sentences for the user. */
  public List<String> warnings() {
    List<String> all = new ArrayList<>();
    for (Doubt doubt : doubts) {
      all.add(doubt.toString());
    }
    all.addAll(notes);
    return List.copyOf(all);
  }

  /** The same with one more doubt. */
  public Diagnostics doubting(Doubt doubt) {
    List<Doubt> all = new ArrayList<>(doubts);
    all.add(doubt);
    return new Diagnostics(
        method,
        stopReason,
        all,
        notes,
        outlierFraction,
        noiseLevel,
        heldOutError,
        parameters,
        solveSeconds,
        history);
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
