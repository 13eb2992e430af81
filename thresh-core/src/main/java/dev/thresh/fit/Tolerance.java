package dev.thresh.fit;

import dev.thresh.noise.Misfit;
import dev.thresh.noise.Noise;
import dev.thresh.noise.NoiseEstimate;
import dev.thresh.noise.Observations;
import dev.thresh.sweep.summary.Magnitudes;

/** Knows when a fit is exact: when its residuals are a small share of each slice's own size. */
final class Tolerance {
  /** What is left of the error sits in a few entries, which can be this far above its mean. */
  private static final double WORST_ENTRY = 100;

  /** No looser tolerance makes larger residuals count as exact. */
  private static final double LOOSEST = 2e-6;

  private final double relative;

  /** The noise of the zero model, which is the data. */
  private final NoiseEstimate size;

  /** The data's spread about its median, over its magnitude: an offset is no part of the signal. */
  private final double contrast;

  /** The least deviation, relative to that size: the model's own error must make no outlier. */
  private final double resolution;

  Tolerance(double relative, Observations data, NoiseEstimate size) {
    this.relative = relative;
    this.size = size;
    var distances = new Magnitudes();
    double median = data.survey().median() / data.survey().unit();
    for (double value : data.values()) {
      distances.add(value == median ? Double.NaN : value - median);
    }
    contrast =
        2 * distances.count() <= data.values().length ? 1 : Math.min(1, distances.quantile(0.5));
    resolution = WORST_ENTRY * Math.min(relative, LOOSEST) * contrast / Noise.OUTLIER;
  }

  /**
   * The energy of a step that is within the tolerance, for a model of this energy. Under uneven
   * noise that energy is the quietest entries' alone, so the typical entry's bounds it.
   */
  double energy(double squares, Misfit misfit, NoiseEstimate noise) {
    double typical = misfit.squares() * Math.pow(noise.narrowingFrom(size), 2);
    return Math.pow(relative * contrast, 2)
        * (noise.isExact() ? squares : Math.min(squares, 4 * typical));
  }

  /** The noise as found, or the resolution if it is below that everywhere. */
  NoiseEstimate floored(NoiseEstimate found) {
    return found.atLeast(size, resolution);
  }

  /** The noise of the zero model, which says how large the data is in each slice. */
  NoiseEstimate size() {
    return size;
  }
}
