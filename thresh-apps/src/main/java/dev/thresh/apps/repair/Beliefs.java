package dev.thresh.apps.repair;

import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import java.util.List;

/**
 * How much damage of which kind a round expects, and how the channels of sound residuals vary
 * together: the maximisation step of EM. Immutable.
 *
 * <p>Left to itself, EM would explain the finest details of clean data as outliers. So a share of
 * outliers is believed only as far as isolated gross residuals bear it out, which details lack.
 */
final class Beliefs {
  /** At least one outlier in this many is gross and isolated, even when half the data is hit. */
  private static final double OUTLIERS_PER_WITNESS = 10;

  private static final double MIN_SHARE = 1e-9;
  private static final double MAX_SHARE = 0.6;

  /** Above this share the data is plainly damaged, and stuck values and clusters are looked for. */
  private static final double PLAIN_SHARE = 0.002;

  /** A stuck value in a crowd is trusted as if sound ones piled up over this share of the range. */
  private static final double CROWD_WIDTH = 0.25;

  /** In damaged data, a deviation above this share of the range and twice the mean is damage. */
  private static final double MAX_DEVIATION = 1.0 / 30;

  /** The share of outliers in each company starts from the overall one, with this weight. */
  private static final double COMPANY_PRIOR = 20;

  private static final double MAX_COMPANY_SHARE = 0.97;

  /** The share of the total variance added to each component, since one may be constant. */
  private static final double RIDGE = 1e-3;

  /** The census is thinned as far as leaves it this many witnesses, and cells. */
  private static final int WITNESSES = 2000;

  private static final int MIN_CENSUS = 1 << 15;

  private final float step;
  private final double deviation;
  private final double share;
  private final int thinning;
  private final Matrix covariance;
  private final float[] channelVariances;
  private final List<Hypothesis> hypotheses;

  /** By company and then by kind. */
  private final float[] trust;

  /** What follows from a census; an empty one gives belief in no damage at all. */
  Beliefs(Grid grid, float step, Census census, double deviation) {
    this.step = step;
    this.deviation = deviation;
    double[] densities = new double[Kind.COUNT];
    share = estimateDensities(census, densities);
    trust = new float[census.accompanied.length * Kind.COUNT];
    for (int company = 0; company < census.accompanied.length; company++) {
      double local =
          (census.accompaniedDoubts[company] + COMPANY_PRIOR * share)
              / (census.accompanied[company] + COMPANY_PRIOR);
      local =
          share > PLAIN_SHARE && company > 0 ? Math.clamp(local, share, MAX_COMPANY_SHARE) : share;
      for (int kind = 0; kind < Kind.COUNT; kind++) {
        trust[company * Kind.COUNT + kind] =
            (float) ((1 - local) / local * share / densities[kind]);
      }
    }
    double witnesses = 0;
    for (double count : census.isolated) {
      witnesses += count * grid.cells / Math.max(1, census.cells);
    }
    thinning =
        Math.max(1, (int) Math.min(witnesses / WITNESSES, (double) grid.cells / MIN_CENSUS)) | 1;
    covariance = shapeOf(census.scatter);
    channelVariances = new float[grid.channels];
    for (int channel = 0; channel < grid.channels; channel++) {
      channelVariances[channel] = (float) covariance.get(channel, channel);
    }
    hypotheses = Hypothesis.all(covariance);
  }

  /** Fills in the density of outliers at each kind of value, and returns their share. */
  private double estimateDensities(Census census, double[] densities) {
    double scattered = Math.min(MAX_SHARE, shareOf(census, Kind.ORDINARY) + MIN_SHARE);
    double total = scattered;
    densities[Kind.ORDINARY] = scattered;
    densities[Kind.UNKNOWN] = Double.POSITIVE_INFINITY;
    densities[Kind.WILD] = 1;
    densities[Kind.CORRUPTED] = 1;
    for (int kind = Kind.LEAST; kind < Kind.COUNT; kind += 2) {
      double stuck = shareOf(census, kind);
      total += stuck;
      // A lone spike is often the greatest value, and is then the only witness there is.
      densities[kind] = scattered + stuck / (stuck > PLAIN_SHARE ? step : 1);
      densities[kind + Kind.CROWDED] = scattered + (stuck > PLAIN_SHARE ? stuck / CROWD_WIDTH : 0);
    }
    return Math.min(MAX_SHARE, total);
  }

  private static double shareOf(Census census, int kind) {
    double suspected = Math.max(census.doubted[kind], census.gross[kind]);
    return Math.min(suspected, OUTLIERS_PER_WITNESS * census.isolated[kind])
        / Math.max(1, census.known);
  }

  /** A scatter matrix, given by its lower triangle, made definite and of determinant 1. */
  private static Matrix shapeOf(Matrix scatter) {
    Lapack.Eigen eigen = Lapack.eigen(scatter);
    double[] values = eigen.values();
    double ridge = RIDGE * values[0] + Float.MIN_NORMAL;
    double logMean = 0;
    for (double value : values) {
      logMean += Math.log(value + ridge) / values.length;
    }
    double[] scales = new double[values.length];
    for (int i = 0; i < scales.length; i++) {
      scales[i] = Math.sqrt((values[i] + ridge) / Math.exp(logMean));
    }
    return eigen.vectors().scaleColumns(scales).gram();
  }

  float step() {
    return step;
  }

  /** The share of the known entries that is corrupted, wild ones aside. */
  double share() {
    return share;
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

  float trust(byte kind, int company) {
    return trust[company * Kind.COUNT + kind];
  }

  /** The variance of rounding to the data's step. */
  float minVariance() {
    return step * step / 12;
  }

  /** Without a cap, a block of random values would pass for rough texture. */
  float maxVariance() {
    double mean = 0;
    for (float variance : channelVariances) {
      mean += variance / channelVariances.length;
    }
    double cap = Math.max(MAX_DEVIATION / Math.sqrt(mean), 2 * deviation);
    return share > PLAIN_SHARE ? (float) (cap * cap) : 1;
  }
}
