package dev.thresh.linalg;

import dev.thresh.linalg.kernel.F64;
import java.util.Arrays;

final class VectorKernelsF64 implements VectorKernels {
  static final VectorKernels INSTANCE = new VectorKernelsF64();

  /** Few enough rows that their cache lines survive even when they all map to one set. */
  private static final int BAND = 8;

  @Override
  public void fill(Buffer target, double value, int count) {
    Arrays.fill(F64.array(target), 0, count, F64.real(value));
  }

  @Override
  public void scale(Buffer target, double factor, int count) {
    var x = F64.array(target);
    var by = F64.real(factor);
    for (int i = 0; i < count; i++) {
      x[i] *= by;
    }
  }

  @Override
  public void add(Buffer target, double factor, Buffer other, int count) {
    var x = F64.array(target);
    var y = F64.array(other);
    var by = F64.real(factor);
    for (int i = 0; i < count; i++) {
      x[i] += by * y[i];
    }
  }

  @Override
  public void add(Matrix target, double factor, Matrix other) {
    var x = F64.array(target.buffer());
    var y = F64.array(other.buffer());
    var by = F64.real(factor);
    int step = target.transpose().rowStep();
    int otherStep = other.transpose().rowStep();
    for (int row = 0; row < target.rows(); row++) {
      int at = target.index(row, 0);
      int from = other.index(row, 0);
      for (int column = 0; column < target.columns(); column++) {
        x[at + column * step] += by * y[from + column * otherStep];
      }
    }
  }

  @Override
  public void scaleRows(Matrix matrix, double[] factors) {
    var x = F64.array(matrix.buffer());
    for (int row = 0; row < matrix.rows(); row++) {
      var by = F64.real(factors[row]);
      for (int i = matrix.index(row, 0), end = i + matrix.columns(); i < end; i++) {
        x[i] *= by;
      }
    }
  }

  @Override
  public void scaleColumns(Matrix matrix, double[] factors) {
    var x = F64.array(matrix.buffer());
    for (int row = 0; row < matrix.rows(); row++) {
      int start = matrix.index(row, 0);
      for (int column = 0; column < matrix.columns(); column++) {
        x[start + column] = F64.real(x[start + column] * factors[column]);
      }
    }
  }

  @Override
  public void transpose(Matrix source, Matrix target) {
    Matrix tall = source.rows() >= source.columns() ? source : source.transpose();
    Matrix tallTarget = tall == source ? target : target.transpose();
    // The inner loop runs down a column, and a band of rows stays cached from column to column.
    int band = tall.columns() <= BAND ? 512 : 4 * BAND;
    for (int top = 0; top < tall.rows(); top += band) {
      copyBand(tall, tallTarget, top, Math.min(band, tall.rows() - top));
    }
  }

  private static void copyBand(Matrix source, Matrix target, int top, int height) {
    var from = F64.array(source.buffer());
    var to = F64.array(target.buffer());
    int fromStep = source.rowStep();
    int toStep = target.rowStep();
    for (int column = 0; column < source.columns(); column++) {
      int read = source.index(top, column);
      int write = target.index(top, column);
      for (int row = 0; row < height; row++) {
        to[write + row * toStep] = from[read + row * fromStep];
      }
    }
  }
}
