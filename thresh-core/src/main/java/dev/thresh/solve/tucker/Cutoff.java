package dev.thresh.solve.tucker;

import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Weighting;
import dev.thresh.linalg.Weighting.Widening;

/**
 * The cutoff between inliers and outliers. If it falls too fast, good entries that the model has
 * not reached yet are lost for good; too slowly, and outliers keep the error up. So it falls by how
 * little of the pull the last step used, and stays wide at entries that the model is heading for.
 */
final class Cutoff {
  /** A cutoff of so many times the error loses no inlier of a well-sampled model. */
  private static final double AMPLE = 50;

  /** The model's error at an entry, in units of its last change there. */
  private static final double LOCAL_ERROR = 4;

  /** A change of so many times the mean one means that an entry lags behind the rest. */
  private static final double LAGGING = 1.5;

  /** Below this leverage no small group of entries can lag, and a sweep need not look. */
  private static final double SHARED = 0.01;

  private final TuckerFit fit;
  private final Precision precision;
  private final TuckerStart.Kind start;
  private double value;

  /** It stays at least this wide, whatever the deviation. */
  private double held;

  private double centre;
  private double leverage;
  private double offset;

  Cutoff(TuckerFit fit, Precision precision, TuckerStart.Kind start) {
    this.fit = fit;
    this.precision = precision;
    this.start = start;
  }

  /** The cutoff of the last sweep, before any widening. */
  double value() {
    return value;
  }

  /** The weights for the next sweep. */
  Weighting weighting(AnnealingStage stage, double deviation) {
    double rounding = Math.max(8 * precision.epsilon() * Math.max(fit.rms(), 1), 1e-11);
    double usual = Math.max(stage.cutoff * Math.max(deviation, rounding), held);
    value = isShifted() ? Math.abs(centre) / 2 : usual;
    double moved = fit.lastStep().scaledSize() / Math.sqrt((double) fit.shape().size());
    double ordinary = stage.steepness > 0 || stage.picture ? 2 * fit.rms() : offset;
    double share = Math.min(1, moved / Math.max(fit.rms(), Double.MIN_NORMAL));
    var bySize = new Widening(ordinary, LOCAL_ERROR * share);
    return new Weighting(
        centre, value, stage.steepness, bySize, stage.picture ? Widening.NONE : byMove(moved));
  }

  /** An outlier moves the model at its own entry by the leverage, and must not let itself in. */
  private Widening byMove(double meanMove) {
    double slope = Math.clamp(1 / leverage - 1, 0, LOCAL_ERROR);
    if (start != TuckerStart.Kind.COLD) {
      return new Widening(0, slope);
    }
    return leverage > SHARED ? new Widening(LAGGING * meanMove, slope) : Widening.NONE;
  }

  /** Takes in a step. The outliers inside a cutoff pull in proportion to its cube. */
  void stepped(TuckerEstimate estimate, double deviation) {
    TuckerPull pull = estimate.pull();
    double load = estimate.load();
    leverage = Math.max(estimate.leverage(), load);
    offset = Math.abs(pull.sample().mean());
    centre = 0;
    double entries = (double) fit.shape().size();
    double step = fit.lastStep().scaledSize();
    double available = Math.pow(estimate.gain(), 2) * pull.weight() / entries * pull.squares();
    // Few inliers to a parameter make convergence slow and uneven, so the cutoff waits longer,
    // above all while a part of the signal may still be missing.
    double caution = 0.2 + (deviation < TuckerDoubts.CLEAN * fit.rms() ? 80 : 300) * load;
    if (start == TuckerStart.Kind.REHEATED) {
      held = value * Math.min(1, Math.cbrt(3 * caution * step * step / available));
    } else {
      double error = Math.max(deviation, step / Math.sqrt(entries));
      double fall = Math.min(1, Math.cbrt(caution * step * step / available));
      held = Math.min(value * fall, AMPLE * caution * error);
    }
  }

  /** Keeps the next cutoff at least so many times the last, however the step went. */
  void hold(double factor) {
    held = factor * value;
  }

  /** Makes the next sweep count only the residuals near this one, which moves the model there. */
  void shiftTo(double residual) {
    centre = residual;
  }

  boolean isShifted() {
    return centre != 0;
  }
}
