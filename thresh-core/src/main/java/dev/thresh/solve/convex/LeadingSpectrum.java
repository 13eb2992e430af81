package dev.thresh.solve.convex;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.TensorSource;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The singular values above a threshold, and their left vectors, of a wide matrix that changes a
 * little from call to call. They come from its Gram matrix or, while there are many rows and the
 * rank is low, from subspace iteration that starts at the last call's vectors. Not thread-safe.
 */
final class LeadingSpectrum {
  /** With fewer rows the whole Gram matrix costs about as much as two passes of a block. */
  private static final int LEAST_ROWS_TO_ITERATE = 400;

  /** A block wider than this share of the rows is no cheaper than the Gram matrix. */
  private static final double WIDEST_BLOCK = 0.2;

  /** Columns beyond the predicted rank, which speed convergence and show that the rank grew. */
  private static final int SPARE = 10;

  /**
   * The paper's rank prediction: a block that proves too narrow grows by this share of the rows.
   */
  private static final double GROWTH = 0.05;

  /** Iteration ends when no shrunken value moves by more than this share of the threshold. */
  private static final double SETTLED = 1e-3;

  /** What is left after so many passes is made up in later calls, which start from here. */
  private static final int MOST_PASSES = 8;

  /** Single-precision sums move into double precision after so many panels. */
  private static final int PANELS_PER_SUM = 8;

  /** The Gram matrix, its eigenvectors and LAPACK's work space, in matrices of its size. */
  private static final int GRAM_COPIES = 6;

  private final ConvexProblem problem;
  private final Panels panels;

  private @Nullable Matrix start;
  private int predictedRank;
  private int draws;

  LeadingSpectrum(ConvexProblem problem, Panels panels) {
    this.problem = problem;
    this.panels = panels;
  }

  /**
   * Makes the passes over the tensor now. The supplier does the small dense algebra that is left,
   * on one thread, so that several can run side by side.
   */
  Supplier<Spectrum> above(double threshold, TensorSource tensor, Precision precision) {
    int rows = panels.rows();
    int block = predictedRank + Math.max(SPARE, predictedRank / 4);
    while (rows >= LEAST_ROWS_TO_ITERATE && block <= WIDEST_BLOCK * rows) {
      Spectrum spectrum = iterate(block, threshold, tensor, precision);
      remember(spectrum, threshold);
      if (predictedRank < block) {
        return () -> spectrum;
      }
      block += Math.max(block / 2, (int) (GROWTH * rows));
    }
    Matrix gram = gram(tensor, precision);
    return () -> remember(Spectrum.ofGram(gram), threshold);
  }

  private Spectrum remember(Spectrum spectrum, double threshold) {
    start = spectrum.vectors();
    predictedRank = spectrum.countAbove(threshold);
    return spectrum;
  }

  private Spectrum iterate(int block, double threshold, TensorSource tensor, Precision precision) {
    var random = new SplittableRandom(problem.settings().seed() + draws++);
    Matrix next = Matrix.gaussian(panels.rows(), block, random);
    if (start != null) {
      int known = Math.min(block, start.columns());
      start.columns(0, known).copyTo(next.columns(0, known));
    }
    double[] previous = null;
    for (int pass = 1; ; pass++) {
      Matrix basis = Lapack.qr(next).q();
      Matrix image = gramTimes(basis.copy(precision), tensor);
      Spectrum ritz = Spectrum.ofGram(basis.transpose().times(image));
      if (pass == MOST_PASSES
          || ritz.countAbove(threshold) == block
          || (previous != null && settled(previous, ritz.values(), threshold))) {
        return new Spectrum(ritz.values(), basis.times(ritz.vectors()));
      }
      previous = ritz.values();
      next = image.times(ritz.vectors());
    }
  }

  private static boolean settled(double[] before, double[] after, double threshold) {
    for (int i = 0; i < after.length; i++) {
      // The largest value counts even below the threshold: it may still be on its way up.
      if ((i == 0 || after[i] > threshold) && after[i] - before[i] > SETTLED * threshold) {
        return false;
      }
    }
    return true;
  }

  private Matrix gram(TensorSource tensor, Precision precision) {
    int rows = panels.rows();
    double bytes = (double) Double.BYTES * rows * rows * GRAM_COPIES;
    if (!Memory.fits(bytes)) {
      throw Memory.refusal(bytes, "the singular vectors of " + rows + " rows");
    }
    return sum(tensor, precision, rows, (panel, beta, sum) -> Blas.syrk(1, panel, beta, sum));
  }

  private Matrix gramTimes(Matrix basis, TensorSource tensor) {
    return sum(
        tensor,
        basis.precision(),
        basis.columns(),
        (panel, beta, sum) -> Blas.gemm(1, panel, panel.transpose().times(basis), beta, sum));
  }

  /** Sets {@code sum} to a panel's term plus {@code beta} times itself. */
  @FunctionalInterface
  private interface Term {
    void add(Matrix panel, double beta, Matrix sum);
  }

  private Matrix sum(TensorSource tensor, Precision precision, int columns, Term term) {
    int rows = panels.rows();
    double[] all =
        problem.inLanes(
            panels.count(),
            (from, to, room) -> {
              Buffer buffer = panels.buffer(room, precision);
              Matrix total = Matrix.zeros(Precision.DOUBLE, rows, columns);
              boolean narrow = precision == Precision.SINGLE;
              Matrix recent =
                  narrow
                      ? Matrix.of(room.take(precision, (long) rows * columns), rows, columns)
                      : total;
              for (int done = 0; from + done < to; done++) {
                Workers.checkCancelled();
                Matrix panel = panels.read(tensor, (int) from + done, buffer);
                term.add(panel, narrow && done % PANELS_PER_SUM == 0 ? 0 : 1, recent);
                if (narrow && ((done + 1) % PANELS_PER_SUM == 0 || from + done + 1 == to)) {
                  total.add(1, recent);
                }
              }
              return total.buffer().doubles();
            });
    return Matrix.of(Buffer.wrap(all), rows, columns);
  }

  void exchange(State state) {
    start = state.matrix(start);
    predictedRank = state.count(predictedRank);
    draws = state.count(draws);
  }
}
