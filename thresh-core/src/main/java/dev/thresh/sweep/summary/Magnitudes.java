package dev.thresh.sweep.summary;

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

  /** What is left of a float's bits, its exponent and three digits, is its bin. */
  private static final int DROPPED_BITS = 20;

  private final int[] counts = new int[1 << (Float.SIZE - 1 - DROPPED_BITS)];
  private long total;

  /** No bin below this one is in use, but for that of zero. */
  private int lowest = counts.length;

  /** Adds one value. */
  public void add(double value) {
    if (!Double.isNaN(value)) {
      int bin = bin(value);
      counts[bin]++;
      lowest = bin > 0 && bin < lowest ? bin : lowest;
      total++;
    }
  }

  /** Takes in another histogram; returns this. */
  public Magnitudes plus(Magnitudes other) {
    counts[0] += other.counts[0];
    for (int bin = other.lowest; bin < counts.length; bin++) {
      counts[bin] += other.counts[bin];
    }
    lowest = Math.min(lowest, other.lowest);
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
      remaining -= counts[bin];
      bin = Math.max(bin + 1, lowest);
    }
    if (bin == 0 || bin == counts.length) {
      return 0;
    }
    return edge(bin) + (edge(bin + 1) - edge(bin)) * remaining / counts[bin];
  }

  /** How many values have a magnitude below a bound, with its own bin counted in proportion. */
  public double countBelow(double bound) {
    int last = bin(bound);
    long below = last > 0 ? counts[0] : 0;
    for (int bin = lowest; bin < last; bin++) {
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
   * The standard deviation of the values near zero, taken as normal. An M-estimate of scale, by
   * fixed-point iteration from the median magnitude, which alone is biased upwards when nearly half
   * are outliers.
   */
  public double inlierDeviation() {
    double start = quantile(0.5) / NORMAL_MEDIAN;
    double deviation = start;
    for (int round = 0; round < 6 && deviation > 0; round++) {
      deviation = Math.min(start, windowedDeviation(deviation, WINDOW));
    }
    return deviation;
  }

  /**
   * The root mean square with weights {@code (1 + u^4)^-2}, where u is a value over {@code window}
   * times a deviation, divided by what those weights leave of a normal one.
   */
  public double windowedDeviation(double deviation, double window) {
    double weights = countBelow(deviation / 256);
    double squares = 0;
    for (int bin = bin(deviation / 256), last = bin(32 * deviation); bin <= last; bin++) {
      double middle = (edge(bin) + edge(bin + 1)) / 2;
      double u = middle / (window * deviation);
      double fading = 1 + u * u * u * u;
      weights += counts[bin] / (fading * fading);
      squares += counts[bin] / (fading * fading) * middle * middle;
    }
    // Within 0.5% of the integral for windows of 2.5 and more.
    double normal = 1 - 12 / (Math.pow(window, 4) + 8 * window * window);
    return weights > 0 ? Math.sqrt(squares / weights) / normal : deviation;
  }

  private static int bin(double value) {
    return Float.floatToRawIntBits((float) Math.min(Math.abs(value), 0x1p127)) >> DROPPED_BITS;
  }

  private static double edge(int bin) {
    return Float.intBitsToFloat(bin << DROPPED_BITS);
  }
}
