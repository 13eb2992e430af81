package dev.thresh.fit;

import dev.thresh.linalg.Precision;
import dev.thresh.model.Model;
import dev.thresh.noise.NoiseEstimate;
import dev.thresh.noise.Observations;
import dev.thresh.noise.Weighting;
import dev.thresh.tensor.modes.Separable;

/** What all the attempts of one solve share. */
record Job(
    Run run, Observations data, Objective objective, Tolerance tolerance, RobustFit.Limits limits) {
  /** After sweeping so many entries, a fit is long enough to repay compiling other kernels. */
  private static final double WORTH_NARROWING = 1e8;

  /** Sweeps once at an iterate, which counts as an iteration. */
  <M extends Model> Tangent<M> linearise(
      Iterate<M> iterate, Weighting weighting, Separable shares, boolean searching, double change) {
    Tangent<M> tangent = iterate.linearise(objective.with(weighting, shares), searching);
    iterated(change, iterate);
    return tangent;
  }

  /** The same in single precision, if that is left open, pays, and is lost in this noise. */
  Job resolving(NoiseEstimate noise) {
    boolean pays =
        run.precision() == Precision.SINGLE
            || (run.settings().precision() == null
                && (double) data.shape().size() * run.iterations() > WORTH_NARROWING);
    return pays && noise.drowns(Precision.SINGLE)
        ? new Job(run, data, objective.inSinglePrecision(), tolerance, limits)
        : this;
  }

  /** The same with a search for ranks up to these, which it must reach if they are given. */
  Job upTo(int[] most, boolean given) {
    return new Job(
        run, data, objective, tolerance, new RobustFit.Limits(most, given, 0, limits.patchy()));
  }

  void iterated(double change, Iterate<?> iterate) {
    if (run.hasIterationsLeft()) {
      run.iterated(change, iterate.ranks());
    }
  }
}
