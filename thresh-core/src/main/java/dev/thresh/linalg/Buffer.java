package dev.thresh.linalg;

import dev.thresh.BadInputException;
import dev.thresh.linalg.blas.Blas;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;

/**
 * A {@code float[]} or a {@code double[]}, so that code outside this package is written once for
 * both. Bulk operations act on the first {@code count} numbers. Not thread-safe.
 */
public final class Buffer implements Serializable {
  /** The most numbers that a Java array holds on every JVM. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private static final long serialVersionUID = 1;

  private final Serializable array;
  private final int length;

  private Buffer(Serializable array, int length) {
    this.array = array;
    this.length = length;
  }

  /** A new buffer of zeros. */
  public static Buffer zeros(Precision precision, long length) {
    if (length > MAX_LENGTH) {
      throw new BadInputException(
          "a working array of " + length + " numbers is past the limit of " + MAX_LENGTH);
    }
    return precision == Precision.SINGLE
        ? wrap(new float[(int) length])
        : wrap(new double[(int) length]);
  }

  /** A view of the array. */
  public static Buffer wrap(float[] values) {
    return new Buffer(values, values.length);
  }

  /** A view of the array. */
  public static Buffer wrap(double[] values) {
    return new Buffer(values, values.length);
  }

  /** Which kind of array this is. */
  public Precision precision() {
    return array instanceof float[] ? Precision.SINGLE : Precision.DOUBLE;
  }

  /** How many numbers it holds. */
  public int length() {
    return length;
  }

  /** The array itself, in single precision only. */
  public float[] floats() {
    return (float[]) array;
  }

  /** The array itself, in double precision only. */
  public double[] doubles() {
    return (double[]) array;
  }

  /** A view of the array as memory. */
  public MemorySegment segment() {
    return array instanceof float[] floats
        ? MemorySegment.ofArray(floats)
        : MemorySegment.ofArray(doubles());
  }

  /** One number. */
  public double get(int index) {
    return array instanceof float[] floats ? floats[index] : doubles()[index];
  }

  /** Sets one number, rounding it to this precision. */
  public void set(int index, double value) {
    if (array instanceof float[] floats) {
      floats[index] = (float) value;
    } else {
      doubles()[index] = value;
    }
  }

  /** Copies a run of numbers into a buffer of either precision. */
  public void copyTo(int from, Buffer target, int at, int count) {
    if (precision() == target.precision()) {
      System.arraycopy(array, from, target.array, at, count);
    } else if (array instanceof float[] floats) {
      double[] wide = target.doubles();
      for (int i = 0; i < count; i++) {
        wide[at + i] = floats[from + i];
      }
    } else {
      double[] wide = doubles();
      float[] narrow = target.floats();
      for (int i = 0; i < count; i++) {
        narrow[at + i] = (float) wide[from + i];
      }
    }
  }

  /** Sets every number to {@code value}. */
  public void fill(double value, int count) {
    kernels().fill(this, value, count);
  }

  /** Multiplies by {@code factor}. */
  public void scale(double factor, int count) {
    kernels().scale(this, factor, count);
  }

  /** Adds {@code factor} times a buffer of the same precision. */
  public void add(double factor, Buffer other, int count) {
    kernels().add(this, factor, other, count);
  }

  /** The inner product with a buffer of the same precision, summed in that precision. */
  public double dot(Buffer other, int count) {
    return Blas.dot(this, other, count);
  }

  VectorKernels kernels() {
    return array instanceof float[] ? VectorKernelsF32.INSTANCE : VectorKernelsF64.INSTANCE;
  }
}
