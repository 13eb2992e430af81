package dev.thresh.tensor;

import dev.thresh.BadInputException;
import dev.thresh.memory.Memory;

/** Where tensors of the input's size are put: in memory, or in files when they do not fit. */
@FunctionalInterface
public interface Allocator {
  /** A new tensor of zeros. */
  Tensor zeros(Shape shape, ElementType type);

  /**
   * Returns if tensors of so many bytes in all can be allocated.
   *
   * @throws BadInputException otherwise, naming {@code job} and the amount
   */
  default void require(double bytes, String job) {
    Memory.require(bytes, job);
  }

  /** Allocates in memory. */
  static Allocator memory() {
    return Tensor::zeros;
  }
}
