package dev.thresh.solve.cp;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Lapack;
import dev.thresh.model.Cp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns a solver's factors into the model that users get. */
final class CpCanonical {
  private CpCanonical() {}

  /** A matrix has endless CP forms, of which its SVD is chosen. Other factors are left alone. */
  static CpFactors unique(CpFactors factors, CpForm form) {
    List<Integer> longModes = new ArrayList<>();
    for (int k = 0; k < factors.order(); k++) {
      if (factors.mode(k).rows() > 1) {
        longModes.add(k);
      }
    }
    boolean unconstrained = form instanceof CpGeneralForm general && !general.nonnegative();
    if (!unconstrained || longModes.size() != 2 || factors.rank() < 2) {
      return factors;
    }
    int first = longModes.getFirst();
    int second = longModes.getLast();
    CpFactors result = factors.copy();
    for (int k = 0; k < factors.order(); k++) {
      if (!longModes.contains(k)) {
        result.mode(first).scaleColumns(factors.values(k));
        Arrays.fill(result.values(k), 1);
      }
    }
    Lapack.Qr left = Lapack.qr(result.mode(first));
    Lapack.Qr right = Lapack.qr(result.mode(second));
    Lapack.Svd core = Lapack.svd(left.r().times(right.r().transpose()));
    return result
        .with(first, left.q().times(core.left()).scaleColumns(core.values()))
        .with(second, right.q().times(core.right()));
  }

  /** In the data's units, and padded up to a rank with components of weight 0. */
  static Cp model(CpFactors factors, int leastRank, CpProblem problem) {
    CpFactors padding = CpFactors.zeros(problem.shape(), Math.max(0, leastRank - factors.rank()));
    CpFactors all = factors.join(padding);
    double[] weights = all.weights();
    Buffer.wrap(weights).scale(problem.survey().unit(), weights.length);
    var model = new Cp(weights, all.directions().modes());
    // With positive weights, equal factors leave no sign to choose.
    return problem.form().isSymmetric() ? model.sorted() : model.canonical();
  }
}
