package dev.thresh.apps.repair;

/**
 * What the clusters of doubted entries are. Blocks and lines of noise are found only by distrusting
 * whatever is rough, which would erase print too. But the strokes of print repeat their values.
 */
enum Clusters {
  UNDECIDED,
  NOISE,
  STROKES;

  /** Of neighbouring random outliers about 15% are alike, and within strokes 30% or more. */
  private static final double SURELY_NOISE = 0.22;

  private static final double SURELY_STROKES = 0.28;

  /** Earlier rounds have corrected only the most extreme values, which are alike even in noise. */
  private static final int FIRST_ROUND = 3;

  /** Fewer pairs do not tell those shares apart. */
  private static final int MIN_PAIRS = 200;

  /** With less {@link Census#clustering}, most pairs are scattered outliers that met by chance. */
  private static final double PLAIN_CLUSTERING = 1;

  /** With less, there are no clusters, and the alike pairs may be salt and pepper. */
  private static final double SOME_CLUSTERING = 0.3;

  /** The verdict after one more round. It is final, since acting on it changes the evidence. */
  Clusters after(int round, Census census) {
    if (this != UNDECIDED
        || round < FIRST_ROUND
        || census.pairs < MIN_PAIRS
        || census.clustering() < SOME_CLUSTERING) {
      return this;
    }
    double alike = (double) census.alikePairs / (double) census.pairs;
    if (alike > SURELY_STROKES) {
      return STROKES;
    }
    return alike < SURELY_NOISE && census.clustering() > PLAIN_CLUSTERING ? NOISE : UNDECIDED;
  }
}
