package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.sweep.Magnitudes;
import java.io.Serializable;

/** How a model compares with a sample of the entries. Mergeable. */
final class TuckerSample implements Serializable {
  private static final long serialVersionUID = 1;

  /** An entry within this share of the model bears it out, however low the cutoff is. */
  private static final double CLOSE = 0.25;

  /** Residuals must lie this much denser elsewhere than at zero to count as a peak. */
  private static final double DENSER = 1.3;

  /** A peak is looked for in so many steps to a deviation, up to two deviations from zero. */
  private static final int STEPS = 8;

  /** A model with this many times its energy in the gaps has run away there. */
  private static final double RUNAWAY = 10;

  private final Magnitudes residuals = new Magnitudes();
  private final Magnitudes negativeResiduals = new Magnitudes();

  /** An empty background is fitted exactly and would pass for the noise level, so it is apart. */
  private final Magnitudes atZeros = new Magnitudes();

  private long count;
  private long gaps;
  private double sum;
  private double largest;
  private double energy;
  private double backedEnergy;
  private double gapEnergy;

  void add(Buffer data, Buffer model, int[] positions, double cutoff) {
    for (int position : positions) {
      add(data.get(position), model.get(position), cutoff);
    }
  }

  private void add(double data, double model, double cutoff) {
    if (Double.isNaN(data)) {
      gaps++;
      gapEnergy += model * model;
      return;
    }
    (data == 0 ? atZeros : residuals).add(data - model);
    if (data != 0 && data < model) {
      negativeResiduals.add(data - model);
    }
    boolean backed = Math.abs(data - model) < 2 * cutoff + CLOSE * Math.abs(model);
    count++;
    sum += model;
    largest = Math.abs(model) > largest ? Math.abs(model) : largest;
    energy += model * model;
    backedEnergy += backed ? model * model : 0;
  }

  void merge(TuckerSample next) {
    residuals.plus(next.residuals);
    negativeResiduals.plus(next.negativeResiduals);
    atZeros.plus(next.atZeros);
    count += next.count;
    gaps += next.gaps;
    sum += next.sum;
    largest = Math.max(largest, next.largest);
    energy += next.energy;
    backedEnergy += next.backedEnergy;
    gapEnergy += next.gapEnergy;
  }

  /** The residuals where the data is not zero. */
  Magnitudes residuals() {
    return residuals;
  }

  /**
   * The signed residual that is clearly the commonest, or 0. Outliers of one sign hold a fit off
   * the truth, and the inliers then gather at that distance.
   */
  double peak(double deviation) {
    // With many zeros, as in counts, the residuals of the other entries are one side by nature.
    if (4 * atZeros.count() > count) {
      return 0;
    }
    double step = deviation / STEPS;
    double atZero = countBetween(-2 * step, 2 * step);
    double most = DENSER * atZero + 4 * Math.sqrt(atZero + 1);
    double peak = 0;
    for (int i = -2 * STEPS; i <= 2 * STEPS; i++) {
      double near = countBetween((i - 2) * step, (i + 2) * step);
      peak = near > most ? i * step : peak;
      most = Math.max(most, near);
    }
    return peak;
  }

  private double countBetween(double low, double high) {
    return signedCountTo(high) - signedCountTo(low);
  }

  private double signedCountTo(double bound) {
    double negative = negativeResiduals.countBelow(Math.abs(bound));
    return bound < 0 ? -negative : residuals.countBelow(bound) - negative;
  }

  /** The share of all residuals that reach a threshold. */
  double shareFrom(double threshold) {
    double below = residuals.countBelow(threshold) + atZeros.countBelow(threshold);
    return threshold > 0 && count > 0 ? 1 - below / (double) count : 0;
  }

  /** The largest magnitude of the model. */
  double largest() {
    return largest;
  }

  /** The mean of the model. */
  double mean() {
    return sum / (double) Math.max(1, count);
  }

  /** The share of the model's energy that lies at entries which bear it out. */
  double backing() {
    boolean runaway = gapEnergy > RUNAWAY * energy * Math.max(1, (double) gaps / (double) count);
    return runaway ? 0 : energy > 0 ? backedEnergy / energy : 1;
  }
}
