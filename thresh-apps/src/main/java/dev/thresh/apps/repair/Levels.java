package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * What a sample says about the finite values of a tensor or of one slice.
 *
 * @param centre the median
 * @param scale the median distance from it of the values that differ from it, and from any that
 *     fills a third of the sample; 0 if none does
 * @param step the distance between the levels of quantised values, or 0
 * @param whole whether all are whole numbers
 * @param lowStuck the value below the centre that faults may be stuck at: one that recurs in data
 *     that has no levels, or else the least
 * @param highStuck the same above the centre
 */
record Levels(
    double centre,
    double scale,
    double step,
    boolean whole,
    double min,
    double max,
    double lowStuck,
    double highStuck) {
  /** With fewer such values, the least gap may be a jump in the data and not its resolution. */
  private static final int RECURRING_FOR_STEP = 16;

  /** A stuck value recurs this often in a sample, at least. */
  private static final int MIN_STUCK = 8;

  /** Draws for each value wanted, so that mostly missing data still gives a sample. */
  private static final int ATTEMPTS = 8;

  /** Those of a sample in which nothing is finite. */
  static final Levels NONE = new Levels(0, 0, 0, false, 0, 0, 0, 0);

  /** Samples a whole tensor. */
  static Levels of(Tensor data, int wanted) {
    return ofSlice(data, 1, (int) data.shape().size(), 0, wanted);
  }

  /** Samples one slice of the mode that has the given length and stride. */
  static Levels ofSlice(Tensor data, int length, int stride, int slice, int wanted) {
    double[] sample = sample(data, length, stride, slice, wanted);
    return sample.length == 0 ? NONE : describe(sample);
  }

  /** Up to so many finite values of such a slice. */
  static double[] sample(Tensor data, int length, int stride, int slice, int wanted) {
    int size = (int) (data.shape().size() / length);
    boolean all = size <= wanted;
    var random = new SplittableRandom(slice);
    double[] sample = new double[Math.min(size, wanted)];
    Buffer value = Buffer.zeros(data.type().precision(), 1);
    // An entry drawn twice would pass for a value that recurs.
    Set<Integer> drawn = new HashSet<>();
    int count = 0;
    for (int draw = 0; count < sample.length && draw < (all ? size : ATTEMPTS * wanted); draw++) {
      int i = all ? draw : random.nextInt(size);
      data.read(((long) (i / stride) * length + slice) * stride + i % stride, value, 0, 1);
      sample[count] = value.get(0);
      count += Double.isFinite(sample[count]) && drawn.add(i) ? 1 : 0;
    }
    return Arrays.copyOf(sample, count);
  }

  private static Levels describe(double[] values) {
    Arrays.sort(values);
    double centre = values[values.length / 2];
    boolean whole = Arrays.stream(values).allMatch(value -> value == Math.rint(value));
    double gap = leastGap(values);
    double step = gap > 0 ? gap : whole ? 1 : 0;
    // If just under half are zeros, the median is small, and so is its distance from them.
    double commonest = commonest(values, 0, values.length, centre);
    boolean piled =
        commonest != centre
            && 3 * Arrays.stream(values).filter(v -> v == commonest).count() > values.length;
    double scale =
        Math.max(scale(values, centre, centre), piled ? scale(values, centre, commonest) : 0);
    double min = values[0];
    double max = values[values.length - 1];
    int half = step > 0 ? 0 : values.length / 2;
    double low = commonest(values, 0, half, min);
    double high = commonest(values, values.length - half, values.length, max);
    return new Levels(centre, scale, step, whole, min, max, low, high);
  }

  private static double scale(double[] values, double centre, double ignored) {
    return Ranks.medianSize(
        Arrays.stream(values)
            .filter(value -> value != centre && value != ignored)
            .map(value -> Math.clamp(value - centre, -Double.MAX_VALUE, Double.MAX_VALUE)));
  }

  static double commonest(double[] sorted, int from, int to, double otherwise) {
    double commonest = otherwise;
    for (int i = from, run = MIN_STUCK; i + run < to; i++) {
      for (; i + run < to && sorted[i + run] == sorted[i]; run++) {
        commonest = sorted[i];
      }
    }
    return commonest;
  }

  /** The least gap between values that recur, which outliers off the levels do not; or 0. */
  private static double leastGap(double[] sorted) {
    double gap = Double.POSITIVE_INFINITY;
    double previous = Double.NEGATIVE_INFINITY;
    int recurring = 0;
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1] && sorted[i] > previous) {
        gap = Math.min(gap, sorted[i] - previous);
        previous = sorted[i];
        recurring++;
      }
    }
    return recurring >= RECURRING_FOR_STEP ? gap : 0;
  }

  /** A positive unit in which to measure the values. */
  double unit() {
    return scale > 0 ? scale : centre == 0 ? 1 : Math.abs(centre);
  }
}
