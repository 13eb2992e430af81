package dev.thresh.apps.repair;

import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;

/**
 * Converts between a tensor's values and standard ones, which are centred and of order 1. All
 * entries share one conversion, unless the slices of a mode differ as the columns of a table do.
 */
final class Units {
  /** Holds a value that makes up 0.2% of the data, the least that is taken as salt or pepper. */
  private static final int SAMPLE = 4096;

  private static final int SLICE_SAMPLE = 256;

  /** Fewer entries do not tell a slice's scale from chance. */
  private static final int MIN_SLICE = 32;

  /**
   * Slices whose scales or centres are closer than this are served by one conversion. Many slices,
   * or pictures, are rarely columns, and may differ by its square.
   */
  private static final double DISPARITY = 8;

  /** The tensor as a whole. */
  final Levels overall;

  private final Levels[] slices;
  private final int stride;

  private Units(Levels overall, Levels[] slices, int stride) {
    this.overall = overall;
    this.slices = slices;
    this.stride = stride;
  }

  /** One conversion for all entries. */
  static Units shared(Tensor data) {
    Levels overall = Levels.of(data, SAMPLE);
    return new Units(overall, new Levels[] {overall}, 1);
  }

  /** A conversion for each slice of a mode if they need it, and otherwise this. */
  Units bySlice(Tensor data, int mode, boolean pictures) {
    Shape shape = data.shape();
    int length = shape.length(mode);
    if (shape.size() / length < Math.max(MIN_SLICE, length)) {
      return this;
    }
    Levels[] each = new Levels[length];
    for (int slice = 0; slice < length; slice++) {
      each[slice] = Levels.ofSlice(data, length, (int) shape.stride(mode), slice, SLICE_SAMPLE);
      each[slice] = each[slice].equals(Levels.NONE) ? overall : each[slice];
    }
    return differ(
            each, pictures || length > ModeOrder.TABLE_COLUMNS ? DISPARITY * DISPARITY : DISPARITY)
        ? new Units(overall, each, (int) shape.stride(mode))
        : this;
  }

  private static boolean differ(Levels[] slices, double disparity) {
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    double[] centres = new double[slices.length];
    for (int i = 0; i < slices.length; i++) {
      least = slices[i].scale() > 0 ? Math.min(least, slices[i].scale()) : least;
      most = Math.max(most, slices[i].scale());
      centres[i] = slices[i].centre();
    }
    Arrays.sort(centres);
    return most > disparity * least || centres[centres.length - 1] - centres[0] > disparity * most;
  }

  boolean areShared() {
    return slices.length == 1;
  }

  /** The levels of the slice that holds a row-major position. */
  Levels at(int position) {
    return slices.length == 1 ? slices[0] : slices[position / stride % slices.length];
  }

  /** The typical step between levels, as a standard value. */
  double step() {
    return Ranks.medianSize(Arrays.stream(slices).mapToDouble(one -> one.step() / one.unit()));
  }
}
