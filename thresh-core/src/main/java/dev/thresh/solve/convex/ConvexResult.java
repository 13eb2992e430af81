package dev.thresh.solve.convex;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Doubt;
import dev.thresh.model.Model;
import dev.thresh.model.StopReason;
import dev.thresh.model.split.Split;
import dev.thresh.noise.Noise;
import dev.thresh.sweep.summary.Checksummed;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a convex method's final state into what the user gets.
 *
 * @param lowRank L, in working units until {@link #conclude} rescales it
 * @param clean the data less the sparse part, likewise; L itself where there is no dense noise
 * @param lowRankNorm the Frobenius norm of L
 */
record ConvexResult(
    ConvexProblem problem, Run run, Tensor lowRank, Tensor clean, double lowRankNorm) {
  /** Single entries of L stay this many times further from the optimum than the tolerance says. */
  private static final double ENTRY_ERROR = 100;

  /** However loose the tolerance, an entry this share of a typical one away is an outlier. */
  private static final double LARGEST_ENTRY_ERROR = 0.01;

  /** With more outliers than this share, a low-rank part smaller than them explains nothing. */
  private static final double MOST_OUTLIERS = 0.5;

  /** With fewer outliers than this share, a part of full ranks is just the data again. */
  private static final double FEWEST_OUTLIERS = 0.01;

  /**
   * Where exact recovery fails, L is biased towards 0 at its largest entries. An entry of L falls
   * short if the sparse part goes on in its direction by more than this share of it.
   */
  private static final double SHORT = 0.05;

  /**
   * Planted problems with an error over 10% mostly have over this share of L's energy in such
   * entries.
   */
  private static final double MOST_SHORTFALL = 0.3;

  /**
   * Exact ones have up to their share of outliers there, so up to a half this much of it passes.
   */
  private static final double OVER_OUTLIERS = 1.2;

  private static final int OUTLIERS = 0;
  private static final int DOMINATED = 1;
  private static final int NOISE = 2;
  private static final int ENERGY = 3;
  private static final int SHORTFALL = 4;

  /**
   * Rescales the parts and judges them.
   *
   * @param truncated where to put the model's tensor if that, rather than L, is the low-rank part
   */
  <M extends Model> Decomposition<M> conclude(
      ConvexFit<M> fit, StopReason reason, @Nullable Tensor truncated) {
    Precision precision = problem.precision();
    double error = Math.min(ENTRY_ERROR * run.tolerance(), LARGEST_ENTRY_ERROR);
    double rounding = ENTRY_ERROR * precision.epsilon() * lowRankNorm;
    double threshold =
        Math.max(error * problem.referenceNorm(lowRankNorm), rounding) / problem.rootOfSize();
    double[] sums = rescale(threshold);
    double observed = (double) problem.shape().size() * problem.observedShare();
    judge(fit, sums, observed);
    if (truncated != null) {
      fit.model().writeTo(Box.whole(problem.shape()), truncated, precision, problem.workers());
    }
    var sparse = new Outliers(problem.data(), clean, threshold * problem.unit());
    double noise = problem.unit() * Math.sqrt(sums[NOISE] / observed);
    double resolved = Math.max(noise, threshold * problem.unit() / Noise.OUTLIER);
    return new Decomposition<>(
        fit.model(),
        run.finish(reason, sums[OUTLIERS] / observed, noise),
        Checksummed.of(problem.data(), problem.workers()),
        new Split.Stored(truncated == null ? lowRank : truncated, sparse, resolved, precision));
  }

  private void judge(ConvexFit<?> fit, double[] sums, double observed) {
    double outliers = sums[OUTLIERS] / observed;
    double shortfall = Math.clamp(OVER_OUTLIERS * outliers, MOST_SHORTFALL, MOST_OUTLIERS);
    if (sums[DOMINATED] > MOST_OUTLIERS * observed) {
      run.doubt(
          Doubt.Kind.TOO_MANY_OUTLIERS,
          "most entries are outliers, and larger ones than their low-rank part");
    } else if (fit.full() && (fit.flat() || outliers < FEWEST_OUTLIERS)) {
      run.doubt(
          Doubt.Kind.NO_STRUCTURE,
          "the ranks are full, so this eta found no low-rank structure, though a lower one may");
    } else if (sums[SHORTFALL] > shortfall * sums[ENERGY]) {
      run.doubt(
          Doubt.Kind.WRONG_METHOD,
          "the sparse part has taken the peaks of the low-rank part, which tucker keeps");
    } else if (fit.full()) {
      run.warn("the low-rank part is only nearly low-rank, so its model has full ranks");
    }
  }

  /** Brings both tensors into the data's units, and sums what the diagnostics need on the way. */
  private double[] rescale(double threshold) {
    Residuals residuals = Residuals.in(problem.precision());
    return problem.forEachChunk(
        4,
        5,
        (offset, count, buffers, sums) -> {
          Buffer data = buffers[0];
          Buffer low = buffers[1];
          Buffer kept = buffers[2];
          Buffer work = buffers[3];
          problem.read(offset, data, count);
          lowRank.read(offset, low, 0, count);
          clean.read(offset, kept, 0, count);
          residuals.outliers(data, kept, threshold, work, count);
          sums[OUTLIERS] += count - residuals.countBelow(work, threshold, count);
          sums[DOMINATED] += problem.kernels().countLarger(work, low, count);
          sums[SHORTFALL] += problem.kernels().squaresExceeded(low, work, SHORT, count);
          residuals.flagKnown(data, work, count);
          residuals.multiply(work, low, count);
          sums[ENERGY] += work.dot(work, count);
          problem.kernels().combine(1, kept, -1, low, work, count);
          sums[NOISE] += work.dot(work, count);
          low.scale(problem.unit(), count);
          lowRank.write(offset, low, 0, count);
          kept.scale(problem.unit(), count);
          clean.write(offset, kept, 0, count);
        });
  }

  static List<Double> boxed(double[] values) {
    List<Double> list = new ArrayList<>();
    for (double value : values) {
      list.add(value);
    }
    return List.copyOf(list);
  }

  /** The sparse part, computed on request so that it takes no memory. */
  private record Outliers(TensorSource data, Tensor clean, double threshold)
      implements TensorSource {
    @Override
    public Shape shape() {
      return clean.shape();
    }

    @Override
    public ElementType type() {
      return clean.type();
    }

    @Override
    public void read(long offset, Buffer into, int at, int count) {
      Buffer values = Buffer.zeros(type().precision(), count);
      Buffer kept = Buffer.zeros(type().precision(), count);
      data.read(offset, values, 0, count);
      clean.read(offset, kept, 0, count);
      Residuals.in(values.precision()).outliers(values, kept, threshold, values, count);
      values.copyTo(0, into, at, count);
    }
  }
}
