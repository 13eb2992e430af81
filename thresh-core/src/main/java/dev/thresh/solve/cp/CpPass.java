package dev.thresh.solve.cp;

import dev.thresh.contraction.CpTiling;
import dev.thresh.contraction.KhatriRao;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Workspaces;
import dev.thresh.noise.Weigher;
import dev.thresh.noise.Weighting;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongFunction;

/**
 * One sweep of {@code cp}: rebuilds each tile, weighs its residuals, and contracts them with the
 * probes in every mode (MTTKRP).
 *
 * @param probes the model's columns and then the candidates', times the precisions
 */
record CpPass(CpFactors model, CpFactors probes, Weighting weighting, Workspaces workspaces)
    implements Pass<CpPass.Sums> {
  record Sums(ModeSums contractions, Weigher.Sums misfit) implements Serializable {}

  @Override
  public Sums visit(TensorSource data, Box block) {
    return workspaces.lend(storage -> walk(data, block, storage));
  }

  private Sums walk(TensorSource data, Box block, LongFunction<Buffer> storage) {
    var tiling = CpTiling.of(block);
    var rebuilt = new KhatriRao(model.modes(), tiling, workspaces.precision());
    var probed = new KhatriRao(probes.modes(), tiling, workspaces.precision());
    var weigher = new Weigher(weighting, data, block, tiling.tile().size(), storage);
    Buffer levels = storage.apply(tiling.tile().size());
    Buffer pull = storage.apply(tiling.tile().size());
    int[] widths = new int[model.order()];
    Arrays.fill(widths, probes.rank());
    var contractions = new ModeSums(block, widths, Precision.DOUBLE);
    for (Box tile : block.tiles(tiling.tile())) {
      rebuilt.moveTo(tile);
      rebuilt.expand(levels);
      weigher.weigh(tile, levels, pull);
      probed.moveTo(tile);
      probed.contract(1, pull, contractions);
    }
    return new Sums(contractions, weigher.sums());
  }

  @Override
  public Sums merge(Sums total, Sums next) {
    total.contractions.plus(next.contractions);
    total.misfit.plus(next.misfit);
    return total;
  }
}
