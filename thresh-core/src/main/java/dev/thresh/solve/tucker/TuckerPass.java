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
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sweep of a Tucker solver. Each tile of the model is rebuilt and compared with the data, and
 * the weighted residual, the pull, is projected back through the same chain of products. That gives
 * the gradient for the core and for every factor at three times the cost of the rebuilding.
 *
 * @param core the model's core, for the first {@code ranks} columns of the factors
 * @param probe a core for all their columns, against which the factors' gradients are taken
 * @param unit what the data is divided by
 * @param sliceFactors a column a mode, by which each slice of the data is multiplied, or none
 */
record TuckerPass(
    Buffer core,
    Shape ranks,
    Buffer probe,
    List<Matrix> factors,
    double unit,
    List<Matrix> sliceFactors,
    Weighting weighting)
    implements Pass<TuckerPass.Sums> {

  /** The columns of {@link Sums#slices}. */
  static final int WEIGHT = 0;

  static final int SQUARED_PULL = 1;

  /** {@code projected} is the pull projected on all the factors' columns. */
  record Sums(Buffer projected, ModeSums gradients, ModeSums slices, TuckerSample sample)
      implements Serializable {}

  @Override
  public Sums visit(TensorSource data, Box block) {
    return new Walk(data, block).run();
  }

  @Override
  public Sums merge(Sums total, Sums next) {
    total.projected.add(1, next.projected, probe.length());
    total.gradients.plus(next.gradients);
    total.slices.plus(next.slices);
    total.sample.merge(next.sample);
    return total;
  }

  private final class Walk {
    private final Precision precision = core.precision();
    private final Residuals kernels = Residuals.in(precision);
    private final TuckerSample sample = new TuckerSample();
    private final int order = factors.size();
    private final TensorSource data;
    private final Box block;
    private final Shape tile;
    private final Buffer values;
    private final TuckerChain model;
    private final TuckerChain probed;
    private final TuckerChain pull;
    private final @Nullable TuckerChain scales;
    private final ModeSums gradients;
    private final SliceAdder slices;

    Walk(TensorSource source, Box block) {
      data = source.scaled(1 / unit);
      this.block = block;
      int[] widths = new int[order];
      List<Matrix> active = new ArrayList<>();
      for (int mode = 0; mode < order; mode++) {
        widths[mode] = factors.get(mode).columns();
        active.add(factors.get(mode).columns(0, ranks.length(mode)));
      }
      tile = TuckerChain.tileShape(block, widths);
      values = Buffer.zeros(precision, tile.size());
      model = new TuckerChain(core, active, tile);
      probed = new TuckerChain(probe, factors, tile.with(order - 1, 1));
      pull = new TuckerChain(Buffer.zeros(precision, probe.length()), factors, tile);
      Buffer one = Buffer.zeros(precision, 1);
      one.set(0, 1);
      scales = sliceFactors.isEmpty() ? null : new TuckerChain(one, sliceFactors, tile);
      gradients = new ModeSums(block, widths, precision);
      slices = new SliceAdder(block, 2, precision);
    }

    Sums run() {
      descend(block, 0);
      return new Sums(pull.stage(0), gradients, slices.sums(), sample);
    }

    private void descend(Box box, int mode) {
      for (Box part : box.split(mode, tile.length(mode))) {
        model.expand(mode, part);
        if (scales != null) {
          scales.expand(mode, part);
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
      Buffer lowRank = model.stage(order);
      data.read(box, values);
      if (scales != null) {
        kernels.multiply(values, scales.stage(order), box.count());
      }
      sample.add(values, lowRank, Sample.positions(data.shape(), box), weighting.cutoff());
      kernels.weigh(values, lowRank, weighting, pull.stage(order), box.count());
      slices.add(WEIGHT, box, lowRank);
      slices.add(SQUARED_PULL, box, values);
    }
  }
}
