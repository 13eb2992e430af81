package dev.thresh.apps.repair;

import dev.thresh.Workers;
import dev.thresh.sweep.summary.Selection;
import dev.thresh.tensor.Shape;

/** The fibres along one mode of a row-major array. */
record Fibres(Shape shape, int mode) {
  /** Work on a copy of one fibre. */
  @FunctionalInterface
  interface Edit {
    void apply(float[] fibre);
  }

  static float mean(float[] values) {
    double sum = 0;
    for (float value : values) {
      sum += value;
    }
    return (float) (sum / values.length);
  }

  /** The median of the values that are not NaN, or NaN if all are. */
  static float median(float[] values) {
    double[] known = new double[values.length];
    int count = 0;
    for (float value : values) {
      known[count] = value;
      count += Float.isNaN(value) ? 0 : 1;
    }
    return count == 0 ? Float.NaN : (float) Selection.select(known, count, count / 2);
  }

  /** Subtracts the median. */
  static void centre(float[] fibre) {
    float median = median(fibre);
    for (int i = 0; i < fibre.length; i++) {
      fibre[i] -= median;
    }
  }

  /** Divides by the median size of the values that are not 0. */
  static void scale(float[] fibre) {
    float[] sizes = new float[fibre.length];
    for (int i = 0; i < fibre.length; i++) {
      sizes[i] = fibre[i] == 0 ? Float.NaN : Math.abs(fibre[i]);
    }
    float median = median(sizes);
    for (int i = 0; i < fibre.length && median > 0; i++) {
      fibre[i] /= median;
    }
  }

  /** Replaces each value by the sum of the run around it, which at the ends is moved inwards. */
  static void sumRuns(float[] fibre, int length) {
    double[] totals = new double[fibre.length + 1];
    for (int i = 0; i < fibre.length; i++) {
      totals[i + 1] = totals[i] + fibre[i];
    }
    for (int i = 0; i < fibre.length; i++) {
      int from = Math.max(0, Math.min(i - length / 2, fibre.length - length));
      fibre[i] = (float) (totals[from + length] - totals[from]);
    }
  }

  /** Edits each fibre, in any order. */
  void forEach(float[] values, Workers workers, Edit edit) {
    int stride = (int) shape.stride(mode);
    int length = shape.length(mode);
    int fibres = values.length / length;
    int each = Math.ceilDiv(Canvas.RUN, length);
    workers.forEach(
        Math.ceilDiv(fibres, each),
        task -> {
          float[] fibre = new float[length];
          for (int index = task * each; index < Math.min(fibres, (task + 1L) * each); index++) {
            int first = index / stride * stride * length + index % stride;
            for (int i = 0; i < length; i++) {
              fibre[i] = values[first + i * stride];
            }
            edit.apply(fibre);
            for (int i = 0; i < length; i++) {
              values[first + i * stride] = fibre[i];
            }
          }
        });
  }
}
