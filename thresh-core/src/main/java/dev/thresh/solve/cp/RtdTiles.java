package dev.thresh.solve.cp;

import dev.thresh.Workers;
import dev.thresh.contraction.CpTiling;
import dev.thresh.contraction.KhatriRao;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Walks a block of the data beside a model of it, for the passes of the CP solvers.
 *
 * @param toUnit takes the data to the model's units
 * @param symmetric whether to visit only a third of a symmetric cube, counting tiles several times
 */
record RtdTiles(CpFactors model, double toUnit, Precision precision, boolean symmetric)
    implements Serializable {
  /** The indices of a symmetric cube fall into this many groups, to match the blocks of a sweep. */
  private static final int GROUPS = 8;

  /** Shorter groups would save less than their thin gemms cost. */
  private static final int LEAST_GROUP = 12;

  /** A box that stands for {@code copies} boxes of the tensor, and the way to cut it. */
  record Region(Box box, int copies, CpTiling tiling) {
    Region(Box box, int copies) {
      this(box, copies, CpTiling.of(box));
    }
  }

  /** What a pass does with the tiles of one region. */
  @FunctionalInterface
  interface Visitor {
    /** Gets the data in its own units and the model, and may change both. */
    void accept(Box tile, Buffer values, Buffer lowRank);
  }

  /** Makes the visitor of a region, given the model's product, which follows the tiles. */
  @FunctionalInterface
  interface Visitors {
    Visitor of(Region region, KhatriRao product);
  }

  void visit(TensorSource data, Box block, Visitors visitors) {
    List<Region> regions = symmetric ? regions(data.shape(), block) : List.of(new Region(block, 1));
    long room = 0;
    for (Region region : regions) {
      room = Math.max(room, region.tiling.tile().size());
    }
    Buffer values = Buffer.zeros(precision, room);
    Buffer lowRank = Buffer.zeros(precision, room);
    for (Region region : regions) {
      var product = new KhatriRao(model.modes(), region.tiling, precision);
      Visitor visitor = visitors.of(region, product);
      for (Box tile : region.box.tiles(region.tiling.tile())) {
        Workers.checkCancelled();
        data.read(tile, values);
        product.moveTo(tile);
        product.expand(lowRank);
        visitor.accept(tile, values, lowRank);
      }
    }
  }

  /** Zeros for the MTTKRP of a block with so many components. */
  static ModeSums sums(Box block, int rank) {
    int[] columns = new int[block.shape().order()];
    Arrays.fill(columns, rank);
    return new ModeSums(block, columns, Precision.DOUBLE);
  }

  /**
   * The block's part of the entries whose first index is in the earliest group of the three. Those
   * with one or two indices in later groups stand for three entries each.
   */
  private static List<Region> regions(Shape cube, Box block) {
    int n = cube.length(0);
    List<Region> regions = new ArrayList<>();
    for (Box slab : Box.whole(cube).split(0, Math.max(LEAST_GROUP, Math.ceilDiv(n, GROUPS)))) {
      int from = slab.start(0);
      int to = slab.end(0);
      addOverlap(regions, block, 1, new int[] {from, from, from}, new int[] {to, to, to});
      addOverlap(regions, block, 3, new int[] {from, from, to}, new int[] {to, to, n});
      addOverlap(regions, block, 3, new int[] {from, to, to}, new int[] {to, n, n});
    }
    return regions;
  }

  private static void addOverlap(
      List<Region> regions, Box block, int copies, int[] starts, int[] ends) {
    Box overlap = block;
    for (int mode = 0; mode < starts.length; mode++) {
      int from = Math.max(starts[mode], block.start(mode));
      int to = Math.min(ends[mode], block.end(mode));
      if (from >= to) {
        return;
      }
      overlap = overlap.with(mode, from, to);
    }
    regions.add(new Region(overlap, copies));
  }
}
