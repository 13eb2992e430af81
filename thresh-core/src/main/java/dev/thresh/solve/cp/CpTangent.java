package dev.thresh.solve.cp;

import dev.thresh.fit.EdgeRule;
import dev.thresh.fit.NoiseEdge;
import dev.thresh.fit.Objective;
import dev.thresh.fit.Tangent;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Cp;
import dev.thresh.noise.Leverage;
import dev.thresh.noise.Misfit;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The objective near a CP model. A whitened component {@code s u x v x ...}, with unit columns,
 * becomes {@code s (u + a / s) x (v + b / s) x ...} at the coordinates a, b, ...
 *
 * <p>The columns have Gaussian priors with a variance for each component. Maximising over it leaves
 * the penalty n / 2 times log(s^2 + e), where n is the component's number of parameters and e what
 * noise adds to s^2.
 */
final class CpTangent implements Tangent<Cp> {
  /** Added to the damping, so that the scales of a component's columns cannot trade off freely. */
  private static final double LEAST_DAMPING = 1e-9;

  private static final int BINDING_ROUNDS = 3;

  private final Objective objective;
  private final CpIterate iterate;
  private final Separable colouring;
  private final CpFactors units;
  private final double[] weights;
  private final CpFactors candidates;
  private final Pull pull;

  /** The prior's precision of each component, relative to that of the data. */
  private final double[] priors;

  private final Leverage leverage;
  private final Slope slope;
  private final Separable inverseRoots;
  private final double gain;
  private final @Nullable CpGaussNewton equations;

  /** A sweep's contractions with whitened columns. */
  private record Pull(CpFactors contractions, Misfit misfit) {}

  CpTangent(Objective objective, CpIterate iterate, boolean searching) {
    this.objective = objective;
    this.iterate = iterate;
    Shape shape = objective.data().shape();
    Separable whitening = objective.whitening();
    colouring = whitening.inverse();
    CpFactors whitened = iterate.factors().scaled(whitening);

    double[] norms = whitened.weights();
    whitened = whitened.keeping(j -> norms[j] > 0);
    weights = whitened.weights();
    units = whitened.directions();
    candidates =
        searching || rank() == 0
            ? CpResizing.candidates(iterate, units, objective)
            : CpFactors.zeros(shape, 0);
    pull = sweep(units, units.join(candidates));
    Misfit misfit = pull.misfit;
    gain = objective.gain(misfit);
    Separable rowGains = objective.rowGains(misfit);
    inverseRoots = Separable.of(shape, (k, i) -> Math.sqrt(gain / rowGains.get(k, i)));

    double size = CpRank.unknowns(shape);
    double load = Math.min(0.5, size * rank() / misfit.weight());
    double noise = objective.shrinks() ? size * misfit.squares() / misfit.weight() / (1 - load) : 0;
    priors = new double[rank()];
    Arrays.setAll(priors, j -> noise / (weights[j] * weights[j] + noise));
    int[] ranks = new int[shape.order()];
    Arrays.fill(ranks, rank());
    Separable rows = Separable.ofModes(ranks.length, mode -> units.mode(mode).squaredRowNorms());
    leverage =
        Leverage.of(
            size * Arrays.stream(priors).map(prior -> gain / (gain + prior)).sum(),
            rows,
            ranks,
            mode -> Arrays.stream(units.values(mode)).map(u -> u * u).max().orElse(0));
    slope = slopeOf(pull, units);
    equations = rank() == 0 ? null : equations();
  }

  private int rank() {
    return weights.length;
  }

  private Pull sweep(CpFactors columns, CpFactors probes) {
    Separable precisions = objective.weighting().precisions();
    Sweeper data = objective.data();
    CpPass.Sums sums =
        data.run(
            new CpPass(
                columns.weighted(weights).scaled(colouring),
                probes.scaled(colouring).scaled(precisions),
                objective.weighting(),
                objective.workspaces()));
    CpFactors totals = CpFactors.of(units.order(), k -> sums.contractions().total(k, data.shape()));
    return new Pull(
        totals.scaled(precisions).scaled(colouring),
        new Misfit(objective.weighting(), sums.misfit()));
  }

  /** Levenberg and Marquardt's damping, by the slope: no column moves by more than its length. */
  private CpGaussNewton equations() {
    CpFactors downhill = asFactors(slope.downhill());
    double[] damping = new double[rank()];
    for (int k = 0; k < units.order(); k++) {
      double[] squares = downhill.columnDots(k, downhill);
      Arrays.setAll(damping, j -> Math.max(damping[j], Math.sqrt(squares[j]) / weights[j]));
    }
    Arrays.setAll(damping, j -> (damping[j] + priors[j]) / gain + LEAST_DAMPING);
    var solver = new CpGaussNewton(units.scaled(inverseRoots.inverse()), damping);
    // An entry that its own slope, or the joint step, would take past 0 leaves the equations.
    double[] step = slope.downhill();
    for (int round = 0; iterate.nonnegative() && round < BINDING_ROUNDS; round++) {
      solver = solver.binding(columnsAt(step, 1));
      step = round + 1 < BINDING_ROUNDS ? solve(solver, downhill).flattened() : step;
    }
    return solver;
  }

  private CpFactors solve(CpGaussNewton solver, CpFactors downhill) {
    CpFactors step = solver.solve(downhill.scaled(inverseRoots)).scaled(inverseRoots);
    return step.plus(1 / gain - 1, step);
  }

  private Slope slopeOf(Pull found, CpFactors columns) {
    double[] norms = columns.weights();
    CpFactors downhill = found.contractions.keeping(j -> j < rank());
    for (int k = 0; k < units.order(); k++) {
      double[] held = columns.columnDots(k, columns);
      Arrays.setAll(
          held, j -> held[j] > 0 ? priors[j] * weights[j] * norms[j] * norms[j] / held[j] : 0);
      downhill.mode(k).add(-1, columns.mode(k).copy().scaleColumns(held));
      double[] values = downhill.values(k);
      for (int at = 0; iterate.nonnegative() && at < values.length; at++) {
        values[at] = columns.values(k)[at] > 0 ? values[at] : Math.max(0, values[at]);
      }
    }
    return new Slope(downhill.flattened(), found.misfit);
  }

  private CpFactors asFactors(double[] coordinates) {
    return CpFactors.unflattened(coordinates, colouring.shape(), rank());
  }

  private CpFactors columnsAt(double[] coordinates, double fraction) {
    double[] inverses = Arrays.stream(weights).map(weight -> fraction / weight).toArray();
    CpFactors change = asFactors(coordinates);
    CpFactors moved =
        CpFactors.of(
            units.order(), k -> change.mode(k).scaleColumns(inverses).add(1, units.mode(k)));
    return iterate.nonnegative() ? moved.positivePart() : moved;
  }

  @Override
  public Slope slope() {
    return slope;
  }

  @Override
  public Slope slopeAt(double[] coordinates) {
    CpFactors columns = columnsAt(coordinates, 1);
    return slopeOf(sweep(columns, columns), columns);
  }

  @Override
  public double[] precondition(double[] downhill) {
    if (equations == null) {
      return downhill;
    }
    CpFactors step = solve(equations, asFactors(downhill));
    // A component's growth is shared evenly by its columns: trading scale between them changes
    // nothing.
    double[] growth = new double[rank()];
    for (int k = 0; k < units.order(); k++) {
      Buffer.wrap(growth).add(1.0 / units.order(), Buffer.wrap(step.columnDots(k, units)), rank());
    }
    for (int k = 0; k < units.order(); k++) {
      double[] excess = step.columnDots(k, units);
      Buffer.wrap(excess).add(-1, Buffer.wrap(growth), rank());
      step.mode(k).add(-1, units.mode(k).copy().scaleColumns(excess));
    }
    return step.flattened();
  }

  /** Orthogonal to each factor, and so to the changes that leave the model as it is. */
  @Override
  public double[] randomSlope(SplittableRandom random) {
    if (iterate.nonnegative() || rank() == 0) {
      // The bounds hold what the entries do not, so there is nothing to probe.
      return new double[slope.downhill().length];
    }
    return CpFactors.of(
            units.order(),
            k -> {
              Matrix noise = Matrix.gaussian(units.mode(k).rows(), rank(), random);
              Matrix basis = Lapack.svd(units.mode(k)).left();
              Blas.gemm(-1, basis, basis.transpose().times(noise), 1, noise);
              return noise;
            })
        .flattened();
  }

  @Override
  public Leverage leverage() {
    return leverage;
  }

  @Override
  public Move<Cp> withoutWeakest() {
    double weakest = gain * Math.pow(Arrays.stream(weights).min().orElse(0), 2);
    return move(
        new double[slope.downhill().length], 0, EdgeRule.dropping(weakest, new int[] {rank()}));
  }

  @Override
  public double squares() {
    return Math.pow(units.weighted(weights).norm(), 2);
  }

  @Override
  public Move<Cp> move(double[] step, double fraction, EdgeRule rule) {
    var resizing = new CpResizing(iterate, new NoiseEdge(pull.misfit, leverage), gain, rule);
    CpFactors images = pull.contractions.keeping(j -> j >= rank());
    return resizing.apply(
        columnsAt(step, fraction).weighted(weights), candidates, images, fraction, colouring);
  }
}
