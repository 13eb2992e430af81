package dev.thresh.solve.convex;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The RSTD paper's Eq. 10: the leading left singular vectors of L's unfoldings, and its core. */
final class ConvexTucker {
  private final ConvexProblem problem;
  private final Tensor lowRank;
  private final RankRule rule;
  private final Algebra algebra;
  private final Shape shape;

  ConvexTucker(ConvexProblem problem, Tensor lowRank, RankRule rule) {
    this.problem = problem;
    this.lowRank = lowRank;
    this.rule = rule;
    algebra = new Algebra(problem.workers());
    shape = problem.shape();
  }

  /** Factors L, using spare tensors of its size for the partial products. */
  ConvexFit<Tucker> fit(List<ModeNorm> norms, List<Tensor> spare) {
    int[] limits = shape.fullRanks();
    int longMode = longMode();
    Spectrum[] spectra = spectra(norms, longMode);
    Matrix[] factors = new Matrix[shape.order()];
    Tensor core = lowRank;
    boolean full = true;
    boolean flat = true;
    for (int turn = 1; turn <= factors.length; turn++) {
      // A long mode's vectors come last, from the tall but by then narrow unfolding.
      int mode = (longMode + turn) % factors.length;
      Spectrum spectrum = mode == longMode ? algebra.spectrum(core, mode) : spectra[mode];
      // A matrix has one rank, which its short side has settled.
      int rank =
          mode == longMode && shape.order() == 2 && !rule.isGiven()
              ? spectrum.values().length
              : rule.rank(mode, spectrum.values(), limits[mode]);
      full &= rank == limits[mode];
      flat &= RankRule.isFlat(spectrum.values());
      factors[mode] = spectrum.vectors().columns(0, rank).copy();
      factors[mode].scaleColumns(factors[mode].leadingSigns());
      core = project(core, factors[mode], mode, spare, turn % 2);
    }
    double penalty = 0;
    for (ModeNorm norm : norms) {
      penalty += norm.weight() > 0 ? norm.weight() * nuclearNorm(spectra[norm.mode()]) : 0;
    }
    return new ConvexFit<>(new Tucker(inDataUnits(core), List.of(factors)), penalty, full, flat);
  }

  /** The last mode that is as long as all the others together, or -1. */
  private int longMode() {
    int mode = shape.order() - 1;
    while (mode >= 0 && shape.length(mode) < shape.size() / shape.length(mode)) {
      mode--;
    }
    return mode;
  }

  /** The short side's spectrum for each mode that has a norm or needs it for its factor. */
  private Spectrum[] spectra(List<ModeNorm> norms, int longMode) {
    // The solve's own norms come last and win, because they have a warm start.
    Map<Integer, ModeNorm> byMode = new TreeMap<>();
    for (int mode = 0; mode < shape.order(); mode++) {
      if (mode != longMode) {
        byMode.put(mode, new ModeNorm(problem, mode, 0));
      }
    }
    for (ModeNorm norm : norms) {
      byMode.put(norm.mode(), norm);
    }
    List<ModeNorm> needed = List.copyOf(byMode.values());
    List<Supplier<Spectrum>> pending = new ArrayList<>();
    for (ModeNorm norm : needed) {
      pending.add(norm.spectrum(lowRank, rule.floor(), Precision.DOUBLE));
    }
    Spectrum[] spectra = new Spectrum[shape.order()];
    problem
        .workers()
        .forEach(needed.size(), i -> spectra[needed.get(i).mode()] = pending.get(i).get());
    return spectra;
  }

  /** Values that were too small to compute count as if they were equal, which is their most. */
  private double nuclearNorm(Spectrum spectrum) {
    double sum = 0;
    double squares = 0;
    for (double value : spectrum.values()) {
      sum += value;
      squares += value * value;
    }
    int others = spectrum.vectors().rows() - spectrum.values().length;
    double rest = others > 0 ? Math.pow(algebra.norm(lowRank), 2) - squares : 0;
    return sum + Math.sqrt(others * Math.max(0, rest));
  }

  private Tensor project(Tensor tensor, Matrix factor, int mode, List<Tensor> spare, int which) {
    Shape smaller = tensor.shape().with(mode, factor.columns());
    ElementType type = tensor.type();
    Tensor product =
        which < spare.size()
            ? Tensor.wrap(
                spare.get(which).memory().asSlice(0, smaller.size() * type.bytes()),
                type,
                spare.get(which).byteOrder(),
                smaller)
            : problem.settings().allocator().zeros(smaller, type);
    algebra.multiply(tensor, factor.transpose(), mode, product);
    return product;
  }

  private Tensor inDataUnits(Tensor core) {
    Tensor scaled = problem.hasModerateUnit() ? core : Tensor.copyOf(core, ElementType.FLOAT64);
    Tensor.copy(scaled.scaled(problem.unit()), scaled, problem.workers());
    return scaled;
  }
}
