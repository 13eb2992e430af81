package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The usual impulse filter: entries far from the median of their 3 x 3 x ... box become it. */
final class SwitchingMedian {
  /** A mode this short, such as colour, is not filtered along. */
  private static final int SHORT = 4;

  private static final int RUN = 1 << 14;

  private final Shape shape;
  private final float[] values;
  private final float[] medians;

  SwitchingMedian(Tensor data) {
    shape = data.shape();
    values = data.toBuffer(Precision.SINGLE).floats();
    medians = new float[values.length];
    int[] modes = IntStream.range(0, shape.order()).filter(k -> shape.length(k) > SHORT).toArray();
    Workers.all().forEach(Math.ceilDiv(values.length, RUN), run -> findMedians(run * RUN, modes));
  }

  Tensor apply(double threshold) {
    float[] filtered = new float[values.length];
    for (int i = 0; i < filtered.length; i++) {
      filtered[i] = Math.abs(values[i] - medians[i]) > threshold ? medians[i] : values[i];
    }
    return Tensor.wrap(filtered, shape.lengths());
  }

  /** At a border the entry itself stands in for the missing neighbour. */
  private void findMedians(int from, int[] modes) {
    int[] box = new int[(int) Math.pow(3, modes.length)];
    float[] sorted = new float[box.length];
    for (int entry = from; entry < values.length && entry - from < RUN; entry++) {
      box[0] = entry;
      int size = 1;
      for (int mode : modes) {
        int stride = (int) shape.stride(mode);
        int index = entry / stride % shape.length(mode);
        for (int i = 0; i < size; i++) {
          box[size + i] = box[i] - (index > 0 ? stride : 0);
          box[2 * size + i] = box[i] + (index < shape.length(mode) - 1 ? stride : 0);
        }
        size *= 3;
      }
      for (int i = 0; i < size; i++) {
        sorted[i] = values[box[i]];
      }
      Arrays.sort(sorted);
      medians[entry] = sorted[size / 2];
    }
  }
}
