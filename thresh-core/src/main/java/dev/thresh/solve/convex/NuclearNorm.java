package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.TensorSource;
import java.util.function.Supplier;

/**
 * One low-rank term of a convex objective: a weight times the sum of the singular values of a
 * rearrangement of the tensor. It keeps what it learns for the next call. Not thread-safe.
 */
sealed interface NuclearNorm permits ModeNorm, TubalNorm {
  double weight();

  /** The lesser side of the matrix, or of each matrix, whose singular values count. */
  int shortSide();

  long longSide();

  /** How the result of {@link #shrink} is cut up. */
  Panels panels();

  /** A shrunken tensor, computed panel by panel and from any thread. */
  @FunctionalInterface
  interface Shrunken {
    /** Writes to {@code out} what becomes of a panel; {@code work} is a spare panel buffer. */
    void compute(int panel, Matrix in, Matrix out, Buffer work);
  }

  /**
   * Prepares to lower every singular value by a threshold, to within an accuracy in the Frobenius
   * norm. The supplier does what is left to do on one thread.
   */
  Supplier<Shrunken> shrink(TensorSource tensor, double threshold, double accuracy);

  /** How many singular values survived the last shrinkage. */
  int rank();

  /** Singular values in descending order: at least one, and all that exceed the threshold. */
  double[] values(TensorSource tensor, double threshold, Precision precision);

  /** All the singular values or, where there are many matrices, those of a typical one. */
  default double[] typicalValues(TensorSource tensor) {
    return values(tensor, 0, Precision.DOUBLE);
  }

  /** Saves or restores what it keeps between calls. */
  void exchange(State state);
}
