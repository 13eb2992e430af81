package dev.thresh.model;

import dev.thresh.Workers;
import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link Descent}s of a few samples in step, so that the basis is read twice an iteration
 * for all of them. The buffers hold one sample after another.
 *
 * @param work the weighted residuals, and then the entries of the directions
 * @param noiseLevel null to estimate it for each sample
 */
record Batch(
    Buffer residuals, Buffer weights, Buffer work, @Nullable Double noiseLevel, int maxIterations) {
  /** The three buffers of a batch of this many entries stay in the second-level cache. */
  private static final int ENTRIES = 1 << 15;

  /** With fewer samples than this, gemm waits for the basis to arrive from memory. */
  private static final int LEAST_SAMPLES = 16;

  /** How many samples to fit at once. The buffers are never much larger than the basis. */
  static int size(SampleSpace space) {
    return Math.max(ENTRIES / space.entries(), Math.min(LEAST_SAMPLES, space.rank()));
  }

  /** The memory of a batch: its three buffers, and the samples as read and as rows. */
  static long bytes(SampleSpace space) {
    return 5L * size(space) * space.entries() * Double.BYTES;
  }

  /** Fits the rows of a matrix, on the calling thread. */
  static List<Descent> fit(
      SampleSpace space, Matrix samples, @Nullable Double noiseLevel, int maxIterations) {
    Precision precision = space.basis().precision();
    Buffer residuals = samples.copy(precision).buffer();
    Buffer weights = Buffer.zeros(precision, residuals.length());
    Buffer work = Buffer.zeros(precision, residuals.length());
    var batch = new Batch(residuals, weights, work, noiseLevel, maxIterations);
    List<Descent> descents = new ArrayList<>();
    for (int sample = 0; sample < samples.rows(); sample++) {
      descents.add(new Descent(space, batch, sample));
    }
    batch.iterate(space, descents);
    return descents;
  }

  private void iterate(SampleSpace space, List<Descent> descents) {
    int rank = space.rank();
    Matrix entries = Matrix.of(work, descents.size(), space.entries());
    Matrix coordinates = Matrix.zeros(work.precision(), descents.size(), rank);
    for (int iteration = 0; iteration < maxIterations; iteration++) {
      Workers.checkCancelled();
      List<Integer> open = new ArrayList<>();
      for (int sample = 0; sample < descents.size(); sample++) {
        if (!descents.get(sample).isSettled()) {
          descents.get(sample).weigh();
          open.add(sample);
        }
      }
      if (open.isEmpty()) {
        return;
      }
      Matrix openEntries = entries.rows(open.getFirst(), open.getLast() + 1);
      Matrix openCoordinates = coordinates.rows(open.getFirst(), open.getLast() + 1);
      Blas.gemm(1, openEntries, space.basis(), 0, openCoordinates);
      for (int sample : open) {
        double[] downhill = new double[rank];
        coordinates.buffer().copyTo(sample * rank, Buffer.wrap(downhill), 0, rank);
        Buffer direction = Buffer.wrap(descents.get(sample).aim(downhill));
        direction.copyTo(0, coordinates.buffer(), sample * rank, rank);
      }
      Blas.gemm(1, openCoordinates, space.basis().transpose(), 0, openEntries);
      for (int sample : open) {
        descents.get(sample).move();
      }
    }
  }
}
