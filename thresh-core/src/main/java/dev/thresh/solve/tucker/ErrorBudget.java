package dev.thresh.solve.tucker;

import dev.thresh.tensor.Shape;

/** Chooses small Tucker ranks whose misfit stays within a share of the data's norm. */
final class ErrorBudget {
  private final double bound;
  private double allowed = Double.NaN;

  /** A bound of 0 stands for none. */
  ErrorBudget(double bound) {
    this.bound = bound;
  }

  /** Whether the model that was swept is within the bound. */
  boolean isMet(TuckerEstimate estimate) {
    return bound == 0 || estimate.pull().squares() <= allowed;
  }

  /** Drops the weakest directions of an estimate for as long as the budget lasts. */
  int[] ranks(TuckerEstimate estimate) {
    TuckerPull pull = estimate.pull();
    if (Double.isNaN(allowed)) {
      // The first sweep is of the zero model, whose misfit is the data.
      allowed = bound * bound * pull.squares();
    }
    Shape widths = estimate.core().shape();
    double observed = pull.weight() / (double) pull.shape().size();
    double gained = estimate.gain() * pull.projectedSquares();
    double left = allowed - (pull.squares() - gained);
    int[] ranks = widths.lengths();
    while (true) {
      int cheapest = -1;
      double cost = left;
      for (int mode = 0; mode < ranks.length; mode++) {
        // An upper bound, since part of this direction may have gone with another mode's.
        double loss = observed * Math.pow(estimate.spectrum(mode).values()[ranks[mode] - 1], 2);
        if (ranks[mode] > 1 && loss <= cost) {
          cheapest = mode;
          cost = loss;
        }
      }
      if (cheapest < 0) {
        return ranks;
      }
      ranks[cheapest]--;
      left -= cost;
    }
  }
}
