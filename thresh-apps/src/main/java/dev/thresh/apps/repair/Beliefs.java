package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;
import java.util.Arrays;
import java.util.List;

/** What a round assumes, from the census of the one before: the maximisation step of EM. */
final class Beliefs {
  /** In damaged data, a deviation above this share of the range and twice the mean is damage. */
  private static final double MAX_DEVIATION = 1.0 / 30;

  /** The share of the total variance added to each component, since one may be constant. */
  private static final double RIDGE = 1e-3;

  /** The census is thinned as far as leaves it this many witnesses, and cells. */
  private static final int WITNESSES = 2000;

  static final int MIN_CENSUS = 1 << 15;

  /** The {@link #knee} is at least so many standard units out, and so many mean deviations. */
  private static final double KNEE_UNITS = 4;

  private static final double KNEE_DEVIATIONS = 8;

  private final ValueRange range;
  private final float minVariance;
  private final float maxVariance;
  private final float knee;
  private final Damage damage;
  private final int thinning;
  private final float[] channelVariances;
  private final List<Hypothesis> hypotheses;

  Beliefs(Grid grid, ValueRange range, Census census, Stage stage, boolean print) {
    minVariance = (float) (range.step() * range.step() / 12);
    this.range = range;
    double deviation = census.meanDeviation();
    knee = (float) Math.max(KNEE_UNITS / range.span(), KNEE_DEVIATIONS * deviation);
    damage = new Damage(census, range, stage, print);
    double witnesses =
        Arrays.stream(census.isolated).sum() * grid.cells / Math.max(1, census.cells);
    thinning =
        Math.max(1, (int) Math.min(witnesses / WITNESSES, (double) grid.cells / MIN_CENSUS)) | 1;
    Matrix covariance = shapeOf(census.scatter);
    channelVariances = new float[grid.channels];
    for (int channel = 0; channel < grid.channels; channel++) {
      channelVariances[channel] = (float) covariance.get(channel, channel);
    }
    hypotheses = Hypothesis.all(covariance, damage.cellShare());
    double cap = Math.max(MAX_DEVIATION / Math.sqrt(Fibres.mean(channelVariances)), 2 * deviation);
    maxVariance = damage.formsPatches() ? (float) (cap * cap) : 1;
  }

  /** A scatter matrix, given by its lower triangle, made definite and of determinant 1. */
  private static Matrix shapeOf(Matrix scatter) {
    Lapack.Eigen eigen = Lapack.eigen(scatter);
    double[] values = eigen.values();
    double ridge = RIDGE * values[0] + Float.MIN_NORMAL;
    double logMean =
        Arrays.stream(values).map(value -> Math.log(value + ridge)).sum() / values.length;
    double[] scales =
        Arrays.stream(values)
            .map(value -> Math.sqrt((value + ridge) / Math.exp(logMean)))
            .toArray();
    return eigen.vectors().scaleColumns(scales).gram();
  }

  ValueRange range() {
    return range;
  }

  /** The distance from the centre beyond which errors grow in proportion to it. */
  float knee() {
    return knee;
  }

  Damage damage() {
    return damage;
  }

  /** The census looks at one cell in this many. */
  int thinning() {
    return thinning;
  }

  List<Hypothesis> hypotheses() {
    return hypotheses;
  }

  float channelVariance(int channel) {
    return channelVariances[channel];
  }

  /** The variance of rounding to the data's step. */
  float minVariance() {
    return minVariance;
  }

  /** Without a cap, a patch of outliers would pass for rough texture. */
  float maxVariance() {
    return maxVariance;
  }
}
