package dev.thresh.solve.cp;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.noise.Observations;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/**
 * CP factors with the weights multiplied in, or anything of their shape such as a gradient. The
 * rank may be 0. The matrices are whole, in double precision, and not changed once they are here.
 */
record CpFactors(List<Matrix> modes) implements Serializable {
  static CpFactors of(int order, IntFunction<Matrix> mode) {
    List<Matrix> modes = new ArrayList<>();
    for (int k = 0; k < order; k++) {
      modes.add(mode.apply(k));
    }
    return new CpFactors(modes);
  }

  static CpFactors zeros(Shape shape, int rank) {
    return of(shape.order(), k -> Matrix.zeros(Precision.DOUBLE, shape.length(k), rank));
  }

  /** The inverse of {@link #flattened}. */
  static CpFactors unflattened(double[] values, Shape shape, int rank) {
    List<Matrix> modes = new ArrayList<>();
    for (int k = 0, at = 0; k < shape.order(); at += shape.length(k++) * rank) {
      modes.add(Matrix.of(Buffer.wrap(values), at, shape.length(k), rank).copy());
    }
    return new CpFactors(modes);
  }

  /** Every mode's numbers, one after another. */
  double[] flattened() {
    double[] all = {};
    for (int k = 0; k < order(); k++) {
      all = Arrays.copyOf(all, all.length + values(k).length);
      System.arraycopy(values(k), 0, all, all.length - values(k).length, values(k).length);
    }
    return all;
  }

  /** The factors of this tensor times a separable one, entry by entry. */
  CpFactors scaled(Separable by) {
    return of(order(), k -> mode(k).copy().scaleRows(by.mode(k)));
  }

  /** Each component times its own number, which goes into the first mode. */
  CpFactors weighted(double[] weights) {
    return with(0, mode(0).copy().scaleColumns(weights));
  }

  /** Every negative number replaced by 0. */
  CpFactors positivePart() {
    CpFactors clipped = copy();
    for (int k = 0; k < order(); k++) {
      double[] values = clipped.values(k);
      for (int at = 0; at < values.length; at++) {
        values[at] = Math.max(0, values[at]);
      }
    }
    return clipped;
  }

  Shape shape() {
    return Shape.of(modes.stream().mapToInt(Matrix::rows).toArray());
  }

  int order() {
    return modes.size();
  }

  int rank() {
    return modes.getFirst().columns();
  }

  Matrix mode(int k) {
    return modes.get(k);
  }

  /** A mode's numbers, row by row. */
  double[] values(int k) {
    return modes.get(k).buffer().doubles();
  }

  CpFactors copy() {
    return of(order(), k -> mode(k).copy());
  }

  CpFactors with(int k, Matrix factor) {
    return of(order(), other -> other == k ? factor : mode(other));
  }

  CpFactors plus(double factor, CpFactors other) {
    return of(order(), k -> mode(k).copy().add(factor, other.mode(k)));
  }

  double dot(CpFactors other) {
    double sum = 0;
    for (int k = 0; k < order(); k++) {
      sum += mode(k).buffer().dot(other.mode(k).buffer(), values(k).length);
    }
    return sum;
  }

  /** The entry-wise product. */
  CpFactors times(CpFactors other) {
    return of(order(), k -> CpGrams.multiply(mode(k).copy(), other.mode(k)));
  }

  /** These components followed by the other's. */
  CpFactors join(CpFactors other) {
    int total = rank() + other.rank();
    return of(
        order(),
        k -> {
          Matrix both = Matrix.zeros(Precision.DOUBLE, mode(k).rows(), total);
          mode(k).copyTo(both.columns(0, rank()));
          other.mode(k).copyTo(both.columns(rank(), total));
          return both;
        });
  }

  /** The listed components, in the list's order. */
  CpFactors select(List<Integer> components) {
    Matrix choice = Matrix.zeros(Precision.DOUBLE, rank(), components.size());
    for (int j = 0; j < components.size(); j++) {
      choice.set(components.get(j), j, 1);
    }
    return of(order(), k -> mode(k).times(choice));
  }

  CpFactors keeping(IntPredicate wanted) {
    List<Integer> components = new ArrayList<>();
    for (int j = 0; j < rank(); j++) {
      if (wanted.test(j)) {
        components.add(j);
      }
    }
    return select(components);
  }

  /** The inner product of each column in a mode with the same column of the other. */
  double[] columnDots(int k, CpFactors other) {
    double[] left = values(k);
    double[] right = other.values(k);
    double[] dots = new double[rank()];
    for (int row = 0; row < left.length; row += dots.length) {
      for (int j = 0; j < dots.length; j++) {
        dots[j] += left[row + j] * right[row + j];
      }
    }
    return dots;
  }

  /** The norm of each component. */
  double[] weights() {
    double[] weights = new double[rank()];
    Arrays.fill(weights, 1);
    for (int k = 0; k < order(); k++) {
      double[] squares = columnDots(k, this);
      for (int j = 0; j < weights.length; j++) {
        weights[j] *= Math.sqrt(squares[j]);
      }
    }
    return weights;
  }

  /** The same directions with these norms, shared evenly by the modes. Zeros stay zeros. */
  CpFactors withWeights(double[] weights) {
    return of(
        order(),
        k -> {
          double[] scales = columnDots(k, this);
          for (int j = 0; j < scales.length; j++) {
            double length = Math.pow(Math.abs(weights[j]), 1.0 / order());
            // An odd order's sign goes to every mode, which keeps a symmetric component so.
            boolean flip = weights[j] < 0 && (k == 0 || order() % 2 == 1);
            scales[j] = scales[j] > 0 ? (flip ? -length : length) / Math.sqrt(scales[j]) : 0;
          }
          return mode(k).copy().scaleColumns(scales);
        });
  }

  /** The same directions as columns of length 1. */
  CpFactors directions() {
    double[] ones = new double[rank()];
    Arrays.fill(ones, 1);
    return withWeights(ones);
  }

  /**
   * These factors with one mode's replaced by the one that brings them nearest to another tensor.
   */
  CpFactors refitted(int k, CpFactors target) {
    Matrix mixing =
        CpGrams.between(target, this)
            .without(k)
            .times(CpGrams.between(this, this).inverseNormal(k, 0));
    return with(k, target.mode(k).times(mixing));
  }

  /** The tensor at the entries of a sample. */
  double[] at(Observations data) {
    double[] levels = new double[data.values().length];
    for (int j = 0; j < rank(); j++) {
      Buffer.wrap(levels).add(1, Buffer.wrap(data.at(component(j))), levels.length);
    }
    return levels;
  }

  Separable component(int j) {
    return Separable.ofModes(order(), k -> mode(k).columns(j, j + 1).copy().buffer().doubles());
  }

  /** The Frobenius norm of the tensor. */
  double norm() {
    return Math.sqrt(Math.max(0, CpGrams.between(this, this).innerProduct()));
  }

  /** The norm of the difference of two tensors, to about 1e-8 of theirs. */
  double distance(CpFactors other) {
    double cross = CpGrams.between(this, other).innerProduct();
    return Math.sqrt(Math.max(0, Math.pow(norm(), 2) + Math.pow(other.norm(), 2) - 2 * cross));
  }

  /** About the largest magnitude in the tensor: that of its components, added in quadrature. */
  double peak() {
    return peaks().norm();
  }

  /** About the most that any entry moves when a small step is added to the factors. */
  double peakChange(CpFactors step) {
    double largest = 0;
    for (int k = 0; k < order(); k++) {
      largest = Math.max(largest, with(k, step.mode(k)).peak());
    }
    return largest;
  }

  private Matrix peaks() {
    double[] peaks = new double[rank()];
    Arrays.fill(peaks, 1);
    for (int k = 0; k < order(); k++) {
      double[] values = values(k);
      for (int j = 0; j < peaks.length; j++) {
        double largest = 0;
        for (int at = j; at < values.length; at += peaks.length) {
          largest = Math.abs(values[at]) > largest ? Math.abs(values[at]) : largest;
        }
        peaks[j] *= largest;
      }
    }
    return Matrix.of(Buffer.wrap(peaks), 1, peaks.length);
  }
}
