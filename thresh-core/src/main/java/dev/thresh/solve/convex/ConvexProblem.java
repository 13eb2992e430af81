package dev.thresh.solve.convex;

import dev.thresh.Workers;
import dev.thresh.fit.Run;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.LaneBuffers;
import dev.thresh.linalg.kernel.Proximal;
import dev.thresh.memory.Pool;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;

/**
 * The data as the convex methods see it, and the passes that they make over it and their state.
 *
 * @param unit what 1 stands for in all the state: a robust scale of the data
 * @param observedShare the share of entries that are not missing
 * @param contrast 1, or less for data that varies little about a large offset: relative measures
 *     are taken against this share of L's norm
 */
record ConvexProblem(
    TensorSource data,
    double unit,
    double observedShare,
    double contrast,
    Precision precision,
    Settings settings,
    Pool<LaneBuffers> pool) {
  /** Entries at a time in an element-wise pass: a dozen such chunks stay in the caches. */
  private static final int CHUNK = 1 << 12;

  /** Sums are split into at most this many lanes, whatever the number of threads. */
  private static final int LANES = 16;

  /** Less work than this is not worth waking a thread for. */
  private static final int LANE_ENTRIES = 1 << 15;

  /** Units nearer to 1 than this factor can be divided out in single precision. */
  private static final double SINGLE_RANGE = 1e20;

  /** Data whose spread is below this share of its median is mostly offset. */
  private static final double LOW_SPREAD = 0.1;

  /** The spread is taken from so many runs of so many entries. */
  private static final int SPREAD_RUNS = 64;

  /** Rounding leaves an iteration this many epsilons of change. */
  private static final double LEAST_ACCURACY = 10;

  /** A low-rank part whose entries are below this share of a typical one is as good as zero. */
  private static final double LEAST_SIZE = 0.01;

  /** Surveys the data, once it is known that so many copies of it fit. */
  static ConvexProblem of(
      TensorSource data, Run run, Settings settings, int copies, String method) {
    Precision precision = run.precision();
    Shape shape = data.shape();
    double bytes = (double) copies * (double) shape.size() * precision.bytes();
    settings.allocator().require(bytes, method + " on a " + shape + " tensor");
    Survey survey = Survey.of(Sweeper.of(data, settings.workers()));
    double observedShare = (double) survey.observed() / (double) shape.size();
    double attainable = LEAST_ACCURACY * precision.epsilon() / run.tolerance();
    double contrast = Math.min(1, Math.max(spread(data, survey.median()) / LOW_SPREAD, attainable));
    return new ConvexProblem(
        data,
        survey.unit(),
        observedShare,
        contrast,
        precision,
        settings,
        new Pool<>(LaneBuffers::new));
  }

  /**
   * The median distance from the median, relative to it, over a few runs of entries that differ.
   */
  private static double spread(TensorSource data, double median) {
    long size = data.shape().size();
    Buffer run = Buffer.zeros(Precision.DOUBLE, Math.clamp(size / SPREAD_RUNS, 1, SPREAD_RUNS));
    var distances = new Magnitudes();
    for (int i = 0; i < SPREAD_RUNS; i++) {
      data.read(size * i / SPREAD_RUNS, run, 0, run.length());
      for (double value : run.doubles()) {
        distances.add(value == median ? Double.NaN : (value - median) / median);
      }
    }
    return distances.count() > 0 ? distances.quantile(0.5) : 1;
  }

  /** The same problem on other entries of the same data. */
  ConvexProblem on(TensorSource sample) {
    return new ConvexProblem(sample, unit, observedShare, contrast, precision, settings, pool);
  }

  Shape shape() {
    return data.shape();
  }

  Workers workers() {
    return settings.workers();
  }

  Proximal kernels() {
    return Proximal.in(precision);
  }

  /** What changes and errors are relative to, for an L of the given Frobenius norm. */
  double referenceNorm(double lowRankNorm) {
    return contrast * Math.max(lowRankNorm, LEAST_SIZE * rootOfSize());
  }

  /** Frobenius norms over this are root mean squares. */
  double rootOfSize() {
    return Math.sqrt((double) shape().size());
  }

  /** One more copy of the data's size. */
  Tensor zeros() {
    return settings.allocator().zeros(shape(), ElementType.of(precision));
  }

  /** Whether numbers in the data's own units are safely within single precision's range. */
  boolean hasModerateUnit() {
    return unit < SINGLE_RANGE && unit > 1 / SINGLE_RANGE;
  }

  /** Reads a run of the data in working units. */
  void read(long offset, Buffer into, int count) {
    if (hasModerateUnit()) {
      data.read(offset, into, 0, count);
      into.scale(1 / unit, count);
    } else {
      data.scaled(1 / unit).read(offset, into, 0, count);
    }
  }

  /** The work on one run of entries, with buffers of its own; it adds to the sums. */
  @FunctionalInterface
  interface ChunkTask {
    void run(long offset, int count, Buffer[] buffers, double[] sums);
  }

  /** Visits all entries, giving the task so many buffers in working precision and so many sums. */
  double[] forEachChunk(int buffers, int sums, ChunkTask task) {
    return forEachChunk(precision, buffers, sums, task);
  }

  /** The same with buffers of any precision. */
  double[] forEachChunk(Precision arithmetic, int buffers, int sums, ChunkTask task) {
    long size = shape().size();
    return inLanes(
        Math.ceilDiv(size, CHUNK),
        (from, to, room) -> {
          Buffer[] own = new Buffer[buffers];
          for (int i = 0; i < buffers; i++) {
            own[i] = room.take(arithmetic, CHUNK);
            own[i].fill(0, CHUNK);
          }
          double[] totals = new double[sums];
          for (long offset = from * CHUNK; offset < Math.min(size, to * CHUNK); offset += CHUNK) {
            task.run(offset, (int) Math.min(CHUNK, size - offset), own, totals);
          }
          return totals;
        });
  }

  /** The work on a range of the pieces that cover the tensor; it returns its sums. */
  @FunctionalInterface
  interface LaneTask {
    double[] run(long from, long to, LaneBuffers room);
  }

  /** Shares out the pieces, and adds the lanes' sums in an order that never changes. */
  double[] inLanes(long pieces, LaneTask task) {
    int lanes = Math.clamp(shape().size() / LANE_ENTRIES, 1, (int) Math.min(LANES, pieces));
    return workers()
        .reduce(
            lanes,
            lane -> runLane(task, pieces * lane / lanes, pieces * (lane + 1) / lanes),
            (total, next) -> {
              Buffer.wrap(total).add(1, Buffer.wrap(next), total.length);
              return total;
            });
  }

  private double[] runLane(LaneTask task, long from, long to) {
    return pool.lendFor(room -> {
      room.freeAll();
      return task.run(from, to, room);
    });
  }
}
