package dev.thresh.solve.tucker;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;

/** The totals of a {@link TuckerPass}: how the data pulls on the model. */
final class TuckerPull {
  private static final double POOR = 0.95;

  private final Shape shape;
  private final TuckerPass.Sums sums;
  private final List<double[]> slices = new ArrayList<>();

  // Both start just above zero, since both are divided by.
  private double weight = 1e-9;
  private double squares = 1e-200;

  TuckerPull(Shape shape, TuckerPass.Sums sums) {
    this.shape = shape;
    this.sums = sums;
    for (int mode = 0; mode < shape.order(); mode++) {
      slices.add(sums.slices().total(mode, shape).buffer().doubles());
    }
    for (int index = 0; index < shape.length(0); index++) {
      weight += weight(0, index);
      squares += squares(0, index);
    }
  }

  Shape shape() {
    return shape;
  }

  Buffer projected() {
    return sums.projected();
  }

  /** The squared norm of {@link #projected}. */
  double projectedSquares() {
    Tensor flat = Tensor.wrap(projected(), Shape.of(projected().length()));
    return Math.pow(new Algebra(new Workers(1)).norm(flat), 2);
  }

  Matrix gradient(int mode) {
    return sums.gradients().total(mode, shape);
  }

  TuckerSample sample() {
    return sums.sample();
  }

  /** The sum of all weights: about the number of inliers. */
  double weight() {
    return weight;
  }

  double weight(int mode, int index) {
    return slices.get(mode)[2 * index + TuckerPass.WEIGHT];
  }

  /** Whether some slice has less weight than the mode's mean, by more than chance explains. */
  boolean hasPoorSlice() {
    for (int mode = 0; mode < shape.order(); mode++) {
      int length = shape.length(mode);
      // Five deviations of a count of inliers, at the least favourable share.
      double chance = 2.5 * Math.sqrt((double) shape.size() / length);
      for (int index = 0; index < length; index++) {
        if (weight(mode, index) + chance < POOR * weight / length) {
          return true;
        }
      }
    }
    return false;
  }

  /** The squared norm of the pull. */
  double squares() {
    return squares;
  }

  double squares(int mode, int index) {
    return slices.get(mode)[2 * index + TuckerPass.SQUARED_PULL];
  }
}
