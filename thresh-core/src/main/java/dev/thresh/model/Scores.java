package dev.thresh.model;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.SliceAdder;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import dev.thresh.tensor.modes.Separable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How anomalous each slice of each mode is, and the largest outliers. Both are measured against
 * each entry's own noise. A slice with nothing observed scores 0. Immutable.
 */
public final class Scores {
  /** How many outliers are listed. */
  static final int LARGEST = 1000;

  private static final int OBSERVED = 0;
  private static final int OUTLIERS = 1;
  private static final int DISTANCE = 2;

  /**
   * A slice's noise is its own up to this quantile of its mode's, plus so many interquartile
   * ranges.
   */
  private static final double USUAL = 0.85;

  private static final double FENCE = 1.5;

  private final Shape shape;
  private final Separable variances;
  private final List<Matrix> sums = new ArrayList<>();
  private final double[] totals = new double[3];
  private final double[] fences;
  private final Tally tally;

  /** Scores a split in one sweep. */
  public static Scores of(Sweeper data, Split split) {
    return of(data, split, new Decomposition.Outputs(null, null), LARGEST);
  }

  /** Scores a split in one sweep, and shows {@code also} each tile on the way. */
  static Scores of(Sweeper data, Split split, Decomposition.Outputs also, int listed) {
    return new Scores(
        split.noise(data.shape()).slices(), data.run(new Scoring(split, also, listed)));
  }

  private Scores(Separable variances, Tally tally) {
    this.variances = variances;
    this.tally = tally;
    shape = variances.shape();
    fences = new double[shape.order()];
    for (int mode = 0; mode < shape.order(); mode++) {
      sums.add(tally.sums.total(mode, shape));
      double[] sorted = variances.mode(mode).clone();
      Arrays.sort(sorted);
      double range = sorted[3 * sorted.length / 4] / sorted[sorted.length / 4];
      fences[mode] = sorted[(int) (USUAL * sorted.length)] * Math.pow(range, FENCE);
    }
    for (int index = 0; index < shape.length(0); index++) {
      for (int quantity = 0; quantity < totals.length; quantity++) {
        totals[quantity] += sums.getFirst().get(index, quantity);
      }
    }
  }

  /** The shape of the tensor scored. */
  public Shape shape() {
    return shape;
  }

  /**
   * The slice's mean distance from the low-rank part in deviations of the noise, over that of the
   * whole tensor: 1 is ordinary. A slice that is far noisier than any usual one of its mode scores
   * high for that. Infinite entries show only in {@link #outlierShare}.
   */
  public double score(int mode, int index) {
    double past = Math.max(1, variances.get(mode, index) / fences[mode]);
    // The factors' geometric mean is 1, so far past the fence this is the slice's whole factor.
    double unusual = Math.sqrt(past * Math.clamp(fences[mode], 1, past));
    return unusual * ratio(mean(DISTANCE, mode, index), ratio(totals[DISTANCE], totals[OBSERVED]));
  }

  /** The share of the slice's observed entries that are in the sparse part. */
  public double outlierShare(int mode, int index) {
    return mean(OUTLIERS, mode, index);
  }

  /** The share of all observed entries that are in the sparse part. */
  public double outlierFraction() {
    return ratio(totals[OUTLIERS], totals[OBSERVED]);
  }

  /** The outliers of the largest deviations, largest first and 1000 at most. */
  public List<Outlier> largestOutliers() {
    return tally.largest.list();
  }

  private double mean(int quantity, int mode, int index) {
    return ratio(sums.get(mode).get(index, quantity), sums.get(mode).get(index, OBSERVED));
  }

  private static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
  }

  private record Tally(ModeSums sums, LargestOutliers largest) implements Serializable {}

  private record Scoring(Split split, Decomposition.Outputs outputs, int listed)
      implements Pass<Tally> {
    @Override
    public Tally visit(TensorSource data, Box block) {
      Precision precision = split.precision();
      Residuals kernels = Residuals.in(precision);
      NoiseKernels standard = NoiseKernels.in(precision);
      var adder = new SliceAdder(block, 3, precision);
      var largest = new LargestOutliers(listed);
      split.measure(
          data,
          block,
          (tile, values, lowRank, sparse, deviations) -> {
            int count = tile.count();
            outputs.write(tile, lowRank, sparse);
            standard.divide(sparse, deviations, sparse, count);
            largest.add(tile, values, lowRank, sparse);
            kernels.distances(values, lowRank, lowRank, count);
            standard.divide(lowRank, deviations, lowRank, count);
            adder.add(DISTANCE, tile, lowRank);
            kernels.flagNonZero(sparse, sparse, count);
            adder.add(OUTLIERS, tile, sparse);
            kernels.flagKnown(values, values, count);
            adder.add(OBSERVED, tile, values);
          });
      return new Tally(adder.sums(), largest);
    }

    @Override
    public Tally merge(Tally total, Tally next) {
      total.sums.plus(next.sums);
      total.largest.plus(next.largest);
      return total;
    }
  }
}
