package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.sweep.Magnitudes;
import java.io.Serializable;

/** How a model compares with a sample of the observed entries. Mergeable. */
final class TuckerSample implements Serializable {
  private static final long serialVersionUID = 1;

  /** An entry within this share of the model bears it out, however low the cutoff is. */
  private static final double CLOSE = 0.25;

  private final Magnitudes residuals = new Magnitudes();

  /** An empty background is fitted exactly and would pass for the noise level, so it is apart. */
  private final Magnitudes atZeros = new Magnitudes();

  private long count;
  private double sum;
  private double energy;
  private double backedEnergy;

  void add(Buffer data, Buffer model, int[] positions, double cutoff) {
    for (int position : positions) {
      add(data.get(position), model.get(position), cutoff);
    }
  }

  private void add(double data, double model, double cutoff) {
    if (!Double.isNaN(data)) {
      (data == 0 ? atZeros : residuals).add(data - model);
      boolean backed = Math.abs(data - model) < 2 * cutoff + CLOSE * Math.abs(model);
      count++;
      sum += model;
      energy += model * model;
      backedEnergy += backed ? model * model : 0;
    }
  }

  void merge(TuckerSample next) {
    residuals.plus(next.residuals);
    atZeros.plus(next.atZeros);
    count += next.count;
    sum += next.sum;
    energy += next.energy;
    backedEnergy += next.backedEnergy;
  }

  /** The residuals where the data is not zero. */
  Magnitudes residuals() {
    return residuals;
  }

  /** The share of all residuals that reach a threshold. */
  double shareFrom(double threshold) {
    Magnitudes all = new Magnitudes().plus(residuals).plus(atZeros);
    return threshold > 0 && all.count() > 0 ? 1 - all.shareBelow(threshold) : 0;
  }

  /** The mean of the model. */
  double mean() {
    return sum / (double) Math.max(1, count);
  }

  /** The share of the model's energy that lies at entries which bear it out. */
  double backing() {
    return energy > 0 ? backedEnergy / energy : 1;
  }
}
