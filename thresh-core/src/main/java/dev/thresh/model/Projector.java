package dev.thresh.model;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Splits new samples against the fixed factors of a Tucker or CP model. Each sample is fitted on
 * its own by robust regression, so its coefficients are exact if its inliers are. NaN is a missing
 * entry and an infinity is an outlier. Immutable and thread-safe; each {@code with} method returns
 * a changed copy.
 */
public final class Projector {
  /** Exact samples take about 20 iterations and noisy ones fewer; real ones seldom 100. */
  private static final int DEFAULT_MAX_ITERATIONS = 500;

  final SampleAxis axis;
  final SampleSpace space;
  final @Nullable Double noiseLevel;
  final int maxIterations;
  final Workers workers;

  private Projector(
      SampleAxis axis,
      SampleSpace space,
      @Nullable Double noiseLevel,
      int maxIterations,
      Workers workers) {
    this.axis = axis;
    this.space = space;
    this.noiseLevel = noiseLevel;
    this.maxIterations = maxIterations;
    this.workers = workers;
  }

  /**
   * Prepares to project samples that lie along one mode of a model.
   *
   * @throws BadInputException if there is no such mode, the model is a t-SVD, or as many samples as
   *     the mode's rank do not fit in memory
   */
  public static Projector of(Model model, int sampleMode) {
    var axis = new SampleAxis(model, sampleMode);
    return new Projector(
        axis, axis.space(model.calibration().noise()), null, DEFAULT_MAX_ITERATIONS, Workers.all());
  }

  /** Prepares to project rows onto the columns of a basis, which need not be orthogonal. */
  public static Projector of(Matrix basis) {
    Matrix identity = Matrix.identity(basis.columns());
    return of(new Tucker(Tensor.copyOf(identity), List.of(identity, basis)), 0);
  }

  /** The modes along which a tensor of this shape could hold samples of a model. */
  public static List<Integer> sampleModes(Model model, Shape samples) {
    List<Integer> modes = new ArrayList<>();
    for (int mode = 0; mode < model.shape().order(); mode++) {
      if (new SampleAxis(model, mode).accepts(samples)) {
        modes.add(mode);
      }
    }
    return modes;
  }

  /**
   * The shape of the parts of samples of this shape, which always has the sample mode.
   *
   * @throws BadInputException if the samples do not have the model's shape
   */
  public Shape shapeOf(Shape samples) {
    return axis.shapeOf(samples);
  }

  /** Fits in single precision, which is up to twice as fast, instead of double. */
  public Projector withPrecision(Precision precision) {
    return new Projector(axis, space.in(precision), noiseLevel, maxIterations, workers);
  }

  /**
   * Fixes the standard deviation of the noise at every entry, instead of taking it from the model
   * and the sample.
   */
  public Projector withNoiseLevel(double deviation) {
    if (!(deviation >= 0 && Double.isFinite(deviation))) {
      throw new BadInputException("the noise level must be 0 or more, not " + deviation);
    }
    SampleSpace plain =
        space.noise() == null ? space : axis.space(null).in(space.basis().precision());
    return new Projector(axis, plain, deviation, maxIterations, workers);
  }

  /** Sets when to stop even without convergence. Five iterations give a good approximation. */
  public Projector withMaxIterations(int iterations) {
    if (iterations < 1) {
      throw new BadInputException("max-iterations must be at least 1, not " + iterations);
    }
    return new Projector(axis, space, noiseLevel, iterations, workers);
  }

  /** Sets the number of threads of {@link #project}, which never changes the result. */
  public Projector withThreads(int threads) {
    return new Projector(axis, space, noiseLevel, maxIterations, new Workers(threads));
  }

  /**
   * Splits samples, reading a few at a time, so they may be a mapped file of any size.
   *
   * @param samples a tensor of the model's shape, but of any length in the sample mode; a single
   *     sample may leave that mode out
   * @throws BadInputException if the shapes differ, or every entry is missing
   */
  public Projection project(TensorSource samples) {
    return project(samples, _ -> {});
  }

  /** The same, telling a listener, from any thread, the share of the samples that is done. */
  public Projection project(TensorSource samples, DoubleConsumer listener) {
    return new ProjectionRun(this, samples).project(listener);
  }

  /**
   * Only the coefficients, on the calling thread: the quickest call for a stream of samples.
   *
   * @param samples one sample a row, its entries in row-major order
   * @return one row of coefficients a sample, in double precision
   */
  public Matrix coefficients(Matrix samples) {
    if (samples.columns() != space.entries()) {
      throw new BadInputException(
          "the model's samples have " + space.entries() + " entries, not " + samples.columns());
    }
    Matrix all = Matrix.zeros(Precision.DOUBLE, samples.rows(), space.coefficientCount());
    int size = Math.min(Batch.size(space), samples.rows());
    var batch = new Batch(this, size);
    for (int from = 0; from < samples.rows(); from += size) {
      int to = Math.min(samples.rows(), from + size);
      coefficientsOf(batch.fit(samples.rows(from, to))).copyTo(all.rows(from, to));
    }
    return all;
  }

  Matrix coefficientsOf(List<Regression> fits) {
    int rank = space.rank();
    Matrix coordinates = Matrix.zeros(Precision.DOUBLE, fits.size(), rank);
    for (int row = 0; row < fits.size(); row++) {
      Buffer.wrap(fits.get(row).coordinates()).copyTo(0, coordinates.buffer(), row * rank, rank);
    }
    return space.coefficients(coordinates);
  }
}
