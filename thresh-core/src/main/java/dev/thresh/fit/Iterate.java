package dev.thresh.fit;

import dev.thresh.model.Model;
import dev.thresh.noise.Observations;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.modes.Separable;
import java.util.Optional;

/**
 * A model in the making, of the data divided by the noise model's unit, with the candidates for its
 * next directions. Immutable.
 *
 * @param <M> the kind of model
 */
public interface Iterate<M extends Model> {
  /** One rank a mode, or a single rank. */
  int[] ranks();

  /** Whether it is the zero model. */
  boolean isZero();

  /** Sweeps the data once. Candidates cost time, and are compared with it only when searching. */
  Tangent<M> linearise(Objective objective, boolean searching);

  /**
   * The iterate less those of its parts that lie mostly on outliers, as one that fits a block of
   * them does.
   *
   * @param inliers 1 for each inlier of the sample, and 0 for each outlier
   */
  default Optional<Iterate<M>> withoutUnbacked(Observations data, double[] inliers) {
    return Optional.empty();
  }

  /** The iterate with one more direction, which holds a term of rank one. */
  Iterate<M> plus(Separable term);

  /** The model in canonical form, times the unit. */
  M model(double unit, Algebra algebra);
}
