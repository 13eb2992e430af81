package dev.thresh.tensor.modes;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * A tensor of rank one, {@code x[i, j, ...] = a[i] b[j] ...}: one factor for each slice of each
 * mode. For this library's solvers; not stable API. Immutable.
 */
public final class Separable implements Serializable {
  private static final long serialVersionUID = 1;

  private final double[][] factors;

  private Separable(double[][] factors) {
    this.factors = factors;
  }

  /** A number for each slice. */
  @FunctionalInterface
  public interface BySlice {
    /** The number of one slice. */
    double of(int mode, int index);
  }

  /** Takes one array a mode, and does not copy it. */
  public static Separable ofModes(int order, IntFunction<double[]> factor) {
    double[][] factors = new double[order][];
    for (int mode = 0; mode < order; mode++) {
      factors[mode] = factor.apply(mode);
    }
    return new Separable(factors);
  }

  /** Computes each slice's factor. */
  public static Separable of(Shape shape, BySlice factor) {
    double[][] factors = new double[shape.order()][];
    for (int mode = 0; mode < factors.length; mode++) {
      factors[mode] = new double[shape.length(mode)];
      for (int index = 0; index < factors[mode].length; index++) {
        factors[mode][index] = factor.of(mode, index);
      }
    }
    return new Separable(factors);
  }

  /** All ones. */
  public static Separable ones(Shape shape) {
    return of(shape, (_, _) -> 1);
  }

  /** The shape of the tensor. */
  public Shape shape() {
    int[] lengths = new int[factors.length];
    Arrays.setAll(lengths, mode -> factors[mode].length);
    return Shape.of(lengths);
  }

  /** One slice's factor. */
  public double get(int mode, int index) {
    return factors[mode][index];
  }

  /** A mode's factors, which must not be changed. */
  public double[] mode(int mode) {
    return factors[mode];
  }

  /** The same with other factors, of any number, in one mode. */
  public Separable with(int mode, double[] replacement) {
    return ofModes(factors.length, k -> k == mode ? replacement : factors[k]);
  }

  /** The product with another, entry by entry. */
  public Separable times(Separable other) {
    return of(shape(), (mode, index) -> factors[mode][index] * other.factors[mode][index]);
  }

  /** The reciprocal of every entry. */
  public Separable inverse() {
    return of(shape(), (mode, index) -> 1 / factors[mode][index]);
  }

  /** The product over the modes from {@code from} up to {@code to} of a box, row-major. */
  public Buffer over(Box box, int from, int to, Precision precision) {
    double[] product = new double[(int) box.shape().size(from, to)];
    product[0] = 1;
    for (int mode = to - 1, done = 1; mode >= from; done *= box.length(mode--)) {
      for (int index = box.length(mode) - 1; index >= 0; index--) {
        double factor = factors[mode][box.start(mode) + index];
        for (int i = 0; i < done; i++) {
          product[index * done + i] = factor * product[i];
        }
      }
    }
    if (precision == Precision.DOUBLE) {
      return Buffer.wrap(product);
    }
    Buffer rounded = Buffer.zeros(precision, product.length);
    Buffer.wrap(product).copyTo(0, rounded, 0, product.length);
    return rounded;
  }

  /** Writes a box's entries, row-major, to the start of a buffer. */
  public void read(Box box, Buffer into) {
    int split = box.shape().squarestSplit(0, factors.length);
    Buffer rows = over(box, 0, split, into.precision());
    Buffer columns = over(box, split, factors.length, into.precision());
    NoiseKernels.in(into.precision()).outer(rows, columns, into);
  }
}
