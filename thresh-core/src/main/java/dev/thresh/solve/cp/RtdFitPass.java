package dev.thresh.solve.cp;

import dev.thresh.contraction.KhatriRao;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.kernel.Reweighting;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.Sample;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;

/**
 * The sweep that judges a CP model: its loss, gradient and curvature, and its residuals' sizes.
 *
 * @param squares the squared entries of the model's unit columns
 * @param meanSquare the mean square of the model's entries
 * @param earlier the threshold of the previous model, under which the two can be compared
 */
record RtdFitPass(
    RtdTiles tiles,
    CpFactors squares,
    double meanSquare,
    RtdThreshold threshold,
    RtdThreshold earlier)
    implements Pass<RtdFitPass.Summary> {
  /** The most times that one entry is sampled, so that a lone peak does not set the scale. */
  private static final int MOST_REPEATS = 200;

  /** See {@link RtdFit} for the meaning of each sum. */
  static final class Summary implements Serializable {
    private static final long serialVersionUID = 1;

    final ModeSums gradient;
    final ModeSums support;
    final Magnitudes plain = new Magnitudes();
    final Magnitudes weighted = new Magnitudes();
    double loss;
    double earlierLoss;
    double energy;
    long inliers;

    Summary(Box block, int rank) {
      gradient = RtdTiles.sums(block, rank);
      support = RtdTiles.sums(block, rank);
    }
  }

  @Override
  public Summary visit(TensorSource data, Box block) {
    var summary = new Summary(block, squares.rank());
    tiles.visit(
        data, block, (region, product) -> new Tally(data.shape(), region, product, summary, this));
    return summary;
  }

  @Override
  public Summary merge(Summary total, Summary next) {
    total.gradient.plus(next.gradient);
    total.support.plus(next.support);
    total.plain.plus(next.plain);
    total.weighted.plus(next.weighted);
    total.loss += next.loss;
    total.earlierLoss += next.earlierLoss;
    total.energy += next.energy;
    total.inliers += next.inliers;
    return total;
  }

  /** Adds the tiles of one region to a summary. */
  private static final class Tally implements RtdTiles.Visitor {
    private final Shape shape;
    private final int copies;
    private final KhatriRao product;
    private final KhatriRao squares;
    private final Summary sums;
    private final RtdFitPass pass;
    private final Reweighting kernels;
    private double credit;

    Tally(Shape shape, RtdTiles.Region region, KhatriRao product, Summary sums, RtdFitPass pass) {
      this.shape = shape;
      this.product = product;
      this.sums = sums;
      this.pass = pass;
      copies = region.copies();
      squares = new KhatriRao(pass.squares.modes(), region.tiling(), pass.tiles.precision());
      kernels = Reweighting.in(pass.tiles.precision());
    }

    @Override
    public void accept(Box tile, Buffer values, Buffer lowRank) {
      int count = tile.count();
      sample(tile, values, lowRank);
      kernels.subtract(values, pass.tiles.toUnit(), lowRank, count);
      RtdThreshold threshold = pass.threshold;
      Buffer work = lowRank;
      Loss loss = pull(values, threshold, work, count);
      product.contract(copies, work, sums.gradient);
      sums.loss += copies * loss.value;
      sums.energy += copies * loss.energy;
      sums.inliers += (long) copies * loss.inliers;
      boolean same = pass.earlier.clip() == threshold.clip();
      sums.earlierLoss += copies * (same ? loss : pull(values, pass.earlier, work, count)).value;
      kernels.huber(values, threshold.clip(), threshold.cut(), work, count);
      squares.moveTo(tile);
      squares.contract(copies, work, sums.support);
    }

    private record Loss(double value, double energy, int inliers) {}

    private Loss pull(Buffer residuals, RtdThreshold threshold, Buffer pulls, int count) {
      int inliers = kernels.pull(residuals, threshold.clip(), threshold.cut(), pulls, count);
      double energy = pulls.dot(pulls, count);
      double cutLoss = (count - inliers) * threshold.ceiling();
      return new Loss(pulls.dot(residuals, count) - energy / 2 + cutLoss, energy, inliers);
    }

    /** The weighted histogram takes an entry as often as the model's square there is the mean. */
    private void sample(Box tile, Buffer values, Buffer lowRank) {
      double perSquare = pass.meanSquare > 0 ? 1 / pass.meanSquare : 0;
      double toUnit = pass.tiles.toUnit();
      for (int position : Sample.positions(shape, tile, Math.ceilDiv(shape.size(), Sample.SIZE))) {
        double low = lowRank.get(position);
        double residual = values.get(position) * toUnit - low;
        sums.plain.add(residual);
        credit += low * low * perSquare < MOST_REPEATS ? low * low * perSquare : MOST_REPEATS;
        for (; credit >= 1; credit--) {
          sums.weighted.add(residual);
        }
      }
    }
  }
}
