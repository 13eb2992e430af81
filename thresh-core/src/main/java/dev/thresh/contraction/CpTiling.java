package dev.thresh.contraction;

import dev.thresh.sweep.pass.Blocks;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;

/**
 * How a block is cut for products with CP factors.
 *
 * @param tile the largest tile
 * @param split a tile is a matrix whose rows run over the modes before this one
 */
public record CpTiling(Shape tile, int split) {
  /** Leaves a tile at least 64 rows, while a row is still a long run of memory. */
  private static final int MOST_COLUMNS = Blocks.TILE_ENTRIES / 64;

  /** The squarest tiles, since the work outside gemm grows with their rows plus their columns. */
  public static CpTiling of(Box block) {
    CpTiling best = splitAt(block.shape(), 1);
    for (int split = 2; split < block.shape().order(); split++) {
      CpTiling other = splitAt(block.shape(), split);
      best = other.overhead() < best.overhead() ? other : best;
    }
    return best;
  }

  private static CpTiling splitAt(Shape block, int split) {
    int[] lengths = block.lengths();
    int room = MOST_COLUMNS;
    int entries = 1;
    for (int mode = lengths.length - 1; mode >= 0; mode--) {
      room = mode == split - 1 ? Blocks.TILE_ENTRIES / entries : room;
      lengths[mode] = Math.min(room, lengths[mode]);
      room /= lengths[mode];
      entries *= lengths[mode];
    }
    return new CpTiling(Shape.of(lengths), split);
  }

  private double overhead() {
    return 1.0 / (double) tile.size(0, split) + 1.0 / (double) tile.size(split, tile.order());
  }
}
