package dev.thresh.solve.projection;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.memory.Memory;
import dev.thresh.memory.Pool;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Model;
import dev.thresh.model.Progress;
import dev.thresh.model.Projection;
import dev.thresh.model.SampleFit;
import dev.thresh.model.StopReason;
import dev.thresh.model.split.Split;
import dev.thresh.noise.Noise;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Checksummed;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import dev.thresh.tensor.modes.Separable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;

/**
 * One call of {@link RobustProjector#project}: reads the samples in batches and judges the result.
 */
final class ProjectionRun {
  /** No fitted model is surely more exact than this, so a smaller residual is no outlier. */
  private static final double MODEL_RESOLUTION = 1e-5;

  /** What is kept for each sample beside its coefficients. */
  private static final int SAMPLE_BYTES = 100;

  private final long started = System.nanoTime();
  private final RobustProjector projector;
  private final TensorSource samples;
  private final int mode;
  private final Precision precision;
  private final Matrix coefficients;
  private final SampleFit[] fits;
  private final int[] iterations;
  private final double[] deviations;
  private final AtomicInteger done = new AtomicInteger();
  private final AtomicInteger unsettled = new AtomicInteger();
  private final AtomicInteger unexplained = new AtomicInteger();

  ProjectionRun(RobustProjector projector, TensorSource given) {
    this.projector = projector;
    Shape shape = projector.axis.shapeOf(given.shape());
    samples = shape.equals(given.shape()) ? given : new Reshaped(given, shape);
    mode = projector.axis.mode();
    precision = given.type().precision();
    int count = samples.shape().length(mode);
    int rank = projector.space.coefficientCount();
    Memory.require(
        count * (2.0 * rank * Double.BYTES + SAMPLE_BYTES), "fitting " + count + " samples");
    coefficients = Matrix.zeros(Precision.DOUBLE, count, rank);
    fits = new SampleFit[count];
    iterations = new int[count];
    deviations = new double[count];
  }

  Projection project(DoubleConsumer listener) {
    List<Box> boxes = Box.whole(samples.shape()).split(mode, Batch.size(projector.space));
    // Large samples take fewer threads rather than more memory than there is.
    long affordable = Memory.available() / Batch.bytes(projector.space);
    var workers = new Workers(Math.clamp(affordable, 1, projector.workers.threads()));
    int most = Math.min(Batch.size(projector.space), fits.length);
    var rooms =
        new Pool<>(() ->
            new Room(
                new Batch(projector, most),
                Matrix.zeros(precision, most, projector.space.entries())));
    workers.forEach(
        boxes.size(),
        i -> {
          rooms.lend(room -> fit(boxes.get(i), room));
          listener.accept((double) done.addAndGet(boxes.get(i).length(mode)) / fits.length);
        });
    Model model = projector.axis.withFactor(coefficients);
    var split = new Split.ByNoise(model, noise(), Noise.OUTLIER, precision);
    Sweeper data = Checksummed.of(samples, projector.workers);
    return new Projection(new Decomposition<>(model, diagnose(), data, split), mode, List.of(fits));
  }

  /** The model's noise, or else a uniform one, with each sample's own factor. */
  private Noise noise() {
    SampleNoise known = projector.space.noise();
    double unit =
        known != null
            ? 1
            : Math.max(Arrays.stream(deviations).max().orElseThrow(), Float.MIN_NORMAL * 1e-200);
    double[] factors =
        Arrays.stream(deviations).map(each -> Math.max(Math.pow(each / unit, 2), 1e-36)).toArray();
    if (known != null) {
      return known.ofSamples(factors);
    }
    return new Noise(
        unit,
        Separable.ones(samples.shape()).with(mode, factors),
        NoiseKernels.Curve.flat(1),
        0,
        0);
  }

  /** The memory that a thread fits one box after another in. */
  private record Room(Batch batch, Matrix read) {}

  private void fit(Box box, Room room) {
    samples.read(box, room.read.buffer());
    Matrix rows = room.read.rows(0, box.length(mode));
    if (mode > 0) {
      Tensor read = Tensor.copyOf(rows).reshape(box.shape());
      rows = new Algebra(new Workers(1)).unfold(read, mode);
    }
    List<Regression> regressions = room.batch.fit(rows);
    int sample = box.start(mode);
    projector.coefficientsOf(regressions).copyTo(coefficients.rows(sample, box.end(mode)));
    for (Regression regression : regressions) {
      iterations[sample] = regression.iterations();
      deviations[sample] =
          regression.deviation(Math.max(MODEL_RESOLUTION, Math.sqrt(precision.epsilon())));
      fits[sample] = regression.describe(deviations[sample++]);
      unsettled.addAndGet(regression.isSettled() ? 0 : 1);
      unexplained.addAndGet(regression.isUnexplained() ? 1 : 0);
    }
  }

  private Diagnostics diagnose() {
    long observed = 0;
    long outliers = 0;
    int undetermined = 0;
    double[] noise = new double[fits.length];
    for (int sample = 0; sample < fits.length; sample++) {
      observed += fits[sample].observed();
      outliers += fits[sample].outliers();
      undetermined += fits[sample].determined() ? 0 : 1;
      noise[sample] = fits[sample].noiseLevel();
    }
    if (observed == 0) {
      throw new BadInputException("every entry is missing, so there is nothing to project");
    }
    Arrays.sort(noise);
    List<String> notes =
        unsettled.get() > 0
            ? List.of(have(unsettled.get(), "not converged at the limit of iterations"))
            : List.of();
    Map<String, Object> parameters = new LinkedHashMap<>();
    parameters.put("sample_mode", mode);
    parameters.put("max_iterations", projector.maxIterations);
    return new Diagnostics(
        "project",
        unsettled.get() > 0 ? StopReason.ITERATION_LIMIT : StopReason.NOISE_FLOOR,
        doubts(undetermined),
        notes,
        (double) outliers / (double) observed,
        noise[noise.length / 2],
        Double.NaN,
        parameters,
        (double) (System.nanoTime() - started) * 1e-9,
        history());
  }

  private List<Doubt> doubts(int undetermined) {
    List<Doubt> doubts = new ArrayList<>();
    for (String finding : projector.axis.model().calibration().doubts()) {
      doubts.add(new Doubt(Doubt.Kind.DOUBTFUL_MODEL, "the model was doubtful: " + finding));
    }
    if (undetermined > 0) {
      doubts.add(
          new Doubt(
              Doubt.Kind.UNSUPPORTED_FILL,
              have(undetermined, "too few observed entries to fix every coefficient")));
    }
    // A few strange samples are what the scores are for; most of them mean the wrong model.
    if (2 * unexplained.get() > fits.length) {
      doubts.add(
          new Doubt(
              Doubt.Kind.NO_STRUCTURE,
              have(
                  unexplained.get(),
                  "more noise than the model explains, so it may not be the right model")));
    }
    return doubts;
  }

  private String have(int count, String trouble) {
    return count + " of " + fits.length + " samples have " + trouble;
  }

  /** The change of an iteration is the share of the samples that took part in it. */
  private List<Progress> history() {
    Arrays.sort(iterations);
    List<Integer> ranks = List.of(projector.space.coefficientCount());
    List<Progress> history = new ArrayList<>();
    for (int sample = 0; sample < fits.length; sample++) {
      while (history.size() < iterations[sample]) {
        double open = 1 - (double) sample / fits.length;
        history.add(new Progress(history.size() + 1, open, 1.0 / fits.length, ranks));
      }
    }
    return history;
  }

  /** The same entries, with a sample mode of length 1 put in where it was left out. */
  private record Reshaped(TensorSource source, Shape shape) implements TensorSource {
    @Override
    public ElementType type() {
      return source.type();
    }

    @Override
    public void read(long offset, Buffer into, int at, int count) {
      source.read(offset, into, at, count);
    }
  }
}
