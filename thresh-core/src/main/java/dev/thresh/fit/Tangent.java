package dev.thresh.fit;

import dev.thresh.model.Model;
import dev.thresh.noise.Leverage;
import dev.thresh.noise.Misfit;
import java.util.SplittableRandom;

/**
 * The objective near one iterate, in coordinates that are zero there.
 *
 * @param <M> the kind of model
 */
public interface Tangent<M extends Model> {
  /** The result of a sweep: minus the objective's gradient, and the residuals. */
  @SuppressWarnings("ArrayRecordComponent")
  record Slope(double[] downhill, Misfit misfit) {}

  /**
   * The iterate after a step.
   *
   * @param prospect the strongest candidate that was left out, over the noise edge; both squared
   * @param margin the same for the weakest direction that the model had
   */
  record Move<M extends Model>(
      Iterate<M> iterate, boolean grew, boolean shrank, double prospect, double margin) {
    /** Whether a rank changed. */
    public boolean resized() {
      return grew || shrank;
    }
  }

  /** The slope at the iterate itself. */
  Slope slope();

  /** The slope elsewhere, which takes a sweep. */
  Slope slopeAt(double[] coordinates);

  /** The Gauss-Newton step for a slope, if the weights were separable. */
  double[] precondition(double[] downhill);

  /** The slope that white noise of unit variance on every entry would cause, roughly. */
  double[] randomSlope(SplittableRandom random);

  /** The iterate less its weakest direction, unless it has only one. */
  Move<M> withoutWeakest();

  /** What each slice decides for itself. */
  Leverage leverage();

  /** The squared norm of the whitened model. */
  double squares();

  /** Moves along a step and changes the ranks by a rule, both by a fraction of the full amount. */
  Move<M> move(double[] step, double fraction, EdgeRule rule);
}
