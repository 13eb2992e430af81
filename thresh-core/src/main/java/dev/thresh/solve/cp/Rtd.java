package dev.thresh.solve.cp;

import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.sweep.Sweeper;
import org.jspecify.annotations.Nullable;

/**
 * Robust decomposition of a symmetric n x n x n tensor, after Anandkumar, Jain, Shi and Niranjan:
 * {@code T = sum_i sigma_i u_i x u_i x u_i + S} with S sparse. It withstands errors that come in
 * blocks, which defeat the methods that work on unfoldings.
 *
 * <p>Stages add components by the tensor power method on the deflated tensor, and refine them by
 * gradient ascent in turn with thresholding. The rank and the thresholds come from the data. If
 * that ends in doubt, {@link RobustCp} is tried. The model has three equal factors, and the sigmas
 * as its weights. Data that is not symmetric up to rounding is refused.
 */
public final class Rtd extends SweepSolver<Cp, Rtd> {
  private final @Nullable Integer rank;

  private Rtd(Settings settings, @Nullable Integer rank) {
    super(settings);
    this.rank = rank;
  }

  /** A solver that finds the rank by itself. */
  public static Rtd defaults() {
    return new Rtd(Settings.defaults(), null);
  }

  /**
   * Fixes the number of components. Any that an exact fit does not need have weight 0.
   *
   * @throws dev.thresh.BadInputException unless it is between 1 and 1000
   */
  public Rtd withRank(int components) {
    return new Rtd(settings(), CpRank.checked(components));
  }

  @Override
  public Rtd with(Settings settings) {
    return new Rtd(settings, rank);
  }

  @Override
  public Decomposition<Cp> decompose(Sweeper data) {
    RtdSymmetry.requireCube(data.shape());
    return RtdSolve.decompose(data, rank, settings());
  }
}
