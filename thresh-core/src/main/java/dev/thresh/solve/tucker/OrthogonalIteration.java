package dev.thresh.solve.tucker;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Matrix;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Higher-order orthogonal iteration in its classical form, for a tensor whose fibres are whole and
 * at hand. A flat spectrum slows sweeps, but not an eigendecomposition.
 */
final class OrthogonalIteration {
  /** A Gram matrix costs its length an entry, and the sweeps that it saves this many ranks. */
  private static final int WORTH = 100;

  /** The products are held in memory, so they may have at most so many entries. */
  private static final long LARGEST = 1 << 24;

  /** A smaller share of the data's energy is lost in the rounding of the core's. */
  private static final double RESOLVED = 1e-7;

  private final TensorSource data;
  private final int[] ranks;
  private final Algebra algebra;

  /** The modes, the most compressed first. */
  private final int[] modes;

  private final Matrix[] factors;
  private TensorSource core;
  private double total;
  private double kept;
  private boolean converged;

  OrthogonalIteration(TensorSource data, int[] ranks, Algebra algebra) {
    this.data = data;
    this.ranks = ranks;
    this.algebra = algebra;
    modes = byCompression(data.shape(), ranks);
    factors = new Matrix[ranks.length];
    core = data;
  }

  /** Whether it applies, and is quicker than sweeps. */
  static boolean suits(Sweeper data, Survey survey, int[] ranks) {
    Shape shape = data.shape();
    int[] modes = byCompression(shape, ranks);
    boolean suits = data.local().isPresent() && survey.finite() == shape.size();
    suits &= Arrays.equals(ranks, Shape.of(ranks).fullRanks());
    suits &= shape.fullRank(modes[0]) == shape.length(modes[0]) || shape.size() <= LARGEST;
    Shape left = shape;
    for (int mode : modes) {
      suits &= left.fullRank(mode) <= (long) WORTH * ranks[mode];
      left = left.with(mode, ranks[mode]);
    }
    int second = modes[Math.min(1, modes.length - 1)];
    return suits && shape.with(second, ranks[second]).size() <= LARGEST;
  }

  /** Iterates until the gain is within the tolerance. */
  void converge(Run run) {
    // The first pass finds no later factors, which makes it the sequentially truncated HOSVD.
    pass();
    run.iterated(1, ranks);
    // With one mode to truncate, that is the optimum (Eckart and Young).
    converged = Arrays.stream(modes).filter(this::isTruncated).count() <= 1;
    while (!converged && run.iterationsLeft() > 1) {
      double before = kept;
      pass();
      double gain = kept - before;
      run.iterated(Math.abs(gain) / Math.max(misfit(), RESOLVED * total + 1e-300), ranks);
      converged = gain <= run.tolerance() * Math.abs(misfit()) + RESOLVED * total;
    }
  }

  /** The squared norm of the residual, as that of the data less that of the core. */
  double misfit() {
    return total - kept;
  }

  /** Whether it converged with a misfit that rounding leaves accurate to the tolerance. */
  boolean isFinal(double tolerance) {
    return converged && tolerance * misfit() > RESOLVED * total;
  }

  TuckerIterate iterate(Spares spares) {
    return new TuckerIterate(Tensor.copyOf(core, ElementType.FLOAT64), List.of(factors), spares);
  }

  private boolean isTruncated(int mode) {
    return ranks[mode] < data.shape().length(mode);
  }

  /** Updates each factor in turn. */
  private void pass() {
    core = data;
    for (int at = 0; at < modes.length; at++) {
      int mode = modes[at];
      TensorSource projected = core;
      for (int later = at + 1; later < modes.length; later++) {
        projected = project(projected, modes[later]);
      }
      if (isTruncated(mode)) {
        Spectrum spectrum = algebra.spectrum(projected, mode);
        double[] energies = Arrays.stream(spectrum.values()).map(value -> value * value).toArray();
        total = Math.max(total, Arrays.stream(energies).sum());
        kept = Arrays.stream(energies, 0, ranks[mode]).sum();
        factors[mode] = spectrum.vectors().columns(0, ranks[mode]).copy();
      } else {
        factors[mode] = Matrix.identity(ranks[mode]);
      }
      core = project(core, mode);
    }
  }

  private TensorSource project(TensorSource tensor, int mode) {
    return factors[mode] == null || !isTruncated(mode)
        ? tensor
        : algebra.multiply(tensor, factors[mode].transpose(), mode);
  }

  private static int[] byCompression(Shape shape, int[] ranks) {
    return IntStream.range(0, ranks.length)
        .boxed()
        .sorted(Comparator.comparingDouble(mode -> (double) ranks[mode] / shape.length(mode)))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}
