package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;

/** What one round saw in a sample of the cells, for the next round's {@link Beliefs}. */
final class Census {
  /** A residual is gross at 8 deviations, or at 2.5 if it is also a quarter of the range. */
  private static final float GROSS_DEVIATIONS = 8;

  private static final float LARGE_DEVIATIONS = 2.5f;
  private static final float LARGE = 0.25f;

  /** Residuals of a few levels are never gross, so that sparse counts and flags are left alone. */
  private static final float GROSS_STEPS = 3;

  /** Of neighbouring random outliers about 15% are alike, and within strokes 30% or more. */
  private static final double ALIKE_IN_STROKES = 0.28;

  /** Fewer pairs do not tell those shares apart. */
  private static final int MIN_PAIRS = 200;

  /** With fewer corrected neighbours beyond chance, the alike pairs may be salt and pepper. */
  private static final double CLUSTERED = 0.3;

  long cells;
  long known;

  /** The gross residuals whose values lie near an end of the range. */
  long extreme;

  /**
   * The cells whose channels all have isolated gross residuals, and the sum of the cells' doubts.
   */
  long isolatedCells;

  double doubtedCells;

  /** Sums over the cells of the deviation. */
  private double deviation;

  final Tail tail = new Tail();

  /** Pairs of neighbours that were both corrected, and those of them that had similar values. */
  long pairs;

  long alikePairs;

  /** The corrected entries, and the corrected ones among the eight around each. */
  long corrected;

  long company;

  /** The gross residuals with no twin, with one, and with more. */
  final double[] twinned = new double[3];

  /**
   * By kind: the entries, the sum of the doubts, the gross residuals, and those with no neighbour
   * alike.
   */
  final double[] doubted = new double[Kind.COUNT];

  final double[] members = new double[Kind.COUNT];
  final double[] gross = new double[Kind.COUNT];
  final double[] isolated = new double[Kind.COUNT];

  /** The weighted sum of the outer products of the residuals. */
  final Matrix scatter;

  final Canvas canvas;
  private final Spikes spikes;

  Census(Canvas canvas, Spikes spikes) {
    this.canvas = canvas;
    Grid grid = canvas.grid;
    this.spikes = spikes;
    scatter = Matrix.zeros(Precision.DOUBLE, grid.channels, grid.channels);
  }

  /** Counts a sample of a strip that has been judged, and whose next estimate has been stored. */
  void count(Strip strip, Beliefs beliefs) {
    int thinning = beliefs.thinning();
    int ofPlain = Math.max(1, canvas.grid.cells / thinning / Beliefs.MIN_CENSUS) | 1;
    int turn = strip.first / Strip.CELLS;
    for (int i = turn % thinning, skipped = turn % ofPlain; i < strip.count; i += thinning) {
      if (isNotable(strip, i, beliefs)) {
        count(strip, i, beliefs, 1);
      } else if (++skipped >= ofPlain) {
        skipped = 0;
        count(strip, i, beliefs, ofPlain);
      }
    }
  }

  /** The others are so many and so alike that a sample of them will do. */
  private static boolean isNotable(Strip strip, int i, Beliefs beliefs) {
    float limit = LARGE_DEVIATIONS * LARGE_DEVIATIONS * strip.variance[i];
    boolean notable = false;
    for (int channel = 0; channel < strip.residual.length; channel++) {
      float residual = strip.residual[channel][i];
      notable |= residual * residual > limit * beliefs.channelVariance(channel);
    }
    return notable;
  }

  private void count(Strip strip, int i, Beliefs beliefs, int weight) {
    int channels = strip.residual.length;
    double[] products = scatter.buffer().doubles();
    cells += weight;
    deviation += weight * Math.sqrt(strip.variance[i]);
    doubtedCells += weight * strip.cellDoubt[i];
    boolean allIsolated = true;
    boolean anyOrdinary = false;
    for (int channel = 0; channel < channels; channel++) {
      allIsolated &= count(strip, channel, i, beliefs, weight);
      anyOrdinary |= canvas.kinds[channel * canvas.grid.cells + strip.first + i] == Kind.ORDINARY;
      float weighted = weight * strip.soundness[i] * strip.residual[channel][i];
      for (int other = 0; other <= channel; other++) {
        products[channel * channels + other] += weighted * strip.residual[other][i];
      }
    }
    isolatedCells += allIsolated && anyOrdinary ? 1 : 0;
  }

  /** Returns whether the entry has an isolated gross residual. */
  private boolean count(Strip strip, int channel, int i, Beliefs beliefs, int weight) {
    int entry = channel * canvas.grid.cells + strip.first + i;
    byte kind = canvas.kinds[entry];
    if (kind == Kind.UNKNOWN) {
      return false;
    }
    known += weight;
    spikes.countPairs(entry, this, weight);
    members[kind] += weight;
    doubted[kind] += weight * strip.doubt[channel][i];
    float size = Math.abs(strip.residual[channel][i]);
    double deviations = size / Math.sqrt(strip.variance[i] * beliefs.channelVariance(channel));
    tail.add(deviations, weight);
    if (deviations > (size > LARGE ? LARGE_DEVIATIONS : GROSS_DEVIATIONS)
        && size > GROSS_STEPS * beliefs.range().step()) {
      gross[kind]++;
      extreme += beliefs.range().isExtreme(strip.observed[channel][i]) && kind != Kind.WILD ? 1 : 0;
      twinned[Math.min(spikes.countTwins(entry, size), twinned.length - 1)]++;
      if (spikes.isIsolated(entry, size, beliefs.damage().isPrint())) {
        isolated[kind]++;
        return true;
      }
    }
    return false;
  }

  /** Whether the corrections cluster and repeat their values, as those of print do. */
  boolean showsStrokes() {
    return pairs >= MIN_PAIRS
        && (double) alikePairs > ALIKE_IN_STROKES * (double) pairs
        && showsClusters();
  }

  /** Whether corrected entries touch far more often than by chance. */
  boolean showsClusters() {
    return (double) company > (double) corrected * (8 * share((double) corrected) + CLUSTERED);
  }

  /** The mean deviation of the residuals. */
  double meanDeviation() {
    return deviation / (double) Math.max(1, cells);
  }

  /** The share of the known entries that a count is. */
  double share(double count) {
    return count / (double) Math.max(1, known);
  }

  /** Adds another census to this one, and returns this. */
  Census merge(Census other) {
    cells += other.cells;
    known += other.known;
    extreme += other.extreme;
    isolatedCells += other.isolatedCells;
    doubtedCells += other.doubtedCells;

    deviation += other.deviation;

    add(doubted, other.doubted);
    tail.plus(other.tail);
    add(twinned, other.twinned);
    pairs += other.pairs;
    alikePairs += other.alikePairs;
    add(members, other.members);
    add(gross, other.gross);
    add(isolated, other.isolated);
    corrected += other.corrected;
    company += other.company;
    scatter.add(1, other.scatter);
    return this;
  }

  private static void add(double[] sums, double[] terms) {
    Buffer.wrap(sums).add(1, Buffer.wrap(terms), sums.length);
  }
}
