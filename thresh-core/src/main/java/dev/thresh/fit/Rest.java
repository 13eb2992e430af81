package dev.thresh.fit;

/** Knows when a noisy fit has come to rest, or is only going round in circles. */
final class Rest {
  /** The search ends after so many rounds in which no candidate gained this factor in energy. */
  private static final int QUIET_ROUNDS = 3;

  private static final double GAINING = 1.1;

  /** A fit is stagnant after so many sweeps without gaining so many nats an entry. */
  private final int stagnantSweeps;

  private final double progress;

  private int quiet;
  private double bestProspect;
  private double leastCost = Double.POSITIVE_INFINITY;
  private int mostDirections;
  private int progressAt;

  private Rest(int stagnantSweeps, double progress) {
    this.stagnantSweeps = stagnantSweeps;
    this.progress = progress;
  }

  static Rest exact() {
    return new Rest(40, 1e-3);
  }

  static Rest rough() {
    return new Rest(12, 0.02);
  }

  /** Takes in a round; {@code settled} if neither the model nor the noise moved to speak of. */
  boolean isReached(
      Fit<?> fit, Tangent.Move<?> move, boolean settled, boolean searching, int sweeps) {
    boolean gaining = move.prospect() > GAINING * bestProspect;
    bestProspect = move.resized() ? 0 : Math.max(bestProspect, move.prospect());
    quiet = move.resized() || gaining ? 0 : quiet + 1;
    double cost = fit.noise().meanCost(fit.misfit().levels());
    if (cost < leastCost - progress || fit.directions() > mostDirections) {
      leastCost = Math.min(cost, leastCost);
      mostDirections = Math.max(fit.directions(), mostDirections);
      progressAt = sweeps;
    }
    boolean searched = !searching || quiet >= QUIET_ROUNDS;
    return !move.resized() && ((settled && searched) || sweeps > progressAt + stagnantSweeps);
  }
}
