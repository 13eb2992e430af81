package dev.thresh.solve.tucker;

import dev.thresh.contraction.TuckerChain;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.kernel.Workspaces;
import dev.thresh.noise.Weigher;
import dev.thresh.noise.Weighting;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * One sweep of a Tucker solver. Each tile of the model is rebuilt and compared with the data, and
 * the weighted residual, the pull, is projected back through the same chain of products. That gives
 * the gradient for the core and for every factor at three times the cost of the rebuilding.
 *
 * @param probe the factors to project on, times the precisions, and the core against which their
 *     gradients are taken
 */
record TuckerPass(Product model, Product probe, Weighting weighting, Workspaces workspaces)
    implements Pass<TuckerPass.Sums> {

  /** A core and its factors, in the precision of the sweep. */
  record Product(Buffer core, List<Matrix> factors) implements Serializable {
    static Product of(Tensor core, List<Matrix> factors, Precision precision) {
      List<Matrix> converted = new ArrayList<>();
      for (Matrix factor : factors) {
        converted.add(factor.precision() == precision ? factor : factor.copy(precision));
      }
      return new Product(core.toBuffer(precision), converted);
    }

    TuckerChain chain(Shape tile, LongFunction<Buffer> storage) {
      return new TuckerChain(core, factors, tile, storage);
    }
  }

  /** {@code projected} is the pull projected on all the probe's columns. */
  record Sums(Buffer projected, ModeSums gradients, Weigher.Sums misfit) implements Serializable {}

  @Override
  public Sums visit(TensorSource data, Box block) {
    return workspaces.lend(storage -> new Walk(data, block, storage).run());
  }

  @Override
  public Sums merge(Sums total, Sums next) {
    total.projected.add(1, next.projected, probe.core.length());
    total.gradients.plus(next.gradients);
    total.misfit.plus(next.misfit);
    return total;
  }

  private final class Walk {
    private final int order = probe.factors.size();
    private final Box block;
    private final Shape tile;
    private final Weigher weigher;
    private final TuckerChain rebuilt;
    private final TuckerChain probed;
    private final TuckerChain pull;
    private final ModeSums gradients;
    private int lastFree = -1;

    Walk(TensorSource data, Box block, LongFunction<Buffer> storage) {
      this.block = block;
      Precision precision = probe.core.precision();
      int[] widths = new int[order];
      for (int mode = 0; mode < order; mode++) {
        widths[mode] = probe.factors.get(mode).columns();
        lastFree = isFree(mode) ? mode : lastFree;
      }
      tile = TuckerChain.tileShape(block, widths);
      weigher = new Weigher(weighting, data, block, tile.size(), storage);
      rebuilt = model.chain(tile, storage);
      probed = probe.chain(tile.with(order - 1, 1), storage);
      pull =
          new Product(Buffer.zeros(precision, probe.core.length()), probe.factors)
              .chain(tile, storage);
      gradients = new ModeSums(block, widths, precision);
    }

    /** A factor of full rank spans everything already, so its gradient is left at zero. */
    private boolean isFree(int mode) {
      return model.factors.get(mode).columns() < model.factors.get(mode).rows();
    }

    Sums run() {
      descend(block, 0);
      return new Sums(pull.stage(0), gradients, weigher.sums());
    }

    private void descend(Box box, int mode) {
      for (Box part : box.split(mode, tile.length(mode))) {
        rebuilt.expand(mode, part);
        if (mode == order - 1) {
          weigher.weigh(part, rebuilt.stage(order), pull.stage(order));
        } else {
          if (mode < lastFree) {
            probed.expand(mode, part);
          }
          descend(part, mode + 1);
        }
        if (isFree(mode)) {
          Matrix pulled = pull.after(mode, part).transpose();
          Matrix along = probed.before(mode, part).transpose();
          Blas.gemm(1, pulled, along, 1, gradients.rows(mode, part));
        }
        pull.contract(mode, part, part.start(mode) > box.start(mode));
      }
    }
  }
}
