package dev.thresh.solve.cp;

import dev.thresh.fit.Objective;
import dev.thresh.fit.Trial;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Cp;
import dev.thresh.tensor.modes.Separable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Bro and Kiers' core consistency, {@code 100 (1 - |G - I|^2 / rank)}: G is the least-squares
 * Tucker core for the CP factors, and I the diagonal core that CP assumes. Here {@code G - I} is
 * fitted to the weighted residuals, so gaps play no part, and outliers a bounded one.
 */
final class CoreConsistency {
  /** The sweep takes one probe for each entry of a slice of the core, up to so many. */
  private static final int MOST_PROBES = 1 << 12;

  /** The least singular values of a factor that are inverted, as shares of its largest. */
  private static final double ROUNDING = 1e-12;

  private static final double COMMON = 0.3;

  /**
   * The fit rejects what is not trilinear, so the test must look past its cutoff, and as far as
   * another core could move an entry: so many times its level.
   */
  private static final double WIDER = 4;

  private static final double LEVELS = 2;

  private CoreConsistency() {}

  /** In percent, or NaN if the core is too large. */
  static double of(Trial<Cp> trial) {
    return of(trial, Integer.MAX_VALUE);
  }

  /**
   * Three modes that tell the components apart make a model unique. In the others, those of the
   * most alike loadings, only what the loadings have in common is counted.
   */
  static double inThreeModes(Trial<Cp> trial) {
    return of(trial, 3);
  }

  private static double of(Trial<Cp> trial, int resolved) {
    CpFactors model = ((CpIterate) trial.iterate()).factors();
    Objective objective = trial.objective();
    int rank = model.rank();
    double count = Math.pow(rank, model.order() - 1);
    if (rank == 0 || count > MOST_PROBES) {
      return Double.NaN;
    }
    Separable whitening = objective.whitening();
    CpFactors whitened = model.scaled(whitening);
    // By convention the first mode holds the weights.
    whitened = whitened.directions().weighted(whitened.weights());
    CpFactors duals = duals(whitened, resolved);
    Separable back = objective.weighting().precisions().times(whitening.inverse());
    CpFactors scaled = duals.scaled(back);
    CpFactors probes =
        CpFactors.of(model.order(), k -> scaled.select(digits(rank, (int) count, k)).mode(k));
    CpPass.Sums sums =
        objective
            .data()
            .run(
                new CpPass(
                    model,
                    probes,
                    objective.weighting().widened(WIDER, LEVELS),
                    objective.workspaces()));
    Matrix excess = scaled.mode(0).transpose().times(sums.contractions().total(0, model.shape()));
    // Where components share a loading, noise decides the core, and may put it near I by luck.
    double chance =
        duals.modes().stream()
            .mapToDouble(dual -> Math.pow(dual.norm(), 2))
            .reduce(trial.edge().dispersion(), (a, b) -> a * b);
    return 100 * (1 - Math.max(Math.pow(excess.norm(), 2), chance) / rank);
  }

  /** Each mode's pseudo-inverse, transposed. */
  private static CpFactors duals(CpFactors model, int resolved) {
    List<Lapack.Svd> svds = model.modes().stream().map(Lapack::svd).toList();
    double[] spreads =
        svds.stream()
            .mapToDouble(svd -> svd.values()[svd.values().length - 1] / svd.values()[0])
            .toArray();
    return CpFactors.of(
        model.order(),
        k -> {
          Lapack.Svd svd = svds.get(k);
          long better = Arrays.stream(spreads).filter(spread -> spread > spreads[k]).count();
          double least = (better < resolved ? ROUNDING : COMMON) * svd.values()[0];
          double[] inverses = Arrays.stream(svd.values()).map(s -> s > least ? 1 / s : 0).toArray();
          return svd.left().scaleColumns(inverses).times(svd.right().transpose());
        });
  }

  /** A mode's index at each entry of a slice of the core along mode 0. */
  private static List<Integer> digits(int rank, int count, int mode) {
    int stride = (int) Math.pow(rank, Math.max(0, mode - 1));
    List<Integer> digits = new ArrayList<>();
    for (int entry = 0; entry < count; entry++) {
      digits.add(entry / stride % rank);
    }
    return digits;
  }
}
