package dev.thresh.solve.tucker;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.sweep.Magnitudes;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where a Tucker fit starts. The fit works on the data divided by {@code unit}.
 *
 * @param earlier what the first model was made from: where the two differ, the cutoff is wider
 * @param deviation what the first cutoff is a multiple of
 * @param limits the ranks that the fit may reach
 */
record TuckerStart(
    Kind kind, Tucker model, Tucker earlier, double unit, double deviation, Shape limits) {

  enum Kind {
    /** From the zero model. */
    COLD,
    /** From a fitted model, with a cutoff that lets the entries it has lost pull again. */
    REHEATED,
    /** From a fitted model, to see whether it can do without some of its directions. */
    PRUNED
  }

  /** The zero model leaves the data itself, whose median magnitude is the unit. */
  static TuckerStart cold(Shape shape, double unit) {
    List<Matrix> factors = new ArrayList<>();
    for (int length : shape.lengths()) {
      // Most real data is far from zero on average, so a constant is a good first column.
      factors.add(Matrix.zeros(Precision.DOUBLE, length, 1));
      factors.getLast().buffer().fill(1, length);
    }
    int[] ones = new int[shape.order()];
    Arrays.fill(ones, 1);
    var zero = new Tucker(Tensor.zeros(Shape.of(ones), Precision.DOUBLE), factors);
    return new TuckerStart(
        Kind.COLD, zero, zero, unit, 1 / Magnitudes.NORMAL_MEDIAN, Shape.of(shape.fullRanks()));
  }
}
