package dev.thresh.solve.cp;

import dev.thresh.Workers;
import dev.thresh.contraction.CpTiling;
import dev.thresh.contraction.KhatriRao;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.linalg.kernel.Reweighting;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.Sample;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sweep of {@code rtd}: {@code psi(T - L)} contracted with probes in all modes but one. {@code
 * psi(r)} is {@code r} clamped to {@code clip}, and 0 from {@code cut} on.
 *
 * @param squares the squared entries of the probes, or null to skip the support and the histograms
 * @param toUnit takes the data to the model's units
 * @param mirrored whether a third of the cube stands for all of it
 */
record RtdPass(
    CpFactors model,
    CpFactors probes,
    @Nullable CpFactors squares,
    double clip,
    double cut,
    double toUnit,
    Precision precision,
    boolean mirrored)
    implements Pass<RtdPass.Sums> {
  /** The indices of a symmetric cube fall into this many groups, to match the blocks of a sweep. */
  private static final int GROUPS = 8;

  /** Shorter groups would save less than their thin gemms cost. */
  private static final int LEAST_GROUP = 12;

  /** The most times that one entry is sampled, so that a lone peak does not set the scale. */
  private static final int MOST_REPEATS = 200;

  static final class Sums implements Serializable {
    private static final long serialVersionUID = 1;

    final ModeSums images;

    /** The weights {@code psi(r) / r}, contracted with the squared probes. */
    final ModeSums support;

    /** A uniform sample of the residuals, and one in proportion to the model's square. */
    final Magnitudes plain = new Magnitudes();

    final Magnitudes weighted = new Magnitudes();

    /** The sums of {@code psi(r)} and of its square. */
    double total;

    double energy;

    long inliers;

    Sums(Box block, int rank) {
      images = new ModeSums(block, new int[] {rank, rank, rank}, Precision.DOUBLE);
      support = new ModeSums(block, new int[] {rank, rank, rank}, Precision.DOUBLE);
    }
  }

  /** A box that stands for {@code copies} boxes of the tensor. */
  private record Region(Box box, int copies) {}

  @Override
  public Sums visit(TensorSource data, Box block) {
    var sums = new Sums(block, probes.rank());
    List<Region> regions = mirrored ? thirds(data.shape(), block) : List.of(new Region(block, 1));
    long room = regions.stream().mapToLong(r -> CpTiling.of(r.box).tile().size()).max().orElse(0);
    Buffer residuals = Buffer.zeros(precision, room);
    Buffer work = Buffer.zeros(precision, room);
    Buffer ones = Buffer.zeros(precision, room);
    ones.fill(1, ones.length());
    double meanSquare = Math.pow(model.norm(), 2) / (double) data.shape().size();
    Reweighting kernels = Reweighting.in(precision);
    for (Region region : regions) {
      CpTiling tiling = CpTiling.of(region.box);
      var rebuilt = new KhatriRao(model.modes(), tiling, precision);
      var probed = new KhatriRao(probes.modes(), tiling, precision);
      var squared = squares == null ? null : new KhatriRao(squares.modes(), tiling, precision);
      for (Box tile : region.box.tiles(tiling.tile())) {
        Workers.checkCancelled();
        int count = tile.count();
        data.read(tile, work);
        rebuilt.moveTo(tile);
        rebuilt.expand(residuals);
        if (squared != null) {
          sample(data.shape(), tile, work, residuals, meanSquare, sums);
        }
        NoiseKernels.in(precision).subtract(work, toUnit, residuals, count);
        sums.inliers += (long) region.copies * kernels.psi(residuals, clip, cut, work, count);
        sums.total += region.copies * work.dot(ones, count);
        sums.energy += region.copies * work.dot(work, count);
        probed.moveTo(tile);
        probed.contract(region.copies, work, sums.images);
        if (squared != null) {
          kernels.huber(residuals, clip, cut, work, count);
          squared.moveTo(tile);
          squared.contract(region.copies, work, sums.support);
        }
      }
    }
    return sums;
  }

  private void sample(
      Shape shape, Box tile, Buffer values, Buffer lowRank, double meanSquare, Sums sums) {
    double credit = 0.5;
    for (int position : Sample.positions(shape, tile, Math.ceilDiv(shape.size(), Sample.SIZE))) {
      double low = lowRank.get(position);
      double residual = values.get(position) * toUnit - low;
      sums.plain.add(residual);
      credit += meanSquare > 0 ? Math.min(MOST_REPEATS, low * low / meanSquare) : 1;
      for (; credit >= 1; credit--) {
        sums.weighted.add(residual);
      }
    }
  }

  @Override
  public Sums merge(Sums total, Sums next) {
    total.images.plus(next.images);
    total.support.plus(next.support);
    total.plain.plus(next.plain);
    total.weighted.plus(next.weighted);
    total.total += next.total;
    total.energy += next.energy;
    total.inliers += next.inliers;
    return total;
  }

  /**
   * The block's part of the entries whose first index is in the earliest group of the three. Those
   * with one or two indices in later groups stand for three entries each.
   */
  private static List<Region> thirds(Shape cube, Box block) {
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
