package dev.thresh.solve.cp;

import dev.thresh.contraction.KhatriRao;
import dev.thresh.linalg.kernel.Reweighting;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;

/**
 * The sweep of the power method. It deflates the data by a model, thresholds what is left, and
 * contracts that with every probe in all modes but one.
 */
record RtdProbePass(RtdTiles tiles, RtdThreshold threshold, CpFactors probes)
    implements Pass<RtdProbePass.Summary> {
  /** The contractions, and the sum of the squares of what was contracted. */
  static final class Summary implements Serializable {
    private static final long serialVersionUID = 1;

    final ModeSums images;
    double energy;

    Summary(ModeSums images) {
      this.images = images;
    }
  }

  @Override
  public Summary visit(TensorSource data, Box block) {
    var summary = new Summary(RtdTiles.sums(block, probes.rank()));
    tiles.visit(data, block, (region, _) -> visitor(region, summary));
    return summary;
  }

  private RtdTiles.Visitor visitor(RtdTiles.Region region, Summary summary) {
    var product = new KhatriRao(probes.modes(), region.tiling(), tiles.precision());
    Reweighting kernels = Reweighting.in(tiles.precision());
    return (tile, values, lowRank) -> {
      kernels.subtract(values, tiles.toUnit(), lowRank, tile.count());
      kernels.pull(values, threshold.clip(), threshold.cut(), lowRank, tile.count());
      summary.energy += region.copies() * lowRank.dot(lowRank, tile.count());
      product.moveTo(tile);
      product.contract(region.copies(), lowRank, summary.images);
    };
  }

  @Override
  public Summary merge(Summary total, Summary next) {
    total.images.plus(next.images);
    total.energy += next.energy;
    return total;
  }
}
