package dev.thresh.solve.projection;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Model;
import dev.thresh.model.Projection;
import dev.thresh.model.Projector;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The {@link Projector}: a sample space, and the options of the regression on it. */
public final class RobustProjector implements Projector {
  /** Exact samples take about 20 iterations and noisy ones fewer; real ones seldom 100. */
  private static final int DEFAULT_MAX_ITERATIONS = 500;

  final SampleAxis axis;
  final SampleSpace space;
  final @Nullable Double noiseLevel;
  final int maxIterations;
  final Workers workers;

  private RobustProjector(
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

  /** See {@link Projector#of}. */
  public static RobustProjector of(Model model, int sampleMode) {
    var axis = new SampleAxis(model, sampleMode);
    return new RobustProjector(
        axis, axis.space(model.calibration().noise()), null, DEFAULT_MAX_ITERATIONS, Workers.all());
  }

  /** See {@link Projector#sampleModes}. */
  public static List<Integer> sampleModes(Model model, Shape samples) {
    List<Integer> modes = new ArrayList<>();
    for (int mode = 0; mode < model.shape().order(); mode++) {
      if (new SampleAxis(model, mode).accepts(samples)) {
        modes.add(mode);
      }
    }
    return modes;
  }

  @Override
  public Shape shapeOf(Shape samples) {
    return axis.shapeOf(samples);
  }

  @Override
  public RobustProjector withPrecision(Precision precision) {
    return new RobustProjector(axis, space.in(precision), noiseLevel, maxIterations, workers);
  }

  @Override
  public RobustProjector withNoiseLevel(double deviation) {
    if (!(deviation >= 0 && Double.isFinite(deviation))) {
      throw new BadInputException("the noise level must be 0 or more, not " + deviation);
    }
    SampleSpace plain =
        space.noise() == null ? space : axis.space(null).in(space.basis().precision());
    return new RobustProjector(axis, plain, deviation, maxIterations, workers);
  }

  @Override
  public RobustProjector withMaxIterations(int iterations) {
    if (iterations < 1) {
      throw new BadInputException("max-iterations must be at least 1, not " + iterations);
    }
    return new RobustProjector(axis, space, noiseLevel, iterations, workers);
  }

  @Override
  public RobustProjector withThreads(int threads) {
    return new RobustProjector(axis, space, noiseLevel, maxIterations, new Workers(threads));
  }

  @Override
  public Projection project(TensorSource samples, DoubleConsumer listener) {
    return new ProjectionRun(this, samples).project(listener);
  }

  @Override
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
