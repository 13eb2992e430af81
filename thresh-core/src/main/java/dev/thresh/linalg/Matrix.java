package dev.thresh.linalg;

import dev.thresh.linalg.blas.Blas;
import java.io.Serializable;
import java.util.Objects;
import java.util.random.RandomGenerator;

/**
 * A row-major matrix in a {@link Buffer}. Transposes and ranges of rows or columns are views that
 * share the numbers. Not thread-safe while it is being changed.
 */
public final class Matrix implements Serializable {
  private static final long serialVersionUID = 1;

  private final Buffer buffer;
  private final int offset;
  private final int rows;
  private final int columns;
  private final int stride;
  private final boolean transposed;

  private Matrix(Buffer buffer, int offset, int rows, int columns, int stride, boolean transposed) {
    this.buffer = buffer;
    this.offset = offset;
    this.rows = rows;
    this.columns = columns;
    this.stride = stride;
    this.transposed = transposed;
  }

  /** A view of the start of a buffer. */
  public static Matrix of(Buffer buffer, int rows, int columns) {
    return of(buffer, 0, rows, columns);
  }

  /** A view of a buffer from {@code offset} on. */
  public static Matrix of(Buffer buffer, int offset, int rows, int columns) {
    // Every view derives from one that is checked here, so BLAS never leaves the array.
    Objects.checkFromIndexSize(offset, size(rows, columns), buffer.length());
    return new Matrix(buffer, offset, rows, columns, Math.max(1, columns), false);
  }

  /** A new matrix of zeros. */
  public static Matrix zeros(Precision precision, int rows, int columns) {
    return of(Buffer.zeros(precision, size(rows, columns)), rows, columns);
  }

  /** A new identity matrix in double precision. */
  public static Matrix identity(int size) {
    Matrix identity = zeros(Precision.DOUBLE, size, size);
    for (int i = 0; i < size; i++) {
      identity.set(i, i, 1);
    }
    return identity;
  }

  /** A new matrix of standard normal numbers in double precision. */
  public static Matrix gaussian(int rows, int columns, RandomGenerator random) {
    Matrix matrix = zeros(Precision.DOUBLE, rows, columns);
    double[] values = matrix.buffer.doubles();
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextGaussian();
    }
    return matrix;
  }

  private static long size(int rows, int columns) {
    if (rows < 0 || columns < 0) {
      throw new IllegalArgumentException("no matrix is " + rows + " x " + columns);
    }
    return (long) rows * columns;
  }

  /** The number of rows. */
  public int rows() {
    return rows;
  }

  /** A view of rows {@code from} up to, but not including, {@code to}. */
  public Matrix rows(int from, int to) {
    Objects.checkFromToIndex(from, to, rows);
    return new Matrix(buffer, index(from, 0), to - from, columns, stride, transposed);
  }

  /** The number of columns. */
  public int columns() {
    return columns;
  }

  /** A view of columns {@code from} up to, but not including, {@code to}. */
  public Matrix columns(int from, int to) {
    return transpose().rows(from, to).transpose();
  }

  /** A view with rows and columns swapped. */
  public Matrix transpose() {
    return new Matrix(buffer, offset, columns, rows, stride, !transposed);
  }

  /** The precision of the numbers. */
  public Precision precision() {
    return buffer.precision();
  }

  /** The storage. A new matrix, unlike a view, fills it exactly, row by row. */
  public Buffer buffer() {
    return buffer;
  }

  /** One entry. */
  public double get(int row, int column) {
    return buffer.get(index(Objects.checkIndex(row, rows), Objects.checkIndex(column, columns)));
  }

  /** Sets one entry. */
  public void set(int row, int column, double value) {
    buffer.set(index(Objects.checkIndex(row, rows), Objects.checkIndex(column, columns)), value);
  }

  /** A new matrix with the same entries. */
  public Matrix copy() {
    return copy(precision());
  }

  /** A new matrix with the same entries, rounded to a precision. */
  public Matrix copy(Precision precision) {
    Matrix copy = zeros(precision, rows, columns);
    copyTo(copy);
    return copy;
  }

  /** Overwrites a matrix of the same shape and of either precision, which it does not overlap. */
  public void copyTo(Matrix target) {
    requireShapeOf(target);
    if (transposed != target.transposed) {
      Matrix source = precision() == target.precision() ? this : converted(target.precision());
      source.buffer.kernels().transpose(source, target);
    } else if (transposed) {
      transpose().copyTo(target.transpose());
    } else if (stride == columns && target.stride == columns) {
      buffer.copyTo(offset, target.buffer, target.offset, rows * columns);
    } else {
      for (int row = 0; row < rows && columns > 0; row++) {
        buffer.copyTo(index(row, 0), target.buffer, target.index(row, 0), columns);
      }
    }
  }

  private Matrix converted(Precision precision) {
    return transposed ? transpose().copy(precision).transpose() : copy(precision);
  }

  /** The product with a matrix of the same precision, as a new matrix. */
  public Matrix times(Matrix right) {
    Matrix product = zeros(precision(), rows, right.columns);
    Blas.gemm(1, this, right, 0, product);
    return product;
  }

  /** This times its own transpose, as a new matrix. */
  public Matrix gram() {
    return times(transpose());
  }

  /** Adds {@code factor} times a matrix of the same shape and of either precision; returns this. */
  public Matrix add(double factor, Matrix other) {
    requireShapeOf(other);
    Matrix term = other.precision() == precision() ? other : other.converted(precision());
    if (isWhole() && term.isWhole()) {
      buffer.add(factor, term.buffer, rows * columns);
    } else if (isRun() && term.isRun()) {
      buffer.kernels().add(asRow(), factor, term.asRow());
    } else {
      buffer.kernels().add(this, factor, term);
    }
    return this;
  }

  /** Multiplies each column by its own factor, in place; returns this. */
  public Matrix scaleColumns(double[] factors) {
    if (transposed) {
      buffer.kernels().scaleRows(transpose(), factors);
    } else {
      buffer.kernels().scaleColumns(this, factors);
    }
    return this;
  }

  /** Multiplies each row by its own factor, in place; returns this. */
  public Matrix scaleRows(double[] factors) {
    transpose().scaleColumns(factors);
    return this;
  }

  /** The sign, 1 or -1, of each column's entry of largest magnitude: a rule for canonical signs. */
  public double[] leadingSigns() {
    double[] leading = new double[columns];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        double value = buffer.get(index(row, column));
        leading[column] = Math.abs(value) > Math.abs(leading[column]) ? value : leading[column];
      }
    }
    for (int column = 0; column < columns; column++) {
      leading[column] = leading[column] < 0 ? -1 : 1;
    }
    return leading;
  }

  /** The sum of the squares in each row. */
  public double[] squaredRowNorms() {
    double[] sums = new double[rows];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        double value = buffer.get(index(row, column));
        sums[row] += value * value;
      }
    }
    return sums;
  }

  /** The Frobenius norm. */
  public double norm() {
    Buffer values = isWhole() ? buffer : copy().buffer;
    return Math.sqrt(values.dot(values, rows * columns));
  }

  @Override
  public String toString() {
    return rows + " x " + columns + " matrix";
  }

  /** Where an entry lies in the {@link #buffer}. */
  public int index(int row, int column) {
    return offset + (transposed ? column * stride + row : row * stride + column);
  }

  int rowStep() {
    return transposed ? 1 : stride;
  }

  /** BLAS's leading dimension: the distance between rows, or between columns if transposed. */
  public int stride() {
    return stride;
  }

  /** Whether the buffer holds it column by column. */
  public boolean isTransposed() {
    return transposed;
  }

  private boolean isWhole() {
    return offset == 0 && isRun();
  }

  private boolean isRun() {
    return !transposed && stride == columns;
  }

  private Matrix asRow() {
    return of(buffer, offset, 1, rows * columns);
  }

  private void requireShapeOf(Matrix other) {
    if (rows != other.rows || columns != other.columns) {
      throw new IllegalArgumentException("a " + this + " does not match a " + other);
    }
  }
}
