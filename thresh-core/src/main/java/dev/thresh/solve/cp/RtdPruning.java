package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import java.util.List;

/** Removes components from a model by algebra on its factors, without a sweep. */
record RtdPruning(RtdProblem problem, CpRank rank) {
  /** A component with less of its energy than this on inliers describes outliers. */
  private static final double LEAST_SUPPORT = 0.02;

  /** Gram matrices cannot tell a smaller share of the model's norm from zero. */
  private static final double LEAST_SHARE = 2e-6;

  /** Bounds the rounds of alternating least squares in which the others take over a component. */
  private static final int MOST_ROUNDS = 100;

  /** They end when a round leaves more than this share of the distance. */
  private static final double SLOW = 0.99;

  /** A component, and the mode in which the others best make up for it. */
  private record Removal(int component, int mode) {}

  /** Drops what rests on outliers, is lost in the noise, is redundant, or exceeds a rank. */
  CpFactors prune(RtdFit fit) {
    double[] support = fit.componentSupport();
    List<ComponentPattern> patterns = ComponentPattern.of(fit.model());
    double observed = problem.observedShare();
    CpFactors model =
        fit.model()
            .keeping(j ->
                support[j] > LEAST_SUPPORT * observed && patterns.get(j) != ComponentPattern.BLOCK);
    double noise = fit.scale() * problem.noiseEdge() / Math.sqrt(observed);
    return thinned(model, Math.max(noise, LEAST_SHARE * model.norm()));
  }

  /** Removes components while that changes the model by a negligible norm or it exceeds a rank. */
  CpFactors thinned(CpFactors start, double negligible) {
    CpFactors model = start;
    while (model.rank() > 0) {
      CpFactors reduced = reduced(model);
      if (reduced.distance(model) > negligible && model.rank() <= rank.most()) {
        break;
      }
      model = reduced;
    }
    return model;
  }

  /** The model without its most dispensable component, the others refitted to what it was. */
  CpFactors reduced(CpFactors model) {
    Removal removal = cheapest(model);
    CpFactors rest = model.keeping(j -> j != removal.component);

    double before = Double.POSITIVE_INFINITY;
    for (int round = 0; round < MOST_ROUNDS && rest.rank() > 0; round++) {
      for (int turn = 0; turn < model.order(); turn++) {
        int k = (removal.mode + turn) % model.order();
        rest = rest.refitted(k, model);
        // Symmetry comes back by itself as the modes take their turns.

      }
      double distance = rest.distance(model);
      if (distance >= SLOW * before) {
        break;
      }
      before = distance;
    }
    return RtdForm.constrain(rest);
  }

  /** The cost is the norm of what least squares in one mode cannot restore: a Schur complement. */
  private static Removal cheapest(CpFactors model) {
    CpGrams grams = CpGrams.between(model, model);
    var cheapest = new Removal(0, 0);
    double least = Double.POSITIVE_INFINITY;
    for (int k = 0; k < model.order(); k++) {
      Matrix inverse = grams.inverseNormal(k, 0);
      for (int j = 0; j < model.rank(); j++) {
        double cost = grams.modes().get(k).get(j, j) / inverse.get(j, j);
        if (cost < least) {
          least = cost;
          cheapest = new Removal(j, k);
        }
      }
    }
    return cheapest;
  }
}
