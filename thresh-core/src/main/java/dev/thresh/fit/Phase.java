package dev.thresh.fit;

/** What may change in a round, beside the model's own parameters. */
enum Phase {
  /** The ranks follow the noise edge, while the held-out entries gain by it. */
  SEARCH,
  /** The ranks only fall. */
  PRUNE,
  /** The ranks grow to their limit, whatever the data holds. */
  FILL,
  KEEP,
  /** The noise stays wide, and the ranks take the strongest candidates. */
  HOT,
  /** Neither the noise nor the ranks change. */
  POLISH;

  boolean holdsNoise() {
    return this == HOT || this == POLISH;
  }

  boolean grows() {
    return this == SEARCH || this == FILL || this == HOT;
  }

  EdgeRule rule(double inTransit, int[] most) {
    return switch (this) {
      case SEARCH -> EdgeRule.atEdge(inTransit, most);
      case PRUNE -> EdgeRule.atEdge(inTransit, most).withoutEntry();
      case FILL -> EdgeRule.filling(most);
      case KEEP, POLISH -> EdgeRule.keeping(most);
      case HOT -> EdgeRule.anyDirection(inTransit, most);
    };
  }
}
