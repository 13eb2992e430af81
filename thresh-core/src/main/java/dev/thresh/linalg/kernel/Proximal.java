package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;

/**
 * The vectorised loops of the convex methods, over the first {@code count} numbers of buffers of
 * one precision.
 */
public interface Proximal {
  /** The loops of one precision. */
  static Proximal in(Precision precision) {
    return precision == Precision.SINGLE ? ProximalF32.INSTANCE : ProximalF64.INSTANCE;
  }

  /** Sets {@code out = p x + q y}; {@code out} may be {@code x} or {@code y}. */
  void combine(double p, Buffer x, double q, Buffer y, Buffer out, int count);

  /**
   * Sets {@code step} to a share of data minus centre, clipped to the limit, and to 0 where the
   * data is NaN. Centre plus step is then the data less its soft-thresholded residual, with no
   * cancellation however large an outlier is.
   */
  void pull(Buffer data, Buffer centre, double share, double limit, Buffer step, int count);

  /** How many numbers of {@code x} are of larger magnitude than their counterparts in {@code y}. */
  int countLarger(Buffer x, Buffer y, int count);

  /** The sum of the squares of those {@code x} whose {@code y} is over a share of them. */
  double squaresExceeded(Buffer x, Buffer y, double share, int count);
}
