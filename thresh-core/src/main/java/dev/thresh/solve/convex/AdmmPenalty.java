package dev.thresh.solve.convex;

/**
 * Residual balancing of {@link Admm}'s penalty. It changes after each of the first iterations, and
 * then at ever longer intervals: ADMM converges for any fixed penalty, but one that never settles
 * can make it cycle.
 */
final class AdmmPenalty {
  /** Convergence is fastest while the dual residual is about this many times the primal one. */
  private static final double BALANCE = 6;

  /** The penalty is multiplied by this power of the imbalance; a power of 1 would oscillate. */
  private static final double GAIN = 0.4;

  private static final double MOST_GROWTH = 2;

  /** The penalty changes after each of so many iterations. */
  private static final int PATIENCE = 20;

  /** Later changes are this share of all the iterations so far apart. */
  private static final double INTERVAL = 0.2;

  /** Each of those makes up for this many iterations, at most. */
  private static final double LATE_WEIGHT = 2;

  /** A problem that takes longer gains from a higher penalty, but stalls at one far higher. */
  private static final double LATE_BALANCE = 15;

  /** On most data L has found its size within so many iterations. */
  private static final int SETTLING = 5;

  /**
   * L growing by this factor in a later one shows peaks that are orders of magnitude above the
   * typical entry, and that the penalty holds back.
   */
  private static final double STILL_GROWING = 1.1;

  private final double earlyBalance;
  private int iterations;
  private int sinceChange;
  private double logGrowth;
  private double lastNorm;

  /** With one norm there are no copies to reconcile, and the higher penalty pays from the start. */
  AdmmPenalty(int norms) {
    earlyBalance = norms == 1 ? LATE_BALANCE : BALANCE;
  }

  /** Takes in an iteration's relative residuals, and returns the factor for the penalty. */
  double growth(double primal, double dual, double lowRankNorm) {
    boolean heldBack = iterations >= SETTLING && lowRankNorm > STILL_GROWING * lastNorm;
    lastNorm = lowRankNorm;
    iterations++;
    if (heldBack && primal < dual) {
      return 1 / MOST_GROWTH;
    }
    logGrowth += Math.log(wantedGrowth(primal, dual));
    sinceChange++;
    if (iterations > PATIENCE && sinceChange < INTERVAL * iterations) {
      return 1;
    }
    double growth = Math.exp(logGrowth * Math.min(1, LATE_WEIGHT / sinceChange));
    logGrowth = 0;
    sinceChange = 0;
    return growth;
  }

  private double wantedGrowth(double primal, double dual) {
    if (primal == 0 && dual == 0) {
      return 1;
    }
    double wanted = (iterations > PATIENCE ? LATE_BALANCE : earlyBalance) * primal;
    return Math.clamp(Math.pow(wanted / dual, GAIN), 1 / MOST_GROWTH, MOST_GROWTH);
  }

  void exchange(State state) {
    iterations = state.count(iterations);
    sinceChange = state.count(sinceChange);
    logGrowth = state.number(logGrowth);
    lastNorm = state.number(lastNorm);
  }
}
