package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import java.io.Serializable;
import java.util.Arrays;

/**
 * The vectorised loops of the noise model, over the first {@code count} numbers of buffers of one
 * precision.
 */
public interface NoiseKernels {
  /** What {@link #subtract} leaves of a residual that is missing or infinite. */
  double FAR = 1e30;

  /** The loops of one precision. */
  static NoiseKernels in(Precision precision) {
    return precision == Precision.SINGLE ? NoiseKernelsF32.INSTANCE : NoiseKernelsF64.INSTANCE;
  }

  /**
   * Runs the loops of double precision until the JIT has compiled them. That takes a tenth of a
   * second, which another thread can spend while the command starts.
   */
  static void warmUp() {
    NoiseKernels kernels = in(Precision.DOUBLE);
    int count = 1 << 10;
    Buffer[] b = new Buffer[4];
    Arrays.setAll(b, _ -> Buffer.zeros(Precision.DOUBLE, count));
    Buffer side = Buffer.zeros(Precision.DOUBLE, 1 << 5);
    for (int round = 0; round < 200; round++) {
      kernels.outer(side, side, b[1]);
      kernels.variances(b[1], b[0], Curve.flat(1), 1, 0, count);
      kernels.subtract(b[2], 0, b[0], count);
      kernels.weights(b[0], b[1], new Cutoff(1, 0, 0, false), b[2], count);
      kernels.bound(b[0], 0, b[2], b[1], count);
      kernels.pull(b[0], b[2], b[3], b[0], count);
    }
  }

  /**
   * A variance as a function of the level l: {@code constant + linear x + quadratic x^2}, with
   * {@code x = |l - origin|}.
   */
  record Curve(double origin, double constant, double linear, double quadratic)
      implements Serializable {
    /** The same variance at every level. */
    public static Curve flat(double variance) {
      return new Curve(0, variance, 0, 0);
    }

    /** The variance at a level. */
    public double at(double level) {
      double x = Math.abs(level - origin);
      return constant + x * (linear + x * quadratic);
    }

    /** Whether the level does not matter. */
    public boolean isFlat() {
      return linear == 0 && quadratic == 0;
    }

    /** A multiple of this curve. */
    public Curve times(double factor) {
      return new Curve(origin, factor * constant, factor * linear, factor * quadratic);
    }
  }

  /** Writes every product of an entry of one whole buffer with one of another, row by row. */
  void outer(Buffer rows, Buffer columns, Buffer products);

  /** Replaces each factor f by {@code f curve(level) + floor + (rounding level)^2}. */
  void variances(
      Buffer factors, Buffer levels, Curve curve, double floor, double rounding, int count);

  /**
   * Replaces levels by {@code scale} times the data less them, or by {@link #FAR} if not finite.
   */
  void subtract(Buffer data, double scale, Buffer levels, int count);

  /**
   * Where a residual's weight falls off: at {@code sqrt(deviations^2 v + lag^2)} from the centre.
   *
   * @param centre where the inliers gather: 0, unless outliers of one sign hold the fit off
   * @param lag what keeps the entries that the model is slow to reach from being lost
   * @param steep whether the weight is squared, so that not even a patch of outliers pulls
   */
  record Cutoff(double deviations, double centre, double lag, boolean steep)
      implements Serializable {
    /** At so many deviations from 0. */
    public Cutoff at(double width) {
      return new Cutoff(width, 0, 0, steep);
    }
  }

  /**
   * Sets {@code w = (2 + u^2) / (2 + u^2 + u^4)}, where u is a residual in cutoffs, and 0 from u =
   * 1000 on.
   */
  void weights(Buffer residuals, Buffer variances, Cutoff cutoff, Buffer weights, int count);

  /**
   * Replaces each variance v by {@code w r^2 / (v + r^2)}, where r is the residual less the centre.
   */
  void bound(Buffer residuals, double centre, Buffer weights, Buffer variances, int count);

  /** Sets the weight to 0 where the data is 0. */
  void dropZeros(Buffer data, Buffer weights, int count);

  /** Replaces each variance by its root times a factor. */
  void roots(Buffer variances, double factor, int count);

  /**
   * Sets {@code sparse} to data minus model where that is at least so many deviations, else to 0.
   */
  void outliers(
      Buffer data, Buffer model, Buffer deviations, double threshold, Buffer sparse, int count);

  /** Sets each ratio to a value over its deviation. */
  void divide(Buffer values, Buffer deviations, Buffer ratios, int count);

  /** The first position from one on whose magnitude is above a bound, or else {@code count}. */
  int nextAbove(Buffer values, int from, int count, double bound);

  /** Multiplies each residual by its weight, and writes the square of that. */
  void pull(Buffer residuals, Buffer weights, Buffer pull, Buffer squares, int count);
}
