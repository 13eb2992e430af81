package dev.thresh.apps.events;

/**
 * The bounds of a search.
 *
 * @param block see {@link Seasons#block}
 * @param longest the longest window, in ticks
 * @param reporting the score of the weakest event
 */
record Limits(int block, int longest, double reporting) {
  /** How many false events a quiet table has, on average. */
  private static final double FALSE_EVENTS = 0.3;

  /** Windows of all lengths amount to so many independent tests for each value. */
  private static final double TESTS = 2;

  private static final double MASKING = 3.8;

  static Limits of(Seasons seasons, long values) {
    double share = FALSE_EVENTS / (2 * TESTS * (double) values);
    return new Limits(seasons.block, seasons.longestEvent(), NullDistribution.deviate(share));
  }

  /** The score from which a stretch is kept out of what is learnt, though it may be chance. */
  double masking() {
    return Math.min(MASKING, reporting);
  }
}
