package dev.thresh.solve.convex;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Proximal;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.tensor.Tensor;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes the sparsity weight from the data.
 *
 * <p>At the <em>break-even</em> weight {@code sum_k w_k / sqrt(rows_k + columns_k)}, dense noise
 * costs about as much in the sparse part as in the low-rank one. Sparser outliers stay out of the
 * low-rank part up to a higher weight, and a higher weight harms that part less. So a rough solve
 * alternates with measuring how sparse its residual is, and eta follows.
 */
final class EtaRule {
  /** Eta over the break-even weight is this, over the cube root of the residual's density. */
  private static final double SCALE = 0.62;

  /** The search starts here, which suits 7% outliers, and stays within the next two multiples. */
  private static final double FIRST_MULTIPLE = 2;

  private static final double LEAST_MULTIPLE = 1;
  private static final double MOST_MULTIPLE = 3;

  /** Iterations before the residual is first measured, and between later measurements. */
  private static final int FIRST_ITERATIONS = 10;

  private static final int LATER_ITERATIONS = 4;
  private static final int MOST_ROUNDS = 6;

  /** A relative change of eta below this moves the result by less than 0.1 dB. */
  private static final double SETTLED = 0.02;

  /** Residuals are clipped at this quantile, so that a few huge ones do not stand for all. */
  private static final double CLIP_QUANTILE = 0.995;

  /** Scattered outliers on real data reach down to about this value of {@link #scatter}. */
  private static final double SCATTERED = 0.8;

  /** True outliers are at least this many deviations of the noise in L. */
  private static final double LEAST_OUTLIER_SIZE = 2.5;

  /** A residual below this share of L may be no more than peaks that L has yet to reach. */
  private static final double UNFINISHED = 0.02;

  /** One residual in so many goes into the quantile: a prime, so as not to alias. */
  private static final int SAMPLING_STEP = 13;

  private final ConvexProblem problem;
  private final List<? extends NuclearNorm> norms;
  private final Tensor residual;
  private double rootMeanSquare;

  private EtaRule(ConvexProblem problem, List<? extends NuclearNorm> norms) {
    this.problem = problem;
    this.norms = norms;
    residual = problem.zeros();
  }

  /**
   * The weight that was given or else the data's own, recorded in the run.
   *
   * @param norms makes the objective's norms, for the problem or a smaller copy
   * @param thinnable how many of the first modes a smaller copy may thin out
   */
  static double choose(
      @Nullable Double given,
      ConvexProblem problem,
      Function<ConvexProblem, List<? extends NuclearNorm>> norms,
      int thinnable,
      Run run) {
    double eta;
    if (given != null) {
      eta = given;
    } else {
      ConvexProblem sample = EtaSample.of(problem, thinnable);
      double multiple = new EtaRule(sample, norms.apply(sample)).multiple();
      eta = multiple * breakEven(problem, norms.apply(problem));
    }
    run.parameter("eta", eta);
    return eta;
  }

  private static double breakEven(ConvexProblem problem, List<? extends NuclearNorm> norms) {
    double sum = 0;
    for (NuclearNorm norm : norms) {
      sum += breakEven(norm);
    }
    return sum / Math.sqrt(problem.observedShare());
  }

  private static double breakEven(NuclearNorm norm) {
    return norm.weight() / Math.sqrt((double) (norm.shortSide() + norm.longSide()));
  }

  private double multiple() {
    double breakEven = breakEven(problem, norms);
    double multiple = FIRST_MULTIPLE;
    var admm = new Admm(problem, norms, multiple * breakEven, 0);
    double clustering = 1;
    for (int round = 0; round < MOST_ROUNDS; round++) {
      for (int i = 0; i < (round == 0 ? FIRST_ITERATIONS : LATER_ITERATIONS); i++) {
        admm.iterate();
      }
      double density = density(admm.lowRank());
      if (round == 0
          && rootMeanSquare * problem.rootOfSize()
              > UNFINISHED * problem.referenceNorm(admm.lowRankNorm())) {
        // Measured once: at a lower eta the data's own edges join the residual, and cluster too.
        clustering = Math.pow(Math.min(1, scatter() / SCATTERED), 2);
      }
      double previous = multiple;
      multiple = Math.clamp(SCALE * clustering / Math.cbrt(density), LEAST_MULTIPLE, MOST_MULTIPLE);
      if (round == 0 && hasLeaked(admm.lowRank(), density)) {
        multiple = LEAST_MULTIPLE;
      }
      if (Math.abs(multiple - previous) < SETTLED * previous) {
        break;
      }
      admm.setEta(multiple * breakEven);
    }
    return multiple;
  }

  /**
   * Whether the residual is sparse only because L took in most of the outliers, or dense noise:
   * then what is left of them hardly stands out from the noise in L.
   */
  private boolean hasLeaked(Tensor lowRank, double density) {
    return density > 0
        && rootMeanSquare / Math.sqrt(density) < LEAST_OUTLIER_SIZE * noiseIn(lowRank);
  }

  /** The deviation of the dense noise that would give the least of the median singular values. */
  private double noiseIn(Tensor lowRank) {
    double noise = Double.POSITIVE_INFINITY;
    for (NuclearNorm norm : norms) {
      double[] values = norm.typicalValues(lowRank);
      noise = Math.min(noise, values[values.length / 2] / Math.sqrt((double) norm.longSide()));
    }
    return noise;
  }

  /**
   * Stores the clipped residual and returns its inverse kurtosis, {@code mean(r^2)^2 / mean(r^4)},
   * which needs no threshold and hardly sees small misfits. For outliers of equal size it is their
   * share, and for uniform ones 5/9 of it.
   */
  private double density(Tensor lowRank) {
    var magnitudes = new Magnitudes();
    forEachResidual(
        lowRank,
        Float.MAX_VALUE,
        (_, count, buffers, _) -> {
          synchronized (magnitudes) {
            for (int i = 0; i < count; i += SAMPLING_STEP) {
              magnitudes.add(buffers[0].get(i));
            }
          }
        });
    double[] totals =
        forEachResidual(
            lowRank,
            magnitudes.quantile(CLIP_QUANTILE),
            (offset, count, buffers, sums) -> {
              residual.write(offset, buffers[0], 0, count);
              sums[0] += buffers[0].dot(buffers[0], count);
              sums[1] += sumOfFourthPowers(buffers[0].doubles(), count);
            });
    double size = (double) problem.shape().size();
    rootMeanSquare = Math.sqrt(totals[0] / size);
    return totals[1] > 0 ? totals[0] * totals[0] / (totals[1] * size * problem.observedShare()) : 0;
  }

  private static double sumOfFourthPowers(double[] values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += values[i] * values[i] * values[i] * values[i];
    }
    return sum;
  }

  /** Runs a task of two sums that finds the clipped residual in its first buffer. */
  private double[] forEachResidual(Tensor lowRank, double limit, ConvexProblem.ChunkTask task) {
    return problem.forEachChunk(
        Precision.DOUBLE,
        2,
        2,
        (offset, count, buffers, sums) -> {
          problem.read(offset, buffers[0], count);
          lowRank.read(offset, buffers[1], 0, count);
          Proximal.in(Precision.DOUBLE).pull(buffers[0], buffers[1], 1, limit, buffers[0], count);
          task.run(offset, count, buffers, sums);
        });
  }

  /**
   * The spectral norm that the residual would have if it were scattered at random, over the one
   * that it has: near 0 for patches or moving objects, which are low-rank themselves. The largest
   * singular value is passed over: it is the outliers' mean, which the low-rank part resembles.
   */
  private double scatter() {
    double sum = 0;
    double weights = 0;
    for (NuclearNorm norm : norms) {
      double edge =
          rootMeanSquare * (Math.sqrt(norm.shortSide()) + Math.sqrt((double) norm.longSide()));
      double[] values = norm.typicalValues(residual);
      sum += breakEven(norm) * (values.length > 1 ? Math.min(1, edge / values[1]) : 1);
      weights += breakEven(norm);
    }
    return sum / weights;
  }
}
