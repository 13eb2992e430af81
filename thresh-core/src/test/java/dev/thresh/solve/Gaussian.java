package dev.thresh.solve;

import dev.thresh.linalg.Precision;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;

/** Tensors of standard normal numbers, for the solvers' tests. */
public final class Gaussian {
  private Gaussian() {}

  /** The same for the same seed. */
  public static Tensor gaussian(long seed, int... lengths) {
    return new Planted(seed).noise(Tensor.zeros(Shape.of(lengths), Precision.DOUBLE), 1);
  }
}
