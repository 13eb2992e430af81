package dev.thresh.noise;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.io.Serializable;

/**
 * The variance of each entry about the low-rank part, in the square of {@code unit}:
 *
 * <pre>v[i, j, ...] = slices[i, j, ...] curve(l) + floor + (rounding l)^2</pre>
 *
 * where l is the low-rank part there, divided by the unit. An entry at least {@link #OUTLIER}
 * deviations from it is an outlier. Immutable.
 *
 * @param unit what the data is divided by, so that no square overflows
 * @param slices one factor for each slice of each mode: noisy bands, and columns in other units
 * @param curve a constant, shot noise (as in counts) and noise in proportion to the level
 * @param floor the least variance: that of rounding the data to its last digit
 * @param rounding the relative error of the arithmetic
 */
public record Noise(double unit, Separable slices, Curve curve, double floor, double rounding)
    implements Serializable {
  /** In deviations. Normal noise gets this far once in 1.7 million entries. */
  public static final double OUTLIER = 5;

  /** In nats beyond the logarithm of its size, so that it meets the normal cost at 4 deviations. */
  private static final double OUTLIER_COST = 6.6;

  /** Minus the log-likelihood of a residual: normal, or an outlier of any order of size. */
  static double cost(double residual, double variance) {
    double squared = residual * residual / variance;
    return (Math.log(variance) + (squared < 16 ? squared : 2 * OUTLIER_COST + Math.log(squared)))
        / 2;
  }

  /** The same standard deviation everywhere, in the data's units. */
  public static Noise uniform(Shape shape, double deviation) {
    double unit = deviation > 0 ? deviation : Float.MIN_NORMAL;
    return new Noise(unit, Separable.ones(shape), Curve.flat(1), 0, 0);
  }

  /**
   * The standard deviation of one entry whose low-rank part is {@code level}, in the data's units.
   */
  public double deviation(double level, int... index) {
    double factor = 1;
    for (int mode = 0; mode < index.length; mode++) {
      factor *= slices.get(mode, index[mode]);
    }
    return unit * Math.sqrt(variance(factor, level / unit));
  }

  /** The variance at an entry with this product of slices' factors and this level, both scaled. */
  public double variance(double factor, double level) {
    return factor * curve.at(level) + floor + rounding * level * rounding * level;
  }

  /** The deviations of a tile, given its low-rank part, both in the data's units. */
  public void deviations(Box tile, Buffer lowRank, Buffer into, Buffer work) {
    if (rounding == 0 && curve.isFlat()) {
      // The level does not matter, and in so small a unit it might overflow.
      work.fill(0, tile.count());
    } else {
      lowRank.copyTo(0, work, 0, tile.count());
      work.scale(1 / unit, tile.count());
    }
    variances(tile, work, into);
    NoiseKernels.in(into.precision()).roots(into, unit, tile.count());
  }

  /** The variances of a tile, given its scaled levels. */
  public void variances(Box tile, Buffer levels, Buffer into) {
    slices.read(tile, into);
    NoiseKernels.in(into.precision()).variances(into, levels, curve, floor, rounding, tile.count());
  }
}
