package dev.thresh.solve.tucker;

import dev.thresh.Workers;
import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Residuals;
import dev.thresh.linalg.Weighting;
import dev.thresh.model.TuckerChain;
import dev.thresh.sweep.ModeSums;
import dev.thresh.sweep.Pass;
import dev.thresh.sweep.Sample;
import dev.thresh.sweep.SliceAdder;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One sweep of a Tucker solver. Each tile of the model is rebuilt and compared with the data, and
 * the weighted residual, the pull, is projected back through the same chain of products. That gives
 * the gradient for the core and for every factor at three times the cost of the rebuilding.
 *
 * @param earlier the model before its last step, if the weights depend on it
 * @param probe a core for all the factors' columns, against which their gradients are taken
 * @param unit what the data is divided by
 * @param scales a model of rank 1, by which the data is multiplied, or none
 */
record TuckerPass(
    Product model,
    @Nullable Product earlier,
    Product probe,
    double unit,
    @Nullable Product scales,
    Weighting weighting,
    Workspaces workspaces)
    implements Pass<TuckerPass.Sums> {

  /** The columns of {@link Sums#slices}. */
  static final int WEIGHT = 0;

  static final int SQUARED_PULL = 1;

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

  /** {@code projected} is the pull projected on all the factors' columns. */
  record Sums(Buffer projected, ModeSums gradients, ModeSums slices, TuckerSample sample)
      implements Serializable {}

  @Override
  public Sums visit(TensorSource data, Box block) {
    return workspaces.lend(storage -> new Walk(data, block, storage).run());
  }

  @Override
  public Sums merge(Sums total, Sums next) {
    total.projected.add(1, next.projected, probe.core.length());
    total.gradients.plus(next.gradients);
    total.slices.plus(next.slices);
    total.sample.merge(next.sample);
    return total;
  }

  private final class Walk {
    private final Precision precision = probe.core.precision();
    private final Residuals kernels = Residuals.in(precision);
    private final TuckerSample sample = new TuckerSample();
    private final int order = probe.factors.size();
    private final TensorSource data;
    private final Box block;
    private final Shape tile;
    private final Buffer values;
    private final TuckerChain now;
    private final @Nullable TuckerChain before;
    private final @Nullable TuckerChain scaling;
    private final TuckerChain probed;
    private final TuckerChain pull;
    private final ModeSums gradients;
    private final SliceAdder slices;

    Walk(TensorSource source, Box block, LongFunction<Buffer> storage) {
      data = source.scaled(1 / unit);
      this.block = block;
      int[] widths = new int[order];
      for (int mode = 0; mode < order; mode++) {
        widths[mode] = probe.factors.get(mode).columns();
      }
      tile = TuckerChain.tileShape(block, widths);
      values = storage.apply(tile.size());
      now = model.chain(tile, storage);
      probed = probe.chain(tile.with(order - 1, 1), storage);
      pull =
          new Product(Buffer.zeros(precision, probe.core.length()), probe.factors)
              .chain(tile, storage);
      before = earlier == null ? null : earlier.chain(tile, storage);
      scaling = scales == null ? null : scales.chain(tile, storage);
      gradients = new ModeSums(block, widths, precision);
      slices = new SliceAdder(block, 2, precision);
    }

    Sums run() {
      descend(block, 0);
      return new Sums(pull.stage(0), gradients, slices.sums(), sample);
    }

    private void descend(Box box, int mode) {
      for (Box part : box.split(mode, tile.length(mode))) {
        now.expand(mode, part);
        if (before != null) {
          before.expand(mode, part);
        }
        if (scaling != null) {
          scaling.expand(mode, part);
        }
        if (mode == order - 1) {
          compare(part);
        } else {
          probed.expand(mode, part);
          descend(part, mode + 1);
        }
        Matrix pulled = pull.after(mode, part).transpose();
        Blas.gemm(1, pulled, probed.before(mode, part).transpose(), 1, gradients.rows(mode, part));
        pull.contract(mode, part, part.start(mode) > box.start(mode));
      }
    }

    private void compare(Box box) {
      Workers.checkCancelled();
      Buffer lowRank = now.stage(order);
      data.read(box, values);
      if (scaling != null) {
        kernels.multiply(values, scaling.stage(order), box.count());
      }
      sample.add(values, lowRank, Sample.positions(data.shape(), box), weighting.cutoff());
      Buffer formerly = before == null ? lowRank : before.stage(order);
      kernels.weigh(values, lowRank, formerly, weighting, pull.stage(order), box.count());
      slices.add(WEIGHT, box, lowRank);
      slices.add(SQUARED_PULL, box, values);
    }
  }
}
