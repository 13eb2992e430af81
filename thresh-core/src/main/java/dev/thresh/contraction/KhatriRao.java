package dev.thresh.contraction;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.List;

/**
 * Products between CP factors and one tile at a time. Not thread-safe.
 *
 * <p>A tile is taken as a near-square matrix. Only the Khatri-Rao products of its row modes and of
 * its column modes are formed, a few hundred rows each. One gemm then rebuilds the tile, and two
 * give its share of every mode's MTTKRP.
 */
public final class KhatriRao {
  private final List<Matrix> factors;
  private final int rank;
  private final Side rows;
  private final Side columns;
  private Box tile;

  /** Takes one factor a mode, each a whole matrix in double precision, and does not copy them. */
  public KhatriRao(List<Matrix> factors, CpTiling tiling, Precision precision) {
    this.factors = factors;
    rank = factors.getFirst().columns();
    tile = Box.whole(tiling.tile());
    rows = new Side(0, tiling.split(), tiling.tile(), precision);
    columns = new Side(tiling.split(), factors.size(), tiling.tile(), precision);
  }

  /** Makes a tile the one that the other methods work on. */
  public void moveTo(Box next) {
    tile = next;
    rows.multiplyOut();
    columns.multiplyOut();
  }

  /** Sets {@code values} to the tile's part of the sum of the components. */
  public void expand(Buffer values) {
    Blas.gemm(1, rows.product(), columns.product().transpose(), 0, asMatrix(values));
  }

  /**
   * Adds {@code scale} times the tile's MTTKRP to sums in double precision: in each mode, the
   * values contracted with all the other modes' factors.
   */
  public void contract(double scale, Buffer values, ModeSums sums) {
    rows.collect(scale, asMatrix(values), columns.product(), sums);
    columns.collect(scale, asMatrix(values).transpose(), rows.product(), sums);
  }

  private Matrix asMatrix(Buffer values) {
    return Matrix.of(values, rows.height(), columns.height());
  }

  /** Modes {@code from} up to {@code to}. Level {@code k} multiplies out the first k + 1. */
  private final class Side {
    private final int from;
    private final int to;
    private final Buffer[] levels;
    private final Buffer product;
    private final Buffer projected;
    private final Buffer wide;
    private final Buffer share;

    Side(int from, int to, Shape largest, Precision precision) {
      this.from = from;
      this.to = to;
      levels = new Buffer[to - from];
      for (int mode = from; mode < to; mode++) {
        levels[mode - from] = Buffer.zeros(Precision.DOUBLE, largest.size(from, mode + 1) * rank);
      }
      Buffer last = levels[levels.length - 1];
      boolean single = precision == Precision.SINGLE;
      product = single ? Buffer.zeros(precision, last.length()) : last;
      projected = Buffer.zeros(precision, last.length());
      wide = single ? Buffer.zeros(Precision.DOUBLE, last.length()) : projected;
      share = Buffer.zeros(Precision.DOUBLE, last.length());
    }

    int height() {
      return (int) tile.shape().size(from, to);
    }

    Matrix product() {
      return Matrix.of(product, height(), rank);
    }

    void multiplyOut() {
      factors.get(from).buffer().copyTo(start(from), levels[0], 0, tile.length(from) * rank);
      for (int mode = from + 1; mode < to; mode++) {
        int earlier = (int) tile.shape().size(from, mode);
        for (int row = 0; row < earlier; row++) {
          extend(mode, row);
        }
      }
      if (product.precision() == Precision.SINGLE) {
        levels[levels.length - 1].copyTo(0, product, 0, height() * rank);
      }
    }

    /** Multiplies one row of the previous level by each of the tile's rows of a factor. */
    private void extend(int mode, int row) {
      double[] before = levels[mode - from - 1].doubles();
      double[] after = levels[mode - from].doubles();
      double[] factor = factors.get(mode).buffer().doubles();
      int count = tile.length(mode) * rank;
      int start = start(mode);
      int at = row * count;
      for (int j = 0; j < rank; j++) {
        double earlier = before[row * rank + j];
        for (int i = j; i < count; i += rank) {
          after[at + i] = earlier * factor[start + i];
        }
      }
    }

    /** Contracts the other side by gemm, then peels this side's modes off, last first. */
    void collect(double scale, Matrix values, Matrix other, ModeSums sums) {
      Blas.gemm(scale, values, other, 0, Matrix.of(projected, height(), rank));
      if (projected.precision() == Precision.SINGLE) {
        projected.copyTo(0, wide, 0, height() * rank);
      }
      for (int mode = to - 1; mode > from; mode--) {
        share.fill(0, tile.length(mode) * rank);
        int earlier = (int) tile.shape().size(from, mode);
        for (int row = 0; row < earlier; row++) {
          peel(mode, row);
        }
        sums.rows(mode, tile).add(1, Matrix.of(share, tile.length(mode), rank));
      }
      sums.rows(from, tile).add(1, Matrix.of(wide, tile.length(from), rank));
    }

    /** The adjoint of {@link #extend}, in place: a row's result lands on numbers already read. */
    private void peel(int mode, int row) {
      double[] before = levels[mode - from - 1].doubles();
      double[] factor = factors.get(mode).buffer().doubles();
      double[] values = wide.doubles();
      double[] sum = share.doubles();
      int count = tile.length(mode) * rank;
      int start = start(mode);
      int at = row * count;
      for (int j = 0; j < rank; j++) {
        double earlier = before[row * rank + j];
        double contracted = 0;
        for (int i = j; i < count; i += rank) {
          sum[i] += earlier * values[at + i];
          contracted += factor[start + i] * values[at + i];
        }
        values[row * rank + j] = contracted;
      }
    }

    private int start(int mode) {
      return tile.start(mode) * rank;
    }
  }
}
