package dev.thresh.contraction;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;

/**
 * The partial products between a Tucker core and the tiles of one block. Not thread-safe.
 *
 * <p>Stage {@code k} is laid out as [ranks of modes k and later, tile indices of earlier modes].
 * One gemm contracts its first index and appends mode {@code k}'s, which gives the next stage, so
 * no mode needs a transposition or a batch of thin products. Stage 0 is the core and the last stage
 * is the tile. Loops over the modes nest, so nothing is computed twice.
 */
public final class TuckerChain {
  /** A mode's range in a tile is a side of a gemm, which runs poorly below about this. */
  private static final int RANGE = 8;

  /** With a core this many times a slice, gemm sets the pace, and it prefers larger tiles. */
  private static final int LARGE_STAGE = 4;

  private static final int LONG_RANGE = 24;

  /** A tile reads a factor's rows for its range, so past this the other modes grow first. */
  private static final int LONG_ENOUGH = 512;

  /**
   * Gemm packs a stage faster as it lies than transposed. That outweighs transposing the product
   * when the product is so many times smaller.
   */
  private static final int NARROWING = 8;

  private static final int SHORT_RANGE = 3;

  private final List<Matrix> factors;
  private final Shape ranks;
  private final Buffer[] stages;

  /**
   * A chain from a row-major core to tiles up to a given shape, all in one precision.
   *
   * @param storage gives a buffer of at least some length
   */
  public TuckerChain(Buffer core, List<Matrix> factors, Shape tile, LongFunction<Buffer> storage) {
    this.factors = factors;
    int order = factors.size();
    int[] columns = new int[order];
    for (int mode = 0; mode < order; mode++) {
      columns[mode] = factors.get(mode).columns();
    }
    ranks = Shape.of(columns);
    stages = new Buffer[order + 1];
    stages[0] = core;
    for (int k = 1; k <= order; k++) {
      stages[k] = storage.apply(ranks.size(k, order) * tile.size(0, k));
    }
  }

  /** The shape of the tiles in which to walk a block. */
  public static Shape tileShape(Box block, int[] ranks) {
    int order = ranks.length;
    int[] lengths = new int[order];
    // Each step in a mode reads its whole stage, so the larger that is beside the entries that one
    // index yields, the more indices a step must take.
    long reserved = 1;
    double stage = 1;
    boolean large = false;
    for (int mode = order - 1; mode >= 0; mode--) {
      stage *= ranks[mode] / (mode == order - 1 ? 1.0 : block.length(mode + 1));
      int range =
          stage * RANGE <= 1 ? 1 : stage < LARGE_STAGE || mode == order - 1 ? RANGE : LONG_RANGE;
      large |= range == LONG_RANGE && mode == 0 && order > 2;
      lengths[mode] =
          Math.clamp(Blocks.TILE_ENTRIES / reserved, 1, Math.min(range, block.length(mode)));
      reserved *= lengths[mode];
    }
    // A tile costs some twenty BLAS calls here, which measures worse than spilling from the cache.
    long entries = (large ? 4L : 2L) * Blocks.TILE_ENTRIES;
    for (int longest : new int[] {LONG_ENOUGH, Integer.MAX_VALUE}) {
      for (int mode = order - 1; mode >= 0; mode--) {
        reserved /= lengths[mode];
        lengths[mode] = Math.clamp(entries / reserved, 1, Math.min(longest, block.length(mode)));
        reserved *= lengths[mode];
      }
    }
    return Shape.of(lengths);
  }

  /** Computes every tile of a block. */
  public void rebuild(Box box, int mode, Shape tile, BiConsumer<Box, Buffer> visitor) {
    if (mode == factors.size()) {
      Workers.checkCancelled();
      visitor.accept(box, stages[mode]);
      return;
    }
    for (Box part : box.split(mode, tile.length(mode))) {
      expand(mode, part);
      rebuild(part, mode + 1, tile, visitor);
    }
  }

  /** The storage of a stage. */
  public Buffer stage(int k) {
    return stages[k];
  }

  /** A mode's stage, with one row for each of the mode's ranks. */
  public Matrix before(int mode, Box box) {
    return Matrix.of(stages[mode], ranks.length(mode), rest(mode, box));
  }

  /** The next stage, with one column for each of the box's indices in the mode. */
  public Matrix after(int mode, Box box) {
    return Matrix.of(stages[mode + 1], rest(mode, box), box.length(mode));
  }

  /** Computes the next stage for the box's range in a mode. */
  public void expand(int mode, Box box) {
    if (ranks.length(mode) < SHORT_RANGE * box.length(mode) || ranks.length(mode) < LONG_RANGE) {
      Blas.gemm(1, before(mode, box).transpose(), rows(mode, box).transpose(), 0, after(mode, box));
    } else {
      rows(mode, box).times(before(mode, box)).transpose().copyTo(after(mode, box));
    }
  }

  /** The adjoint of {@link #expand}: projects the next stage back, into or onto the mode's. */
  public void contract(int mode, Box box, boolean add) {
    Matrix target = before(mode, box);
    if (add || box.length(mode) < NARROWING * ranks.length(mode)) {
      Blas.gemm(1, rows(mode, box).transpose(), after(mode, box).transpose(), add ? 1 : 0, target);
    } else {
      after(mode, box).times(rows(mode, box)).transpose().copyTo(target);
    }
  }

  private Matrix rows(int mode, Box box) {
    return factors.get(mode).rows(box.start(mode), box.end(mode));
  }

  private int rest(int mode, Box box) {
    return (int) (ranks.size(mode + 1, ranks.order()) * box.shape().size(0, mode));
  }
}
