package dev.thresh.fit;

import dev.thresh.model.Model;
import dev.thresh.model.StopReason;
import dev.thresh.noise.Noise;
import dev.thresh.noise.Observations;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.Arrays;

/**
 * A finished fit.
 *
 * @param heldOut how it did on the held-out entries, before it saw them
 * @param <M> the kind of model
 */
record Attempt<M extends Model>(Fit<M> fit, StopReason reason, HeldOut heldOut) {
  /** Below this share of the entries, those held out are not worth another round. */
  private static final double WORTH_RELEASING = 0.005;

  /**
   * The median absolute error in the data's units, and in deviations; NaN if nothing is held out.
   */
  record HeldOut(double error, double deviations) {}

  /** Takes a driver that holds entries out to the end, where it sees them too. */
  static <M extends Model> Attempt<M> of(Job job, Driver<M> driver) {
    StopReason reason = driver.converge(Phase.SEARCH);
    int[] most = job.limits().most();
    if (job.limits().given()) {
      boolean lacking =
          !driver.fit().noise().isExact() && !Arrays.equals(driver.fit().iterate().ranks(), most);
      reason = lacking ? driver.converge(Phase.FILL) : reason;
    } else if (!driver.fit().noise().isExact() && driver.retreat()) {
      reason = driver.converge(Phase.PRUNE);
    }
    Observations data = job.data();
    var checked = new Attempt<>(driver.fit(), reason, heldOut(data, driver.fit()));
    if (data.held().length <= WORTH_RELEASING * (double) data.survey().finite()
        || !job.run().hasIterationsLeft()) {
      return checked;
    }
    driver.release();
    boolean trims = driver.fit().noise().isExact() && !job.limits().given();
    reason = driver.converge(trims ? Phase.PRUNE : Phase.KEEP);
    var whole = new Attempt<>(driver.fit(), reason, checked.heldOut);
    // With no entry left to check it, a fit that does not come to rest may have gone anywhere.
    return whole.isFinished() || !checked.isFinished() ? whole : checked;
  }

  /**
   * Where the model has reached every true entry, the weights' tail only lets the outliers bias it.
   */
  Attempt<M> polished(Job job) {
    if (!fit.hasGap()
        || fit.noise().isExact()
        || fit.noise().cutoff().steep()
        || !job.run().hasIterationsLeft()) {
      return this;
    }
    var driver = new Driver<>(job, fit.iterate(), fit.noise().steep(), fit.misfit().shares());
    driver.converge(Phase.POLISH);
    Fit<M> last = driver.fit();
    var kept =
        new Fit<>(
            last.iterate(),
            fit.noise(),
            last.misfit(),
            last.leverage(),
            fit.prospect(),
            fit.unrest(),
            fit.margin());
    return new Attempt<>(kept, reason, heldOut);
  }

  /** Whether it came to rest within the iterations. */
  boolean isFinished() {
    return reason == StopReason.TOLERANCE
        || (reason == StopReason.NOISE_FLOOR && !fit.isRestless());
  }

  static HeldOut heldOut(Observations data, Fit<?> fit) {
    Noise noise = fit.noise().noise();
    var errors = new Magnitudes();
    var deviations = new Magnitudes();
    double[] levels = fit.misfit().levels();
    double[] standardised = data.standardised(levels, noise);
    for (int slot : data.held()) {
      errors.add(data.values()[slot] - levels[slot]);
      deviations.add(standardised[slot]);
    }
    return errors.count() == 0
        ? new HeldOut(Double.NaN, Double.NaN)
        : new HeldOut(errors.quantile(0.5) * noise.unit(), deviations.quantile(0.5));
  }
}
