package dev.thresh.noise;

import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import dev.thresh.linalg.kernel.NoiseKernels.Cutoff;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/**
 * One step of estimating the noise from a sweep: the slices' factors from its sums, and then the
 * curve, the scale and the cutoff from its sample.
 */
final class NoiseUpdate {
  /** The residuals are off centre if they are this much tighter about their mode than about 0. */
  private static final double TIGHTER = 0.7;

  /** A curve is dropped if the slices alone do better by so many nats an entry. */
  private static final double NEEDLESS = 0.005;

  /** In nats. Among few entries, a curve would otherwise explain a spike at the highest level. */
  private static final double CURVE_PRICE = 8;

  private static final int MODE_PROBES = 512;

  private final Observations data;
  private final Misfit misfit;
  private final Leverage leverage;
  private final Weighting used;
  private final double[] levels;
  private final double[] residuals;
  private final double floor;

  /** The separable part of the curve at the model's levels, before the update and then after it. */
  private Separable byLevel;

  NoiseUpdate(Observations data, Misfit misfit, Leverage leverage, Separable byLevel) {
    this.data = data;
    this.misfit = misfit;
    this.leverage = leverage;
    this.byLevel = byLevel;
    used = misfit.weighting();
    levels = misfit.levels();
    residuals = data.residuals(levels);
    floor = Math.max(data.roundingVariance(residuals), data.leastVariance());
  }

  Separable byLevel() {
    return byLevel;
  }

  /** One variance for all entries. */
  Weighting uniform() {
    Separable ones = used.noise().slices();
    double deviation =
        data.magnitudes(residuals, 0, data.at(ones)).inlierDeviation() / leverage.free(misfit);
    return used.with(
        noise(ones, Curve.flat(deviation * deviation)),
        ones,
        used.cutoff().at(used.cutoff().deviations()));
  }

  /** The whole model; see {@link NoiseEstimate#next}. */
  Weighting full(boolean stalled, boolean spent) {
    Shape shape = data.shape();
    double least = Math.min(1, floor / used.noise().curve().at(1));
    double[][] logs = new double[shape.order()][];
    Arrays.setAll(logs, mode -> SliceVariances.next(data, misfit, leverage, mode, least, spent));
    Separable measured = data.factors(logs);
    double free = leverage.free(misfit);
    Separable shrinkage =
        Separable.of(shape, (k, i) -> Math.pow(leverage.free(misfit, k, i) / free, 2));

    // A slice's variance was measured with the old curve in it, and stays as the curve changes.
    Separable margins = measured.times(byLevel);
    Curve curve = curve(measured.times(shrinkage), margins.times(shrinkage));
    Separable slices = margins.times(byLevel.inverse());
    double[] units = units(slices.times(shrinkage), curve);
    Inliers inliers = Inliers.of(data.magnitudes(residuals, 0, units));
    double centre = stalled ? mode() : 0;
    Inliers centred = stalled ? Inliers.of(data.magnitudes(residuals, centre, units)) : inliers;
    boolean shifted =
        centred.deviation() < TIGHTER * inliers.deviation() && Math.abs(centre) > data.step;
    inliers = shifted ? centred : inliers;
    double variance = Math.max(Math.pow(inliers.deviation() / free, 2), 1e-6 * floor / curve.at(1));
    return used.with(
        noise(slices, curve.times(variance)),
        data.precisions(margins),
        new Cutoff(inliers.cutoff(), shifted ? centre : 0, 0, false));
  }

  /**
   * Fits the curve beside the slices' factors, given as they are with the old curve and with none.
   */
  private Curve curve(Separable beside, Separable alone) {
    double[] scaled = data.at(beside);
    Arrays.setAll(scaled, slot -> residuals[slot] / Math.sqrt(scaled[slot]));
    Curve curve = LevelVariances.fit(levels, scaled, data.fitted);
    byLevel = separablePart(curve);
    // Where the levels are separable, as at rank 1, any curve can be undone by the slices.
    if (curve.isFlat()
        || cost(alone, Curve.flat(1))
            >= cost(alone.times(byLevel.inverse()), curve)
                + CURVE_PRICE / data.fitted.length
                - NEEDLESS) {
      return curve;
    }
    byLevel = Separable.ones(data.shape());
    return Curve.flat(1);
  }

  /** One over the deviation of each residual, up to a constant. */
  private double[] units(Separable slices, Curve curve) {
    double[] units = data.at(slices);
    for (int slot : data.fitted) {
      units[slot] = 1 / Math.sqrt(units[slot] * curve.at(levels[slot]));
    }
    return units;
  }

  /** Minus the mean log-likelihood of the residuals, at the scale that suits them. */
  private double cost(Separable slices, Curve curve) {
    double[] units = units(slices, curve);
    double deviation = data.magnitudes(residuals, 0, units).inlierDeviation();
    double sum = 0;
    for (int slot : data.fitted) {
      sum += Noise.cost(residuals[slot], Math.pow(deviation / units[slot], 2) + floor);
    }
    return sum / data.fitted.length;
  }

  private Noise noise(Separable slices, Curve curve) {
    return new Noise(used.noise().unit(), slices, curve, floor, data.rounding);
  }

  private Separable separablePart(Curve curve) {
    if (curve.isFlat()) {
      return Separable.ones(data.shape());
    }
    double[] logs = new double[levels.length];
    for (int slot : data.fitted) {
      logs[slot] = Math.log(curve.at(levels[slot]));
    }
    return data.factors(data.additiveFit(logs));
  }

  /**
   * The middle of the shortest half, which finds the inliers even if nearly half lie to one side.
   */
  private double mode() {
    double[] sorted = new double[Math.min(MODE_PROBES, data.fitted.length)];
    Arrays.setAll(
        sorted, i -> residuals[data.fitted[(int) ((long) i * data.fitted.length / sorted.length)]]);
    Arrays.sort(sorted);
    int half = sorted.length / 2;
    int best = 0;
    for (int i = 1; i + half < sorted.length; i++) {
      best = sorted[i + half] - sorted[i] < sorted[best + half] - sorted[best] ? i : best;
    }
    return sorted.length == 0 ? 0 : sorted[best + half / 2];
  }
}
