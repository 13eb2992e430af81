package dev.thresh.model;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Residuals;
import dev.thresh.sweep.ModeSums;
import dev.thresh.sweep.Pass;
import dev.thresh.sweep.SliceAdder;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.List;

/** How anomalous each slice of each mode is. A slice with nothing observed scores 0. Immutable. */
public final class Scores {
  private static final int OBSERVED = 0;
  private static final int OUTLIERS = 1;
  private static final int DISTANCE = 2;

  private final Shape shape;
  private final List<Matrix> sums = new ArrayList<>();
  private final double[] totals = new double[3];

  /** Scores a split in one sweep. */
  public static Scores of(Sweeper data, Split split) {
    return of(data, split, new Decomposition.Outputs(null, null));
  }

  /** Scores a split in one sweep, and shows {@code also} each tile on the way. */
  static Scores of(Sweeper data, Split split, Decomposition.Outputs also) {
    return new Scores(data.shape(), data.run(new Scoring(split, also)));
  }

  private Scores(Shape shape, ModeSums all) {
    this.shape = shape;
    for (int mode = 0; mode < shape.order(); mode++) {
      sums.add(all.total(mode, shape));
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
   * The slice's mean distance from the low-rank part, over the mean distance of the whole tensor: 1
   * is ordinary. Infinite entries show only in {@link #outlierShare}.
   */
  public double score(int mode, int index) {
    return ratio(mean(DISTANCE, mode, index), ratio(totals[DISTANCE], totals[OBSERVED]));
  }

  /** The share of the slice's observed entries that are in the sparse part. */
  public double outlierShare(int mode, int index) {
    return mean(OUTLIERS, mode, index);
  }

  /** The share of all observed entries that are in the sparse part. */
  public double outlierFraction() {
    return ratio(totals[OUTLIERS], totals[OBSERVED]);
  }

  private double mean(int quantity, int mode, int index) {
    return ratio(sums.get(mode).get(index, quantity), sums.get(mode).get(index, OBSERVED));
  }

  private static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
  }

  private record Scoring(Split split, Decomposition.Outputs outputs) implements Pass<ModeSums> {
    @Override
    public ModeSums visit(TensorSource data, Box block) {
      Precision precision = split.precision();
      Residuals kernels = Residuals.in(precision);
      var adder = new SliceAdder(block, 3, precision);
      split.visit(
          data,
          block,
          (Box tile, Buffer values, Buffer lowRank, Buffer sparse) -> {
            outputs.write(tile, lowRank, sparse);
            kernels.distances(values, lowRank, lowRank, tile.count());
            adder.add(DISTANCE, tile, lowRank);
            kernels.flagNonZero(sparse, sparse, tile.count());
            adder.add(OUTLIERS, tile, sparse);
            kernels.flagKnown(values, values, tile.count());
            adder.add(OBSERVED, tile, values);
          });
      return adder.sums();
    }

    @Override
    public ModeSums merge(ModeSums total, ModeSums next) {
      return total.plus(next);
    }
  }
}
