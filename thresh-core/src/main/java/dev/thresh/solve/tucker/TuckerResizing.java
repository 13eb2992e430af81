package dev.thresh.solve.tucker;

import dev.thresh.fit.EdgeRule;
import dev.thresh.fit.NoiseEdge;
import dev.thresh.fit.Tangent;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Reads the ranks off the core that a sweep estimates on the model's columns and the spares. */
final class TuckerResizing {
  /** A direction this far below the strongest, in energy, is the rounding of a Gram matrix. */
  private static final double ROUNDING = 1e-28;

  /**
   * All modes' spares move at once, so in a flat spectrum each would match the others' last
   * columns. A shift by their own cures that, once a few steps have taken them off their random
   * start.
   */
  private static final double SHIFT = 0.4;

  private static final int UNSHIFTED = 3;

  /** Up to this rank, the whole error of a step may lie along one direction. */
  private static final double FEW = 6;

  private final TuckerFrame frame;
  private final TuckerTangent.Pull pull;
  private final double gain;
  private final NoiseEdge noise;
  private final Algebra algebra;
  private final int order;

  /**
   * The energy of each direction beyond what the stronger ones span: the model's, then the spares'.
   */
  private final double[][] energies;

  /** Turns the spares into the candidates, strongest first. */
  private final Matrix[] turns;

  TuckerResizing(
      TuckerFrame frame, TuckerTangent.Pull pull, double gain, NoiseEdge noise, Algebra algebra) {
    this.frame = frame;
    this.pull = pull;
    this.gain = gain;
    this.noise = noise;
    this.algebra = algebra;
    order = frame.ranks.order();
    Precision precision = frame.core.type().precision();
    Buffer sum = Buffer.zeros(precision, frame.widths.size());
    Tensor estimate = Tensor.wrap(sum, frame.widths);
    Cores.setCorner(estimate, frame.core);
    sum.add(1 / gain, pull.core().toBuffer(precision), sum.length());
    energies = new double[order][];
    turns = new Matrix[order];
    for (int mode = 0; mode < order; mode++) {
      int rank = frame.ranks.length(mode);
      int width = frame.widths.length(mode);
      Matrix gram = Cores.eliminate(algebra.gram(estimate, mode), rank);
      energies[mode] = new double[width];
      turns[mode] = Matrix.identity(width);
      for (int j = 0; j < rank; j++) {
        energies[mode][j] = gain * Math.pow(gram.get(j, j), 2);
      }
      if (width > rank) {
        Lapack.Eigen candidates = Lapack.eigen(gram.rows(rank, width).columns(rank, width));
        candidates.vectors().copyTo(turns[mode].rows(rank, width).columns(rank, width));
        for (int j = rank; j < width; j++) {
          energies[mode][j] = gain * Math.max(0, candidates.values()[j - rank]);
        }
      }
    }
  }

  /** The energy of each of a mode's directions, and then of its candidates. */
  double[] energies(int mode) {
    return energies[mode];
  }

  /** The least energy of a direction that a mode could do without. */
  double weakest() {
    return IntStream.range(0, order)
        .filter(mode -> frame.ranks.length(mode) > 1)
        .mapToDouble(mode -> energies[mode][frame.ranks.length(mode) - 1])
        .min()
        .orElse(0);
  }

  /**
   * The square of the largest singular value that unit noise gives an unfolding of the core.
   * Projection leaves it far fewer columns than the data's unfolding has, though the other factors
   * do adapt to the noise.
   */
  private double edge(int mode) {
    double adapted = 0;
    double all = 1;
    for (int other = 0; other < order; other++) {
      adapted += other == mode ? 0 : Math.sqrt(noise.noisySlices(other) - 1);
      all *= other == mode ? 1 : noise.noisySlices(other);
    }
    double projected = (double) frame.widths.size() / frame.widths.length(mode) + adapted * adapted;
    return Math.pow(Math.sqrt(noise.noisySlices(mode)) + Math.sqrt(Math.min(all, projected)), 2);
  }

  /** How much noisier than usual the slices are that a mode's columns lie in. */
  private double meanLoudness(int mode) {
    Matrix basis = frame.bases[mode];
    return IntStream.range(0, basis.columns())
        .mapToDouble(j -> Math.min(5, noise.loudness(mode, basis, j)))
        .average()
        .orElseThrow();
  }

  /** Changes the ranks of the model after a step, whose factors are whitened. */
  Tangent.Move<Tucker> apply(Tensor core, List<Matrix> factors, double fraction, EdgeRule rule) {
    int[] kept = frame.ranks.lengths();
    int[] ranks = kept.clone();
    double strongest = 0;
    for (int mode = 0; mode < order; mode++) {
      boolean open = kept[mode] < Math.min(energies[mode].length, rule.most()[mode]);
      strongest = open ? Math.max(strongest, energies[mode][kept[mode]]) : strongest;
    }
    double[] loudness = new double[order];
    Arrays.setAll(loudness, this::meanLoudness);
    double everywhere = Arrays.stream(loudness).reduce(1, (a, b) -> a * b);
    EdgeRule own = rule.spreadOver(Math.max(1, Arrays.stream(kept).average().orElseThrow() / FEW));
    double prospect = 0;
    double margin = Double.POSITIVE_INFINITY;
    Matrix[] directions = new Matrix[order];
    for (int mode = 0; mode < order; mode++) {
      directions[mode] = frame.bases[mode].times(turns[mode]);
      double[] energy = energies[mode];
      double usual = noise.dispersion() * edge(mode) * everywhere / loudness[mode];
      int k = mode;
      IntToDoubleFunction edge =
          j -> Math.max(usual * noise.loudness(k, directions[k], j), ROUNDING * energy[0]);
      IntToDoubleFunction entry = j -> edge.applyAsDouble(j) + noise.moot();
      int most = Math.min(energy.length, rule.most()[mode]);
      int rank = kept[mode];
      margin = Math.min(margin, energy[rank - 1] / edge.applyAsDouble(rank - 1));

      while (rank < most && own.admits(energy[rank], entry.applyAsDouble(rank), strongest)) {
        rank++;
      }
      prospect =
          rank < most ? Math.max(prospect, energy[rank] / entry.applyAsDouble(rank)) : prospect;
      while (rank > 1
          && rank <= kept[mode]
          && !own.keeps(energy[rank - 1], edge.applyAsDouble(rank - 1))) {
        rank--;
      }
      ranks[mode] = Math.min(rank, most);
    }
    // No rank can pass the product of the others.
    ranks = rule.exit() == 0 && rule.inTransit() == 0 ? ranks : Shape.of(ranks).fullRanks();
    boolean grew = false;
    boolean shrank = false;
    for (int mode = 0; mode < order; mode++) {
      grew |= ranks[mode] > kept[mode];
      shrank |= ranks[mode] < kept[mode];
    }
    return new Tangent.Move<>(
        resized(core, factors, fraction, ranks, directions, prospect > 1),
        grew,
        shrank,
        prospect,
        margin);
  }

  private TuckerIterate resized(
      Tensor core,
      List<Matrix> moved,
      double fraction,
      int[] ranks,
      Matrix[] directions,
      boolean promising) {
    Tensor all = Tensor.copyOf(pull.core().scaled(fraction / gain), ElementType.FLOAT64);
    Cores.setCorner(all, core);
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < order; mode++) {
      int old = Math.min(ranks[mode], frame.ranks.length(mode));
      Matrix factor = directions[mode].columns(0, ranks[mode]).copy();
      moved.get(mode).columns(0, old).copyTo(factor.columns(0, old));
      if (ranks[mode] > old) {
        int width = frame.widths.length(mode);
        Cores.turnLast(
            all, turns[mode].rows(old, width).columns(old, width).transpose(), mode, algebra);
        // The core now makes the part of the factor's step that lies along the new columns.
        Matrix added = factor.columns(old, ranks[mode]);
        Blas.gemm(
            -1, added, added.transpose().times(factor.columns(0, old)), 1, factor.columns(0, old));
      }
      factors.add(factor.scaleRows(frame.colouring.mode(mode)));
    }
    Spares spares = frame.searching ? spares(ranks, directions, promising) : frame.spares;
    return new TuckerIterate(Cores.resized(all, Shape.of(ranks)), factors, spares);
  }

  private Spares spares(int[] ranks, Matrix[] directions, boolean promising) {
    Spares old = frame.spares;

    List<Matrix> columns = new ArrayList<>();
    List<Matrix> bases = new ArrayList<>();
    int[] counts = new int[order];
    for (int mode = 0; mode < order; mode++) {
      int rank = frame.ranks.length(mode);
      int from = Math.max(rank, ranks[mode]);
      int width = frame.widths.length(mode);
      Matrix next = pull.factors().get(mode).times(turns[mode].columns(from, width));
      next.scaleColumns(
          Arrays.stream(next.transpose().squaredRowNorms())
              .map(squares -> squares > 0 ? 1 / Math.sqrt(squares) : 0)
              .toArray());
      next.add(old.age() < UNSHIFTED ? 0 : SHIFT, directions[mode].columns(from, width));
      columns.add(frame.coloured(mode, next));
      bases.add(frame.coloured(mode, frame.bases[mode]));
      counts[mode] = old.count(ranks[mode], from - rank, width - rank, promising || old.age() < 3);
    }
    return new Spares(
        columns,
        counts,
        old.least(),
        new Spares.Seen(pull.core(), bases),
        old.seed(),
        old.age() + 1);
  }
}
