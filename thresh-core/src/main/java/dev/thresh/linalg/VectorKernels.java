package dev.thresh.linalg;

/** The loops behind {@link Buffer} and {@link Matrix}. */
interface VectorKernels {
  void fill(Buffer target, double value, int count);

  void scale(Buffer target, double factor, int count);

  void add(Buffer target, double factor, Buffer other, int count);

  /** For views of equal shape and any layout. */
  void add(Matrix target, double factor, Matrix other);

  /** For a matrix that is not a transposed view. */
  void scaleRows(Matrix matrix, double[] factors);

  /** For a matrix that is not a transposed view. */
  void scaleColumns(Matrix matrix, double[] factors);

  /** Copies between equal shapes, of which exactly one is a transposed view. */
  void transpose(Matrix source, Matrix target);
}
