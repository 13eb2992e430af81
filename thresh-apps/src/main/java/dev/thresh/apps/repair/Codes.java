package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Finds a code for "not measured", such as -999, that is too common to pass for an outlier: a point
 * mass apart from the other values of its column. It would set the column's units, so it is sought
 * first. A value on the way to 0 is a state of rest.
 */
final class Codes {
  private static final int SAMPLE = 256;

  /** Rarer values are left to the model. */
  private static final double MIN_SHARE = 0.05;

  /** With fewer other values, the column holds categories. */
  private static final int MIN_DISTINCT = 8;

  /** In ranges of the other values: a code stands apart, and no limit or time-out lies so far. */
  private static final double APART = 2;

  private static final double FAR = 30;

  /** This share of the other values at each end may be spikes. */
  private static final double EDGE = 0.02;

  /** The row-major positions of the codes, and of what may be codes or data. */
  final BitSet sure = new BitSet();

  final BitSet possible = new BitSet();

  private final Tensor data;

  /** A column's commonest value, and the range of the others. */
  private record Column(double value, boolean common, boolean varied, double low, double high) {
    static Column of(double[] sample) {
      Arrays.sort(sample);
      double value = Levels.commonest(sample, 0, sample.length, Double.NaN);
      double[] rest = Arrays.stream(sample).filter(other -> other != value).toArray();
      return new Column(
          value,
          rest.length < (1 - MIN_SHARE) * sample.length,
          Arrays.stream(rest).distinct().count() >= MIN_DISTINCT,
          Ranks.quantile(rest, EDGE),
          Ranks.quantile(rest, 1 - EDGE));
    }

    boolean isBeyond(double ranges) {
      double gap = value > 0 ? value - high : low - value;
      return common && varied && value != 0 && high > low && gap > ranges * (high - low);
    }

    boolean hasOwnSign() {
      return isBeyond(0) && (value > 0 ? high <= 0 : low >= 0);
    }

    boolean holdsCode() {
      boolean mayBeLimit = value > 0 ? low >= 0 : high <= 0;
      return isBeyond(mayBeLimit ? FAR : APART);
    }

    boolean excludes(double code) {
      return code < low || code > high;
    }
  }

  /** The columns are the slices of the shortest mode. */
  Codes(Tensor data) {
    this.data = data;
    Shape shape = data.shape();
    int length = shape.order() == 1 ? 1 : Arrays.stream(shape.lengths()).min().orElseThrow();
    int stride =
        IntStream.range(0, shape.order())
            .filter(mode -> shape.length(mode) == length)
            .map(mode -> (int) shape.stride(mode))
            .min()
            .orElse(1);
    Column[] columns = new Column[length];
    Arrays.setAll(columns, i -> Column.of(Levels.sample(data, length, stride, i, SAMPLE)));
    double[] codes =
        Arrays.stream(columns)
            .filter(Column::holdsCode)
            .mapToDouble(Column::value)
            .sorted()
            .toArray();
    if (Arrays.stream(columns).anyMatch(Codes::isSuspect)) {
      mark(columns, stride, codes);
    }
  }

  private static boolean isSuspect(Column column) {
    return column.isBeyond(APART) || column.hasOwnSign();
  }

  private void mark(Column[] columns, int stride, double[] codes) {
    Buffer values = data.toBuffer(data.type().precision());
    for (int position = 0; position < values.length(); position++) {
      Column column = columns[position / stride % columns.length];
      double value = values.get(position);
      sure.set(position, column.excludes(value) && Arrays.binarySearch(codes, value) >= 0);
      possible.set(position, value == column.value && isSuspect(column));
    }
  }

  /** A copy of the data in which the sure codes are missing. */
  Tensor removed() {
    Buffer values = data.toBuffer(data.type().precision());
    sure.stream().forEach(position -> values.set(position, Double.NaN));
    return Tensor.wrap(values, data.shape());
  }
}
