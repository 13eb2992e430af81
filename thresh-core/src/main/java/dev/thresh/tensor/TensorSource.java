package dev.thresh.tensor;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;

/**
 * Entries that can be read in row-major order, from several threads at once: a {@link Tensor}, or a
 * view that computes them. NaN stands for a missing entry.
 */
public interface TensorSource {
  /** The length of each mode. */
  Shape shape();

  /** The type that the entries have where they are stored. */
  ElementType type();

  /** Copies {@code count} entries from row-major position {@code offset} to {@code into[at]} on. */
  void read(long offset, Buffer into, int at, int count);

  /** Copies a box, in its own row-major order, to the start of a buffer. */
  default void read(Box box, Buffer into) {
    box.forEachRun(shape(), (offset, at, count) -> read(offset, into, at, count));
  }

  /**
   * A view in which entries are missing wherever {@code observed} is zero or NaN.
   *
   * @throws BadInputException if the shapes differ
   */
  default TensorSource masked(TensorSource observed) {
    return new Masked(this, observed);
  }

  /** A view with every entry multiplied by {@code factor}. */
  default TensorSource scaled(double factor) {
    return new Scaled(this, factor);
  }
}
