package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.tensor.Shape;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/** Filters along one side of a picture, as matrices: at these sizes gemm beats a convolution. */
final class Resampling {
  private Resampling() {}

  /** The picture at another size, or itself if it has that size. */
  static Matrix resize(Matrix picture, Shape size) {
    if (picture.rows() == size.length(0) && picture.columns() == size.length(1)) {
      return picture;
    }
    return window(Shape.of(picture.rows(), picture.columns()), size, 0, 0, 1).apply(picture);
  }

  /** A filter for each side of a picture, in single precision. */
  record Window(Matrix rows, Matrix columns) {
    Window {
      // OpenBLAS multiplies small matrices faster if the right one is stored as it is used.
      columns = columns.transpose().copy().transpose();
    }

    Matrix apply(Matrix picture) {
      return rows.times(picture).times(columns.transpose());
    }

    /** The same into a picture, with the filtered rows in a buffer that is used again. */
    void apply(Matrix picture, Matrix into, Buffer scratch) {
      Matrix half = Matrix.of(scratch, rows.rows(), picture.columns());
      Blas.gemm(1, rows, picture, 0, half);
      Blas.gemm(1, half, columns.transpose(), 0, into);
    }

    /** This filter followed by another. */
    Window then(Window next) {
      return new Window(next.rows.times(rows), next.columns.times(columns));
    }

    /** Filters each row of a whole matrix as a picture. */
    Matrix applyToRows(Matrix pictures) {
      int area = rows.rows() * columns.rows();
      Matrix filtered = Matrix.zeros(Precision.SINGLE, pictures.rows(), area);
      Buffer scratch = Buffer.zeros(Precision.SINGLE, (long) rows.rows() * columns.columns());
      for (int k = 0; k < pictures.rows(); k++) {
        apply(
            Matrix.of(pictures.buffer(), k * pictures.columns(), rows.columns(), columns.columns()),
            Matrix.of(filtered.buffer(), k * area, rows.rows(), columns.rows()),
            scratch);
      }
      return filtered;
    }
  }

  /** The picture at another size by its nearest pixels, which mixes no damage into sound ones. */
  static Matrix sample(Matrix picture, Shape size) {
    if (picture.rows() == size.length(0) && picture.columns() == size.length(1)) {
      return picture;
    }
    Matrix sampled = Matrix.zeros(Precision.SINGLE, size.length(0), size.length(1));
    for (int row = 0; row < sampled.rows(); row++) {
      int from = (int) ((row + 0.5) * picture.rows() / sampled.rows());
      for (int column = 0; column < sampled.columns(); column++) {
        int at = (int) ((column + 0.5) * picture.columns() / sampled.columns());
        sampled.set(row, column, picture.get(from, at));
      }
    }
    return sampled;
  }

  /** Gaussian averages at another size, whose deviation is a share of each side. */
  static Window blur(Shape from, Shape to, double deviation) {
    IntFunction<Matrix> side =
        mode -> {
          int length = from.length(mode);
          var centres = centres(length, to.length(mode), 0, 1);
          return gaussian(length, to.length(mode), centres, deviation * length);
        };
    return new Window(side.apply(0), side.apply(1));
  }

  /**
   * Gives a picture another size, seen through a window that is zoomed about its centre and then
   * moved by shares of the picture's height and width.
   */
  static Window window(Shape from, Shape to, double down, double right, double zoom) {
    return new Window(
        linear(from.length(0), to.length(0), down, zoom),
        linear(from.length(1), to.length(1), right, zoom));
  }

  /** Linear interpolation, widened when it shrinks so that every pixel counts. */
  private static Matrix linear(int from, int to, double shift, double zoom) {
    double reach = Math.max(1, (double) from / to);
    IntToDoubleFunction centres = centres(from, to, shift, zoom);
    return averages(from, to, centres, reach, distance -> 1 - Math.abs(distance) / reach);
  }

  /** Where each of {@code to} cells lies among {@code from} pixels, through such a window. */
  static IntToDoubleFunction centres(int from, int to, double shift, double zoom) {
    return cell -> from * (0.5 + shift + zoom * ((cell + 0.5) / to - 0.5)) - 0.5;
  }

  /** Gaussian averages of {@code from} pixels about each of {@code to} centres. */
  static Matrix gaussian(int from, int to, IntToDoubleFunction centres, double deviation) {
    // Cut off, since the far tail would be subnormal numbers, which are slow.
    return averages(from, to, centres, 5 * deviation, d -> bell(d / deviation));
  }

  static double bell(double deviations) {
    return Math.exp(-deviations * deviations / 2);
  }

  private static Matrix averages(
      int from, int to, IntToDoubleFunction centres, double reach, DoubleUnaryOperator weight) {
    float[] filter = new float[to * from];
    for (int row = 0; row < to; row++) {
      double centre = Math.clamp(centres.applyAsDouble(row), -reach / 2, from - 1 + reach / 2);
      int first = Math.max(0, (int) Math.ceil(centre - reach));
      int end = Math.min(from, (int) Math.floor(centre + reach) + 1);
      average(weight, first - centre, filter, row * from + first, end - first);
    }
    return Matrix.of(Buffer.wrap(filter), to, from);
  }

  /** Writes taps that add up to 1, the first of which is at some distance from the centre. */
  private static void average(
      DoubleUnaryOperator weight, double distance, float[] filter, int start, int taps) {
    float sum = 0;
    for (int tap = 0; tap < taps; tap++) {
      filter[start + tap] = (float) weight.applyAsDouble(distance + tap);
      sum += filter[start + tap];
    }
    for (int tap = 0; tap < taps; tap++) {
      filter[start + tap] /= sum;
    }
  }

  /** A convolution with taps centred on each pixel, the picture's edge being repeated outwards. */
  static Matrix convolution(int side, double[] taps) {
    Matrix filter = Matrix.zeros(Precision.SINGLE, side, side);
    for (int row = 0; row < side; row++) {
      for (int tap = 0; tap < taps.length; tap++) {
        int column = Math.clamp((long) row + tap - taps.length / 2, 0, side - 1);
        filter.set(row, column, filter.get(row, column) + taps[tap]);
      }
    }
    return filter;
  }
}
