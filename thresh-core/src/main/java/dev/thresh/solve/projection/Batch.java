package dev.thresh.solve.projection;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the {@link Regression}s of a few samples in step, so that the basis is read twice an
 * iteration for all of them. One batch serves any number of fits, one after another. Not
 * thread-safe.
 */
final class Batch {
  /** The three buffers of a batch of this many entries stay in the second-level cache. */
  private static final int ENTRIES = 1 << 15;

  /** With fewer samples than this, gemm waits for the basis to arrive from memory. */
  private static final int LEAST_SAMPLES = 16;

  private final RobustProjector projector;
  private final SampleSpace space;
  private final Buffer[] residuals;
  private final Buffer[] weights;

  /** A row a sample: its weighted residuals, and then the entries of its direction. */
  private final Matrix entries;

  private final Matrix coordinates;
  private final Buffer row;

  /** Makes room for so many samples at once. */
  Batch(RobustProjector projector, int samples) {
    this.projector = projector;
    space = projector.space;
    Precision precision = space.basis().precision();
    residuals = new Buffer[samples];
    weights = new Buffer[samples];
    for (int sample = 0; sample < samples; sample++) {
      residuals[sample] = Buffer.zeros(precision, space.entries());
      weights[sample] = Buffer.zeros(precision, space.entries());
    }
    entries = Matrix.zeros(precision, samples, space.entries());
    coordinates = Matrix.zeros(precision, samples, space.rank());
    row = Buffer.zeros(precision, space.entries());
  }

  /** How many samples to fit at once. The buffers are never much larger than the basis. */
  static int size(SampleSpace space) {
    return Math.max(ENTRIES / space.entries(), Math.min(LEAST_SAMPLES, space.rank()));
  }

  /** The memory of a batch: its three buffers, and the samples as read and as rows. */
  static long bytes(SampleSpace space) {
    return 5L * size(space) * space.entries() * Double.BYTES;
  }

  /** Fits the rows of a matrix, on the calling thread. The results hold until the next call. */
  List<Regression> fit(Matrix samples) {
    samples.copyTo(entries.rows(0, samples.rows()));
    List<Regression> regressions = new ArrayList<>();
    for (int sample = 0; sample < samples.rows(); sample++) {
      entries.buffer().copyTo(sample * row.length(), residuals[sample], 0, row.length());
      regressions.add(new Regression(projector, residuals[sample], weights[sample]));
    }
    for (int iteration = 0; iteration < projector.maxIterations; iteration++) {
      Workers.checkCancelled();
      List<Integer> open = weigh(regressions);
      if (open.isEmpty()) {
        break;
      }
      advance(regressions, open);
    }
    return regressions;
  }

  /** Returns the samples that have not settled. Row {@code i} of the entries is then the i-th's. */
  private List<Integer> weigh(List<Regression> regressions) {
    List<Integer> open = new ArrayList<>();
    for (int sample = 0; sample < regressions.size(); sample++) {
      if (!regressions.get(sample).isSettled()) {
        regressions.get(sample).weigh(row);
        row.copyTo(0, entries.buffer(), open.size() * row.length(), row.length());
        open.add(sample);
      }
    }
    return open;
  }

  private void advance(List<Regression> regressions, List<Integer> open) {
    int rank = space.rank();
    Matrix openEntries = entries.rows(0, open.size());
    Matrix openCoordinates = coordinates.rows(0, open.size());
    Blas.gemm(1, openEntries, space.basis(), 0, openCoordinates);
    for (int i = 0; i < open.size(); i++) {
      double[] descent = new double[rank];
      coordinates.buffer().copyTo(i * rank, Buffer.wrap(descent), 0, rank);
      Buffer direction = Buffer.wrap(regressions.get(open.get(i)).conjugateDirection(descent));
      direction.copyTo(0, coordinates.buffer(), i * rank, rank);
    }
    Blas.gemm(1, openCoordinates, space.basis().transpose(), 0, openEntries);
    for (int i = 0; i < open.size(); i++) {
      entries.buffer().copyTo(i * row.length(), row, 0, row.length());
      regressions.get(open.get(i)).move(row);
    }
  }
}
