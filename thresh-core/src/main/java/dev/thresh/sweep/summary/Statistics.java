package dev.thresh.sweep.summary;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.TensorSource;

/**
 * The range and mean of a tensor's finite entries, which are NaN if it has none, and how many of
 * its entries are of each kind.
 */
public record Statistics(
    double min, double max, double mean, long finite, long missing, long infinite) {
  private static final int CHUNK = 1 << 13;

  /** A fixed number, so that the mean does not depend on the threads. */
  private static final int PARTS = 64;

  private static final Statistics NONE =
      new Statistics(Double.NaN, Double.NaN, Double.NaN, 0, 0, 0);

  /** Reads every entry once. */
  public static Statistics of(TensorSource tensor, Workers workers) {
    long size = tensor.shape().size();
    long share = Math.max(CHUNK, Math.ceilDiv(size, PARTS));
    return workers.reduce(
        (int) Math.ceilDiv(size, share),
        part -> {
          Buffer chunk = Buffer.zeros(Precision.DOUBLE, CHUNK);
          Statistics total = NONE;
          long end = Math.min(size, (part + 1) * share);
          for (long offset = part * share; offset < end; offset += CHUNK) {
            int count = (int) Math.min(CHUNK, end - offset);
            tensor.read(offset, chunk, 0, count);
            total = total.merge(of(chunk.doubles(), count));
          }
          return total;
        },
        Statistics::merge);
  }

  /** The share of the entries that are NaN. */
  public double missingShare() {
    return (double) missing / (double) (finite + missing + infinite);
  }

  private static Statistics of(double[] values, int count) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    // Each term is scaled first, exactly, so that the largest doubles do not overflow the sum.
    double scaledSum = 0;
    int finite = 0;
    int missing = 0;
    for (int i = 0; i < count; i++) {
      double value = values[i];
      if (Double.isFinite(value)) {
        min = value < min ? value : min;
        max = value > max ? value : max;
        scaledSum += value / CHUNK;
        finite++;
      } else if (Double.isNaN(value)) {
        missing++;
      }
    }
    int infinite = count - finite - missing;
    return finite == 0
        ? new Statistics(NONE.min, NONE.max, NONE.mean, 0, missing, infinite)
        : new Statistics(min, max, scaledSum / finite * CHUNK, finite, missing, infinite);
  }

  private Statistics merge(Statistics other) {
    Statistics first = finite > 0 ? this : other;
    Statistics second = other.finite > 0 ? other : this;
    double weight = (double) other.finite / (double) (finite + other.finite);
    return new Statistics(
        Math.min(first.min, second.min),
        Math.max(first.max, second.max),
        first.mean * (1 - weight) + second.mean * weight,
        finite + other.finite,
        missing + other.missing,
        infinite + other.infinite);
  }
}
