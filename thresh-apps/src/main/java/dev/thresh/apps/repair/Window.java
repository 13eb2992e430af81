package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The workspace in which {@link Predictor} treats one window after another. Not thread-safe. */
final class Window {
  /**
   * One cutting of the grid.
   *
   * @param adding whether the canvas already holds the sums of another
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Pass(Cuts[] cuts, Matrix components, float noise, boolean adding) {}

  private final Canvas canvas;
  private final Grid grid;
  private final int[] lengths;
  private final int volume;
  private final int width;

  /** Where each row of a window lies, from its corner. */
  private final int[] rows;

  private final Buffer[] channels;
  private final Buffer coefficients;
  private final Buffer precisions;
  private final Buffer scratch;
  private final CoarseArray weights;

  private final ModeProducts products;
  private final Basis[] bases;

  /** The part of the current window that it predicts, along each axis. */
  private final int[] ownedFrom;

  private final int[] ownedTo;
  private int corner;

  Window(Canvas canvas, int[] lengths) {
    this.canvas = canvas;
    this.lengths = lengths;
    grid = canvas.grid;
    int axes = lengths.length;
    int[] offsets = {0};
    for (int axis = 0; axis < axes - 1; axis++) {
      offsets = Grid.repeat(offsets, grid.stride(axis), 0, lengths[axis]);
    }
    rows = offsets;
    width = lengths[axes - 1];
    volume = rows.length * width;
    channels = new Buffer[grid.channels];
    for (int channel = 0; channel < channels.length; channel++) {
      channels[channel] = Buffer.zeros(Precision.SINGLE, volume);
    }
    coefficients = channels.length == 1 ? channels[0] : Buffer.zeros(Precision.SINGLE, volume);
    precisions = Buffer.zeros(Precision.SINGLE, volume);
    scratch = Buffer.zeros(Precision.SINGLE, volume);
    weights = new CoarseArray(volume);
    products = new ModeProducts(lengths);
    bases = new Basis[axes];
    ownedFrom = new int[axes];
    ownedTo = new int[axes];
  }

  /** Adds the predictions of some windows, numbered in row-major order, to the canvas. */
  void predict(Pass pass, int from, int to) {
    for (int window = from; window < to; window++) {
      moveTo(pass.cuts(), window);
      for (int channel = 0; channel < channels.length; channel++) {
        gather(canvas.estimate, channel * grid.cells + corner, channels[channel].floats());
      }
      for (int component = 0; component < channels.length; component++) {
        mix(pass.components(), component);
        transform(coefficients, axis -> bases[axis].vectors());
        square(coefficients.floats(), precisions.floats(), volume);
        transform(precisions, axis -> bases[axis].pooling());
        weigh(coefficients.floats(), precisions.floats(), pass.noise() * pass.noise(), volume);
        transform(coefficients, axis -> bases[axis].inverse());
        transform(precisions, axis -> bases[axis].squares());
        int first = component * grid.cells + corner;
        if (pass.adding()) {
          addEarlierSums(first);
        }
        weights.write(0, precisions.floats(), volume);
        scatter(first, 0, 0);
      }
    }
  }

  private void moveTo(Cuts[] cuts, int window) {
    corner = 0;
    for (int axis = cuts.length - 1, rest = window; axis >= 0; axis--) {
      Cuts cut = cuts[axis];
      int stretch = rest % cut.count();
      rest /= cut.count();
      corner += cut.start(stretch) * grid.stride(axis);
      ownedFrom[axis] = cut.ownedFrom(stretch) - cut.start(stretch);
      ownedTo[axis] = cut.ownedFrom(stretch + 1) - cut.start(stretch);
      bases[axis] = cut.basis(stretch);
    }
  }

  private void gather(float[] array, int first, float[] into) {
    for (int row = 0; row < rows.length; row++) {
      System.arraycopy(array, first + rows[row], into, row * width, width);
    }
  }

  /** Other tasks may be writing the entries that this window does not own, and does not store. */
  private void addEarlierSums(int first) {
    gather(canvas.spare, first, scratch.floats());
    coefficients.add(1, scratch, volume);
    for (int row = 0; row < rows.length; row++) {
      canvas.weights.copyTo(first + rows[row], weights, row * width, width);
    }
    weights.addTo(0, precisions.floats(), volume);
  }

  private void mix(Matrix components, int component) {
    if (channels.length > 1) {
      coefficients.fill(0, volume);
      for (int channel = 0; channel < channels.length; channel++) {
        coefficients.add(components.get(channel, component), channels[channel], volume);
      }
    }
  }

  private void transform(Buffer values, IntFunction<@Nullable Matrix> matrices) {
    products.apply(values.floats(), matrices, values.floats());
  }

  private static void square(float[] values, float[] squares, int count) {
    for (int i = 0; i < count; i++) {
      squares[i] = values[i] * values[i];
    }
  }

  /** Turns variances into precisions, and multiplies the coefficients by them. */
  private static void weigh(float[] coefficients, float[] variances, float noise, int count) {
    for (int i = 0; i < count; i++) {
      float precision = 1 / (variances[i] + noise);
      variances[i] = precision;
      coefficients[i] *= precision;
    }
  }

  private void scatter(int first, int axis, int row) {
    if (axis < lengths.length - 1) {
      for (int i = ownedFrom[axis]; i < ownedTo[axis]; i++) {
        scatter(first, axis + 1, row * lengths[axis] + i);
      }
    } else {
      int from = ownedFrom[axis];
      int entry = first + rows[row] + from;
      int count = ownedTo[axis] - from;
      System.arraycopy(coefficients.floats(), row * width + from, canvas.spare, entry, count);
      weights.copyTo(row * width + from, canvas.weights, entry, count);
    }
  }
}
