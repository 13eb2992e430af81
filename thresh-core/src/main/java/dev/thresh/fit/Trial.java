package dev.thresh.fit;

import dev.thresh.model.Model;
import dev.thresh.model.StopReason;
import dev.thresh.noise.NoiseEstimate;
import dev.thresh.noise.Observations;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.stream.IntStream;

/**
 * A fit that a method can examine, change and fit again, to choose ranks by evidence of its own.
 * Immutable.
 *
 * @param <M> the kind of model
 */
public final class Trial<M extends Model> {
  private final Job job;
  private final Attempt<M> attempt;
  private final Fit<M> fit;

  Trial(Job job, Attempt<M> attempt) {
    this.job = job;
    this.attempt = attempt;
    fit = attempt.fit();
  }

  /** The model. */
  public Iterate<M> iterate() {
    return fit.iterate();
  }

  /** The objective under this fit's noise. */
  public Objective objective() {
    return job.objective().with(fit.noise().judging(), fit.misfit().shares());
  }

  /** The sample that fits are scored on. */
  public Observations data() {
    return job.data();
  }

  /** The noise that a direction must stand above. */
  public NoiseEdge edge() {
    return new NoiseEdge(fit.misfit(), fit.leverage());
  }

  /** Whether the model leaves no noise. */
  public boolean isExact() {
    return fit.noise().isExact();
  }

  /** The energy of the weakest direction, over the noise edge. */
  public double margin() {
    return fit.margin();
  }

  /** The energy of the strongest candidate that was left out, over the noise edge. */
  public double prospect() {
    return fit.prospect();
  }

  /** Whether there are iterations left for more trials. */
  public boolean isOpen() {
    return job.run().hasIterationsLeft();
  }

  /** The mean negative log-likelihood of the sample. */
  public double cost() {
    return costAt(fit.misfit().levels());
  }

  /** The same under this fit's noise, had the model these values at the sample. */
  public double costAt(double[] levels) {
    return IntStream.range(0, levels.length)
        .mapToDouble(slot -> fit.noise().cost(slot, levels))
        .average()
        .orElse(0);
  }

  /**
   * How much likelier the sample is than under another fit, with no entry counted for over 1 nat.
   */
  public double broadGainOver(Trial<M> other) {
    return fit.broadGainOver(other.fit, 1);
  }

  /** The median magnitude of the sample's residuals. */
  public double typicalError() {
    var errors = new Magnitudes();
    double[] levels = fit.misfit().levels();
    for (int slot = 0; slot < levels.length; slot++) {
      errors.add(job.data().values()[slot] - levels[slot]);
    }
    return errors.quantile(0.5);
  }

  /** Whether the residual is a large part of the data. */
  public boolean leavesMuch() {
    return new Verdict(job, attempt).leavesMuch();
  }

  /** A rough fit from another start, whose ranks may grow up to a limit. */
  public Trial<M> refitted(Iterate<M> start, int... most) {
    Driver<M> driver = Driver.from(job.upTo(most, false), start, noiseFor(start));
    StopReason reason = driver.convergeRoughly(Phase.SEARCH);
    return new Trial<>(
        job, new Attempt<>(driver.fit(), reason, Attempt.heldOut(job.data(), driver.fit())));
  }

  private NoiseEstimate noiseFor(Iterate<M> start) {
    return start.isZero()
        ? NoiseEstimate.start(job.data(), job.limits().patchy())
        : fit.noise().centred().holdingOut(true);
  }

  Fit<M> fit() {
    return fit;
  }
}
