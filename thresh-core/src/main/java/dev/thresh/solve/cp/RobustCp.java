package dev.thresh.solve.cp;

import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.sweep.Sweeper;
import org.jspecify.annotations.Nullable;

/**
 * Robust CP (PARAFAC) decomposition of a tensor of any shape and order: a sum of rank-one
 * components, which need not be orthogonal, plus a sparse part. Entries may be missing.
 *
 * <p>It runs the stages of {@link Rtd} with a factor for each mode, refined by Gauss-Newton steps.
 * The result is doubtful if components diverge, which happens where the data has no best model of
 * their rank.
 */
public final class RobustCp extends SweepSolver<Cp, RobustCp> {
  private final @Nullable Integer rank;
  private final boolean nonnegative;

  private RobustCp(Settings settings, @Nullable Integer rank, boolean nonnegative) {
    super(settings);
    this.rank = rank;
    this.nonnegative = nonnegative;
  }

  /** A solver that finds the rank by itself, up to 100, and allows factors of either sign. */
  public static RobustCp defaults() {
    return new RobustCp(Settings.defaults(), null, false);
  }

  /**
   * Fixes the number of components. Any that an exact fit does not need have weight 0.
   *
   * @throws dev.thresh.BadInputException unless it is between 1 and 1000
   */
  public RobustCp withRank(int components) {
    return new RobustCp(settings(), CpRank.checked(components), nonnegative);
  }

  /** Sets whether every entry of every factor must be at least 0. */
  public RobustCp withNonnegative(boolean required) {
    return new RobustCp(settings(), rank, required);
  }

  @Override
  public RobustCp with(Settings settings) {
    return new RobustCp(settings, rank, nonnegative);
  }

  @Override
  public Decomposition<Cp> decompose(Sweeper data) {
    return CpSolve.decompose(data, new CpGeneralForm(nonnegative), rank, settings());
  }
}
