package dev.thresh.solve.tucker;

import dev.thresh.fit.EdgeRule;
import dev.thresh.fit.NoiseEdge;
import dev.thresh.fit.Objective;
import dev.thresh.fit.Tangent;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.model.Tucker;
import dev.thresh.noise.Leverage;
import dev.thresh.noise.Misfit;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The objective near a Tucker model. The coordinates are the change of the core, and then that of
 * each whitened factor, which is kept orthogonal to the factor.
 */
final class TuckerTangent implements Tangent<Tucker> {
  private final Objective objective;
  private final TuckerFrame frame;
  private final int order;

  /** Where each factor's coordinates start, and where the last one's end. */
  private final int[] starts;

  private final double[] core;
  private final Pull pull;
  private final TuckerPrior prior;
  private final RowMean[] means;
  private final Leverage leverage;
  private final Slope slope;

  /** The weight that the sweep found, over that which the frame assumed: in all, and by slice. */
  private final double gain;

  private final Separable rowGains;
  private final double[][] curvatures;

  /** A sweep's gradients, for the core and the whitened factors. */
  record Pull(Tensor core, List<Matrix> factors, Misfit misfit) {}

  TuckerTangent(Objective objective, TuckerFrame frame) {
    this.objective = objective;
    this.frame = frame;
    order = frame.ranks.order();
    core = frame.core.toArray();
    starts = new int[order + 1];
    starts[0] = core.length;
    for (int mode = 0; mode < order; mode++) {
      starts[mode + 1] =
          Math.addExact(starts[mode], frame.bases[mode].rows() * frame.ranks.length(mode));
    }
    pull = sweep(frame.core, List.of(frame.bases), frame.probe());
    Misfit misfit = pull.misfit;
    gain = objective.gain(misfit);
    rowGains = objective.rowGains(misfit);

    double[] estimate = Cores.corner(pull.core, frame.ranks, core.length);
    Arrays.setAll(estimate, i -> core[i] + estimate[i] / gain);
    double load = Math.min(0.5, parameters(null) / misfit.weight());
    double dispersion = objective.shrinks() ? misfit.squares() / misfit.weight() / (1 - load) : 0;
    prior = new TuckerPrior(frame, estimate, dispersion);
    Separable rows = Separable.ofModes(order, mode -> frame.active(mode).squaredRowNorms());
    Leverage plain =
        Leverage.of(
            parameters(prior),
            rows,
            frame.ranks.lengths(),
            mode -> Arrays.stream(rows.mode(mode)).max().orElseThrow());
    means = new RowMean[order];
    for (int mode = 0; mode < order; mode++) {
      Matrix gradient = pull.factors.get(mode).columns(0, frame.ranks.length(mode));
      means[mode] = new RowMean(frame, mode, gradient, gain, dispersion);
      plain = means[mode].lowered(plain, freedom(mode, prior));
    }
    leverage = plain;
    slope = slopeOf(pull, new double[starts[order]]);
    curvatures = new double[order][];
    Arrays.setAll(curvatures, this::curvatures);
  }

  private Pull sweep(Tensor modelCore, List<Matrix> whitened, Tensor probe) {
    Separable precisions = objective.weighting().precisions();
    List<Matrix> factors = new ArrayList<>();
    List<Matrix> weighted = new ArrayList<>();
    for (int mode = 0; mode < order; mode++) {
      weighted.add(frame.coloured(mode, whitened.get(mode)));
      factors.add(weighted.getLast().columns(0, frame.ranks.length(mode)).copy());
      weighted.getLast().scaleRows(precisions.mode(mode));
    }
    Precision precision = objective.precision();
    Sweeper data = objective.data();
    TuckerPass.Sums sums =
        data.run(
            new TuckerPass(
                TuckerPass.Product.of(modelCore, factors, precision),
                TuckerPass.Product.of(probe, weighted, precision),
                objective.weighting(),
                objective.workspaces()));
    List<Matrix> gradients = new ArrayList<>();
    for (int mode = 0; mode < order; mode++) {
      Matrix total = sums.gradients().total(mode, data.shape());
      gradients.add(total.scaleRows(precisions.mode(mode)).scaleRows(frame.colouring.mode(mode)));
    }
    Tensor projected = Tensor.wrap(sums.projected(), probe.shape());
    return new Pull(projected, gradients, new Misfit(objective.weighting(), sums.misfit()));
  }

  /** The trace of the hat matrix, which a prior lowers. */
  private double parameters(@Nullable TuckerPrior shrinking) {
    double sum = shrinking == null ? core.length : shrinking.coreParameters(gain);
    for (int mode = 0; mode < order; mode++) {
      int others = frame.bases[mode].rows() - frame.ranks.length(mode);
      sum += others * Arrays.stream(freedom(mode, shrinking)).sum();
    }
    return sum;
  }

  /** The share of each column's entries that the data decides. */
  private double[] freedom(int mode, @Nullable TuckerPrior shrinking) {
    double[] free = frame.energies[mode].clone();
    Arrays.setAll(
        free, j -> free[j] / (free[j] + (shrinking == null ? 0 : shrinking.columns[mode][j]) + 1e-300));
    return free;
  }

  /** No column moves by more than its length, since the model is then far from linear in it. */
  private double[] curvatures(int mode) {
    double[] curvature = part(slope.downhill(), mode).transpose().squaredRowNorms();
    for (int j = 0; j < curvature.length; j++) {
      double own = frame.energies[mode][j] + prior.columns[mode][j] / gain;
      curvature[j] = own > 0 ? Math.max(own, Math.sqrt(curvature[j]) / gain) : 1e100;
    }
    return curvature;
  }

  private Matrix part(double[] coordinates, int mode) {
    return Matrix.of(
        Buffer.wrap(coordinates), starts[mode], frame.bases[mode].rows(), frame.ranks.length(mode));
  }

  private void project(Matrix change, int mode) {
    Matrix basis = frame.active(mode);
    Blas.gemm(-1, basis, basis.transpose().times(change), 1, change);
  }

  private Slope slopeOf(Pull found, double[] coordinates) {
    double[] downhill = Cores.corner(found.core, frame.ranks, starts[order]);
    for (int i = 0; i < core.length; i++) {
      downhill[i] -= prior.core[i] * (core[i] + coordinates[i]);
    }
    for (int mode = 0; mode < order; mode++) {
      Matrix gradient = part(downhill, mode);
      found.factors.get(mode).columns(0, gradient.columns()).copyTo(gradient);
      Matrix held = factorAt(coordinates, 1, mode).scaleColumns(prior.columns[mode]);
      gradient.add(-1, held.scaleRows(priorShares(mode)));
      means[mode].pull(part(coordinates, mode), gradient);
      project(gradient, mode);
    }
    return new Slope(downhill, found.misfit);
  }

  /** The prior is the same for every row, so it counts for more in a row with few entries. */
  private double[] priorShares(int mode) {
    double[] shares = objective.shares().mode(mode);
    double mean = Arrays.stream(shares).sum() / shares.length;
    return Arrays.stream(shares).map(share -> mean / share).toArray();
  }

  private Matrix factorAt(double[] coordinates, double fraction, int mode) {
    return frame.active(mode).copy().add(fraction, part(coordinates, mode));
  }

  private Tensor coreAt(double[] coordinates, double fraction) {
    double[] moved = core.clone();
    Buffer.wrap(moved).add(fraction, Buffer.wrap(coordinates), moved.length);
    return Tensor.wrap(moved, frame.ranks.lengths());
  }

  @Override
  public Slope slope() {
    return slope;
  }

  @Override
  public Slope slopeAt(double[] coordinates) {
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < order; mode++) {
      factors.add(factorAt(coordinates, 1, mode));
    }
    Tensor moved = coreAt(coordinates, 1);
    return slopeOf(sweep(moved, factors, moved), coordinates);
  }

  @Override
  public double[] precondition(double[] downhill) {
    double[] step = downhill.clone();
    for (int i = 0; i < core.length; i++) {
      step[i] /= gain + prior.core[i];
    }
    for (int mode = 0; mode < order; mode++) {
      double[] shares = priorShares(mode);
      double[] curvature = curvatures[mode];
      double[] held = prior.columns[mode];
      double[] own = new double[curvature.length];
      for (int row = 0, at = starts[mode]; row < shares.length; row++, at += own.length) {
        double rowGain = rowGains.get(mode, row);
        double extra = Math.max(0, shares[row] - 1);
        for (int j = 0; j < own.length; j++) {
          own[j] = rowGain * curvature[j] + extra * held[j];
          step[at + j] /= own[j];
        }
        means[mode].restrain(step, at, own);
      }
      project(part(step, mode), mode);
    }
    return step;
  }

  @Override
  public double[] randomSlope(SplittableRandom random) {
    double[] noise = Matrix.gaussian(1, starts[order], random).buffer().doubles();
    for (int mode = 0; mode < order; mode++) {
      project(
          part(noise, mode).scaleColumns(Arrays.stream(curvatures[mode]).map(Math::sqrt).toArray()),
          mode);
    }
    return noise;
  }

  @Override
  public Leverage leverage() {
    return leverage;
  }

  @Override
  public double squares() {
    return Arrays.stream(frame.energies[0]).sum();
  }

  @Override
  public Move<Tucker> move(double[] step, double fraction, EdgeRule rule) {
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < order; mode++) {
      factors.add(factorAt(step, fraction, mode));
    }
    return resizing().apply(coreAt(step, fraction), factors, fraction, rule);
  }

  @Override
  public Move<Tucker> withoutWeakest() {
    return move(
        new double[starts[order]],
        0,
        EdgeRule.dropping(resizing().weakest(), frame.ranks.lengths()));
  }

  /** What the sweep says about the ranks. */
  TuckerResizing resizing() {
    return new TuckerResizing(
        frame, pull, gain, new NoiseEdge(pull.misfit, leverage), objective.algebra());
  }
}
