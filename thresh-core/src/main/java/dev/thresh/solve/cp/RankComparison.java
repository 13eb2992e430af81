package dev.thresh.solve.cp;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.stream.IntStream;

/** Gathers the evidence for ranks of one tensor. */
record RankComparison(RobustCp solver, TensorSource data) {
  RankEvidence at(int rank) {
    double[] consistency = {Double.NaN};
    Decomposition<Cp> whole =
        solver
            .withRank(rank)
            .decompose(
                Sweeper.of(data, solver.settings().workers()),
                last -> consistency[0] = CoreConsistency.of(last));
    return new RankEvidence(
        rank,
        explained(whole),
        whole.diagnostics().heldOutError(),
        IntStream.range(0, rank).allMatch(j -> whole.model().weights()[j] > 0)
            ? consistency[0]
            : Double.NaN,
        splitHalf(rank));
  }

  private double explained(Decomposition<Cp> result) {
    double unit = result.model().weights()[0];
    double[] squares = new double[2];
    result
        .split()
        .visit(
            data,
            Box.whole(data.shape()),
            (tile, values, lowRank, sparse) -> {
              for (int i = 0; i < tile.count(); i++) {
                if (sparse.get(i) == 0 && Double.isFinite(values.get(i))) {
                  squares[0] += Math.pow((values.get(i) - lowRank.get(i)) / unit, 2);
                  squares[1] += Math.pow(values.get(i) / unit, 2);
                }
              }
            });
    return 1 - squares[0] / squares[1];
  }

  private double splitHalf(int rank) {
    int samples = data.shape().length(0);
    if (samples / 2 < rank || rank > CpRank.possible(data.shape().with(0, samples / 2))) {
      return Double.NaN;
    }
    Cp even = solver.withRank(rank).decompose(new Half(data, 0)).model();
    Cp odd = solver.withRank(rank).decompose(new Half(data, 1)).model();
    int modes = data.shape().order() - 1;
    CpGrams cosines =
        CpGrams.between(
            CpFactors.of(modes, k -> even.factor(k + 1)),
            CpFactors.of(modes, k -> odd.factor(k + 1)));
    // Greedy matching is the best one whenever the result is high enough to matter.
    Matrix open = cosines.components();
    double least = 1;
    for (int pair = 0; pair < rank; pair++) {
      int best = 0;
      for (int at = 0; at < rank * rank; at++) {
        best = Math.abs(open.buffer().get(at)) > Math.abs(open.buffer().get(best)) ? at : best;
      }
      for (Matrix mode : cosines.modes()) {
        least =
            Math.min(least, open.buffer().get(best) == 0 ? 0 : Math.abs(mode.buffer().get(best)));
      }
      for (int other = 0; other < rank; other++) {
        open.set(best / rank, other, 0);
        open.set(other, best % rank, 0);
      }
    }
    return least;
  }

  /** Every other slice of mode 0. */
  private record Half(TensorSource whole, int first) implements TensorSource {
    @Override
    public Shape shape() {
      return whole.shape().with(0, (whole.shape().length(0) + 1 - first) / 2);
    }

    @Override
    public ElementType type() {
      return whole.type();
    }

    @Override
    public void read(long offset, Buffer into, int at, int count) {
      long slice = whole.shape().stride(0);
      for (int done = 0; done < count; ) {
        long within = (offset + done) % slice;
        int run = (int) Math.min(count - done, slice - within);
        whole.read((2 * ((offset + done) / slice) + first) * slice + within, into, at + done, run);
        done += run;
      }
    }
  }
}
