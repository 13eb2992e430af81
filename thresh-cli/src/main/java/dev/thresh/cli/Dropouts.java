package dev.thresh.cli;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.SplittableRandom;

/** Looks, in a sample of the entries, for one value that fills long runs and fits no other. */
final class Dropouts {
  private static final int SAMPLE = 2048;

  /** Neighbours that are sampled together, since every read is slow in a young JVM. */
  private static final int CLUSTER = 4;

  /** So many equal neighbours along a mode are a run, as is the whole of a mode half as long. */
  private static final int RUN = 8;

  /** Among fewer different values, any one repeats by chance. */
  private static final int MIN_LEVELS = 20;

  /** A value stands apart if the others keep this share of their range away from it. */
  private static final double GAP = 0.25;

  /** Amid the others, it stands apart if it is this many times as common as any of them. */
  private static final int EXCESS = 10;

  private Dropouts() {}

  /** The least value, the greatest or zero, if most of its entries lie in runs. */
  static OptionalDouble find(Tensor tensor) {
    long size = tensor.shape().size();
    long[] offsets = new long[(int) Math.min(size, SAMPLE)];
    double[] sample = new double[offsets.length];
    var random = new SplittableRandom(0);
    for (int i = 0; i < offsets.length; i += CLUSTER) {
      long first = size <= SAMPLE ? i : random.nextLong(size - CLUSTER + 1);
      int count = Math.min(CLUSTER, offsets.length - i);
      tensor.read(first, Buffer.wrap(sample), i, count);
      for (int k = 0; k < count; k++) {
        offsets[i + k] = first + k;
      }
    }
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (double value : sample) {
      least = value < least ? value : least;
      greatest = value > greatest ? value : greatest;
    }
    for (double value : new double[] {least, greatest, 0}) {
      if (liesInRuns(value, tensor, offsets, sample) && standsApart(value, sample)) {
        return OptionalDouble.of(value);
      }
    }
    return OptionalDouble.empty();
  }

  private static double[] without(double[] values, double unwanted) {
    double[] rest = new double[values.length];
    int count = 0;
    for (double value : values) {
      if (Double.isFinite(value) && value != unwanted) {
        rest[count++] = value;
      }
    }
    return Arrays.copyOf(rest, count);
  }

  private static boolean standsApart(double value, double[] sample) {
    double[] others = without(sample, value);
    int count = without(sample, Double.NaN).length - others.length;
    // A value that most entries have is the background of sparse data.
    if (count < CLUSTER || count > others.length) {
      return false;
    }
    Arrays.sort(others);
    int levels = 0;
    int commonest = 0;
    for (int i = 0, first = 0; i < others.length; i++) {
      first = others[i] == others[first] ? first : i;
      levels += first == i ? 1 : 0;
      commonest = Math.max(commonest, i - first + 1);
    }
    double low = others[others.length / 100];
    double high = others[others.length - 1 - others.length / 100];
    boolean amid = low < value && value < high && count > EXCESS * commonest;
    return levels >= MIN_LEVELS
        && (amid || Math.max(low - value, value - high) > GAP * (high - low));
  }

  private static boolean liesInRuns(double value, Tensor tensor, long[] offsets, double[] sample) {
    int balance = 0;
    // The first few settle it, unless they disagree.
    for (int i = 0; i < sample.length && balance > -2 && balance < RUN; i++) {
      if (sample[i] == value) {
        balance += isInRun(value, tensor, offsets[i]) ? 1 : -1;
      }
    }
    return balance > 0;
  }

  private static boolean isInRun(double value, Tensor tensor, long offset) {
    Shape shape = tensor.shape();
    Buffer entry = Buffer.wrap(new double[1]);
    for (int mode = 0; mode < shape.order(); mode++) {
      int length = shape.length(mode);
      long index = offset / shape.stride(mode) % length;
      int run = 0;
      for (long i = Math.max(0, index - RUN + 1); i < Math.min(length, index + RUN); i++) {
        tensor.read(offset + (i - index) * shape.stride(mode), entry, 0, 1);
        run = entry.get(0) == value ? run + 1 : 0;
        if (run >= Math.clamp(length, RUN / 2, RUN)) {
          return true;
        }
      }
    }
    return false;
  }
}
