package dev.thresh.sweep;

import java.io.Serializable;

/**
 * A mergeable histogram of the magnitudes of a sample of entries, on a logarithmic scale with eight
 * bins to the octave. It gives robust scales without a sort. NaN is left out.
 */
public final class Magnitudes implements Serializable {
  /** The median magnitude of a standard normal value. */
  public static final double NORMAL_MEDIAN = 0.6745;

  private static final long serialVersionUID = 1;

  /** Values fade out of {@link #inlierDeviation} at about so many deviations. */
  private static final double WINDOW = 2.5;

  /** What that window leaves of a standard normal's deviation. */
  private static final double NORMAL_IN_WINDOW = 0.865;

  /** What is left of a float's bits, its exponent and three digits, is its bin. */
  private static final int DROPPED_BITS = 20;

  private final int[] counts = new int[1 << (Float.SIZE - 1 - DROPPED_BITS)];
  private long total;

  /** Adds one value. */
  public void add(double value) {
    if (!Double.isNaN(value)) {
      counts[bin(value)]++;
      total++;
    }
  }

  /** Takes in another histogram; returns this. */
  public Magnitudes plus(Magnitudes other) {
    for (int bin = 0; bin < counts.length; bin++) {
      counts[bin] += other.counts[bin];
    }
    total += other.total;
    return this;
  }

  /** How many values were added. */
  public long count() {
    return total;
  }

  /** The magnitude below which this share of the values lies; 0 if there are none. */
  public double quantile(double share) {
    double remaining = share * (double) total;
    int bin = 0;
    while (bin < counts.length && (counts[bin] == 0 || counts[bin] < remaining)) {
      remaining -= counts[bin++];
    }
    if (bin == 0 || bin == counts.length) {
      return 0;
    }
    return edge(bin) + (edge(bin + 1) - edge(bin)) * remaining / counts[bin];
  }

  /** How many values have a magnitude below a bound, with its own bin counted in proportion. */
  public double countBelow(double bound) {
    int last = bin(bound);
    long below = 0;
    for (int bin = 0; bin < last; bin++) {
      below += counts[bin];
    }
    double part = Math.min(1, (bound - edge(last)) / (edge(last + 1) - edge(last)));
    return (double) below + counts[last] * part;
  }

  /** The same as a share of the values. */
  public double shareBelow(double bound) {
    return countBelow(bound) / (double) Math.max(1, total);
  }

  /**
   * The standard deviation of the values near zero, taken as normal. It starts from the median and
   * then sheds the outliers that inflated it, which a plain median cannot do at shares near a half.
   */
  public double inlierDeviation() {
    double start = quantile(0.5) / NORMAL_MEDIAN;
    double deviation = start;
    for (int round = 0; round < 6 && deviation > 0; round++) {
      double weights = 0;
      double squares = 0;
      for (int bin = bin(deviation / 256), last = bin(32 * deviation); bin <= last; bin++) {
        double middle = (edge(bin) + edge(bin + 1)) / 2;
        double u = middle / (WINDOW * deviation);
        double fading = 1 + u * u * u * u;
        weights += counts[bin] / (fading * fading);
        squares += counts[bin] / (fading * fading) * middle * middle;
      }
      weights += countBelow(deviation / 256);
      deviation = Math.min(start, Math.sqrt(squares / weights) / NORMAL_IN_WINDOW);
    }
    return deviation;
  }

  private static int bin(double value) {
    return Float.floatToRawIntBits((float) Math.min(Math.abs(value), 0x1p127)) >> DROPPED_BITS;
  }

  private static double edge(int bin) {
    return Float.intBitsToFloat(bin << DROPPED_BITS);
  }
}
