package dev.thresh.fit;

import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Workspaces;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.Weighting;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/**
 * What a step lowers, with the noise model held fixed:
 *
 * <pre>F = sum over entries of precision * integral of w(r) r dr + dispersion * penalty</pre>
 *
 * The first term is a quasi-likelihood, which is known by its gradient. The penalty is that of the
 * model's Gaussian prior, and vanishes with the noise.
 *
 * @param shares the separable part of the robust weights, as last measured
 * @param shrinks whether there is a prior
 * @param modelPrecision that of products with the model's own parts, between sweeps
 */
public record Objective(
    Sweeper data,
    Weighting weighting,
    Separable shares,
    boolean shrinks,
    Workspaces workspaces,
    Precision modelPrecision,
    Algebra algebra) {
  /** Before any sweep, when all that is known of the weights is where the gaps are. */
  public static Objective start(
      Sweeper data, Survey survey, Weighting weighting, boolean shrinks, Run run) {
    Separable shares = Misfit.shares(data.shape(), survey::finite, (double) survey.finite());
    var algebra = new Algebra(run.settings().workers());
    return new Objective(
        data,
        weighting,
        shares,
        shrinks,
        new Workspaces(run.precision()),
        Precision.DOUBLE,
        algebra);
  }

  /** The total weight that a sweep found, over that which the shares assumed. */
  public double gain(Misfit misfit) {
    return Math.max(misfit.weight(), 0.1) / (share() * (double) data.shape().size());
  }

  /** The mean weight that the shares assume. */
  public double share() {
    double mean = 1;
    for (int mode = 0; mode < data.shape().order(); mode++) {
      mean *= Arrays.stream(shares.mode(mode)).average().orElseThrow();
    }
    return mean;
  }

  /** The same for each slice. */
  public Separable rowGains(Misfit misfit) {
    Separable found = misfit.shares();
    double others = Math.pow(gain(misfit), 1 - 1.0 / data.shape().order());
    return Separable.of(data.shape(), (k, i) -> others * found.get(k, i) / shares.get(k, i));
  }

  /** The same with other weights. */
  public Objective with(Weighting newWeighting, Separable newShares) {
    return new Objective(
        data, newWeighting, newShares, shrinks, workspaces, modelPrecision, algebra);
  }

  /** The same with all its products in single precision. */
  Objective inSinglePrecision() {
    return new Objective(
        data,
        weighting,
        shares,
        shrinks,
        workspaces.in(Precision.SINGLE),
        Precision.SINGLE,
        algebra);
  }

  /** The arithmetic of the sweeps. */
  public Precision precision() {
    return workspaces.precision();
  }

  /**
   * The root of the separable approximation of all the weights. With each slice multiplied by it, a
   * Gauss-Newton step is that of an unweighted fit.
   */
  public Separable whitening() {
    return Separable.of(
        data.shape(),
        (mode, index) ->
            Math.sqrt(weighting.precisions().get(mode, index) * shares.get(mode, index)));
  }
}
