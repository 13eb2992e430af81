package dev.thresh.solve.convex;

/**
 * Continuation and momentum for {@link RstdDescent}. Small penalties move quickly and large ones
 * are accurate, so they rise from small, but only while the steps are short: at a fixed rate the
 * iterate stalls short of the minimum.
 */
final class RstdSchedule {
  /** The first threshold on entries, in units of a typical entry. */
  private static final double FIRST_THRESHOLD = 3;

  /** Penalties that are open end where that threshold is this many tolerances of L's entries. */
  private static final double LAST_THRESHOLD = 10;

  /** The threshold falls only while a step is below this share of the data term's gradient step. */
  private static final double STEP_TO_GRADIENT = 0.25;

  /** It falls by at most this factor an iteration. */
  private static final double FASTEST_FALL = 0.8;

  /** Longer steps show that it fell too early, and it rises again by at most this factor. */
  private static final double FASTEST_RISE = 1.05;

  /** Such steps, while L grows, show peaks far above the typical entry: the threshold doubles. */
  private static final double LONG_STEP = 0.6;

  /** More momentum overshoots a minimum that is still moving. */
  private static final double MOVING_MOMENTUM = 0.9;

  private final double givenThreshold;
  private final boolean open;
  private final double tolerance;
  private final ConvexProblem problem;
  private double lastSize;
  private double threshold;
  private boolean arrived;
  private double nesterov = 1;
  private double momentum;
  private double lastChange;

  /**
   * @param givenThreshold the threshold on entries at a level of 1
   * @param open whether to end at a level chosen from the data, rather than at 1
   */
  RstdSchedule(ConvexProblem problem, double givenThreshold, boolean open, double tolerance) {
    this.givenThreshold = givenThreshold;
    this.open = open;
    this.tolerance = tolerance;
    this.problem = problem;
    threshold = open ? FIRST_THRESHOLD : Math.max(FIRST_THRESHOLD, givenThreshold);
    arrived = !open && threshold == givenThreshold;
  }

  /** What the penalties are multiplied by in the next iteration. */
  double level() {
    return givenThreshold / threshold;
  }

  double momentum() {
    return momentum;
  }

  /** Takes in an iteration, and returns what must fall below the tolerance. */
  double advance(RstdDescent.Step step) {
    double size = problem.referenceNorm(step.size());
    double entry = size / problem.rootOfSize();
    double last = open ? LAST_THRESHOLD * tolerance * entry : givenThreshold;
    double change = step.change() / size;
    double remaining = arrived ? change : Math.max(change, tolerance * (1 + threshold / last));
    accelerate(step.change());
    if (!arrived) {
      double speed = step.change() == 0 ? 0 : step.change() / step.gradientStep();
      boolean behind = speed > LONG_STEP && step.size() > lastSize && threshold < entry;
      lastSize = step.size();
      threshold *= behind ? 2 : Math.clamp(speed / STEP_TO_GRADIENT, FASTEST_FALL, FASTEST_RISE);
      arrived = threshold <= last;
      threshold = Math.max(threshold, last);
    }
    return remaining;
  }

  /** Nesterov's sequence, restarted when a step is shorter than momentum alone would make it. */
  private void accelerate(double change) {
    boolean fixed = arrived && !open;
    if (fixed && change < momentum * lastChange) {
      nesterov = 1;
    }
    double next = (1 + Math.sqrt(1 + 4 * nesterov * nesterov)) / 2;
    momentum = Math.min((nesterov - 1) / next, fixed ? 1 : MOVING_MOMENTUM);
    nesterov = next;
    lastChange = change;
  }

  void exchange(State state) {
    threshold = state.number(threshold);
    arrived = state.flag(arrived);
    nesterov = state.number(nesterov);
    momentum = state.number(momentum);
    lastChange = state.number(lastChange);
    lastSize = state.number(lastSize);
  }
}
