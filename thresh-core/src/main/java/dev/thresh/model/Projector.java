package dev.thresh.model;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.solve.projection.RobustProjector;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Splits new samples against the fixed factors of a Tucker or CP model. Each sample is fitted on
 * its own by robust regression, so its coefficients are exact if its inliers are. NaN is a missing
 * entry and an infinity is an outlier. Immutable and thread-safe; each {@code with} method returns
 * a changed copy.
 */
public interface Projector {
  /**
   * Prepares to project samples that lie along one mode of a model.
   *
   * @throws BadInputException if there is no such mode, the model is a t-SVD, or as many samples as
   *     the mode's rank do not fit in memory
   */
  static Projector of(Model model, int sampleMode) {
    return RobustProjector.of(model, sampleMode);
  }

  /** Prepares to project rows onto the columns of a basis, which need not be orthogonal. */
  static Projector of(Matrix basis) {
    Matrix identity = Matrix.identity(basis.columns());
    return of(new Tucker(Tensor.copyOf(identity), List.of(identity, basis)), 0);
  }

  /** The modes along which a tensor of this shape could hold samples of a model. */
  static List<Integer> sampleModes(Model model, Shape samples) {
    return RobustProjector.sampleModes(model, samples);
  }

  /**
   * The shape of the parts of samples of this shape, which always has the sample mode.
   *
   * @throws BadInputException if the samples do not have the model's shape
   */
  Shape shapeOf(Shape samples);

  /** Fits in single precision, which is up to twice as fast, instead of double. */
  Projector withPrecision(Precision precision);

  /**
   * Fixes the standard deviation of the noise at every entry, instead of taking it from the model
   * and the sample.
   */
  Projector withNoiseLevel(double deviation);

  /** Sets when to stop even without convergence. Five iterations give a good approximation. */
  Projector withMaxIterations(int iterations);

  /** Sets the number of threads of {@link #project}, which never changes the result. */
  Projector withThreads(int threads);

  /**
   * Splits samples, reading a few at a time, so they may be a mapped file of any size.
   *
   * @param samples a tensor of the model's shape, but of any length in the sample mode; a single
   *     sample may leave that mode out
   * @throws BadInputException if the shapes differ, or every entry is missing
   */
  default Projection project(TensorSource samples) {
    return project(samples, _ -> {});
  }

  /** The same, telling a listener, from any thread, the share of the samples that is done. */
  Projection project(TensorSource samples, DoubleConsumer listener);

  /**
   * Only the coefficients, on the calling thread: the quickest call for a stream of samples.
   *
   * @param samples one sample a row, its entries in row-major order
   * @return one row of coefficients a sample, in double precision
   */
  Matrix coefficients(Matrix samples);
}
