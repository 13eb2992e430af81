package dev.thresh.apps.repair;

import java.util.Arrays;

/**
 * How much damage of which kind a census points to. Immutable.
 *
 * <p>Left to itself, EM would explain the finest details of clean data as outliers. So a share of
 * outliers is believed only as far as isolated gross residuals bear it out, which details lack.
 */
final class Damage {
  /** At least one outlier in this many is such a witness, unless many have the same value. */
  private static final double OUTLIERS_PER_WITNESS = 10;

  /** At least one in this many of the outliers with no neighbour alike is gross. */
  private static final double OUTLIERS_PER_GROSS = 3;

  private static final int NEIGHBOURS = 8;

  /** Some gross residuals are the tails of the noise; the share is kept above this part of them. */
  private static final double SURELY_OUTLYING = 0.25;

  /** For each entry that the other parts have convicted, so many are taken to be left. */
  private static final double MISSED = 0.25;

  private static final double MIN_SHARE = 1e-9;
  private static final double MAX_SHARE = 0.7;

  /** A value that is scattered more densely than this is the data. */
  private static final double MAX_STUCK = 0.4;

  /** Above this share the data is plainly damaged, and stuck values are looked for. */
  private static final double PLAIN_SHARE = 0.002;

  private static final double DENSE_SHARE = 0.15;

  /** A stuck value in a crowd is trusted as if sound ones piled up over this share of the range. */
  private static final double CROWD_WIDTH = 0.25;

  /** Coincidences mean something when there are this many times more than chance would make. */
  private static final double OVER_CHANCE = 3;

  /**
   * Beside edges, outliers have sound twins: up to this many have several for each that has one.
   */
  private static final double MIN_DETAILS = 0.25;

  /** Outliers of random values have fewer twins than this on average, even in solid blocks. */
  private static final double MAX_CHANCE_TWINS = 0.7;

  /**
   * Outliers fill the range, and more than this share are near its ends. A tail thins out first.
   */
  private static final double MIN_EXTREME = 0.12;

  /** Glints and dots look like faults of a cell, and make up to this share of gross residuals. */
  private static final double GLINTS = 0.15;

  /** In a rough series, this share of the gross residuals are isolated by chance. */
  private static final double GUSTS = 0.06;

  private final Census census;
  private final boolean print;
  private final Stage stage;
  private final double share;
  private final int twinsOfDetail;

  /** By kind. */
  private final float[] trust;

  /** Reads the census of a stage; an empty one shows no damage at all. */
  Damage(Census census, ValueRange range, Stage stage, boolean print) {
    this.print = print;
    this.census = census;
    this.stage = stage;
    double[] densities = new double[Kind.COUNT];
    share = estimateDensities(range, densities);
    twinsOfDetail = chooseTwins();
    trust = new float[Kind.COUNT];
    for (int kind = 0; kind < trust.length; kind++) {
      trust[kind] = (float) ((1 - share) / densities[kind]);
    }
  }

  /** Fills in the density of outliers at each kind of value, and returns their share. */
  private double estimateDensities(ValueRange range, double[] densities) {
    // A tail that thins out is the data's own, as with incomes or the edges in a picture.
    boolean ownTail =
        stage == Stage.LEARNED
            && census.extreme < MIN_EXTREME * Arrays.stream(census.gross).sum()
            && Double.isInfinite(census.tail.cutoff(Tail.EVIDENCE));
    double scattered = MIN_SHARE + (ownTail ? 0 : shareOf(Kind.ORDINARY, OUTLIERS_PER_WITNESS));

    scattered += MISSED * census.canvas.convicted / census.canvas.grid.entries();
    double total = scattered;
    densities[Kind.ORDINARY] = scattered;
    densities[Kind.UNKNOWN] = Double.POSITIVE_INFINITY;
    densities[Kind.WILD] = ownTail ? scattered : 1;
    densities[Kind.CORRUPTED] = 1;
    for (int kind = Kind.LEAST; kind < Kind.COUNT; kind += 2) {
      double frequency = census.share(census.members[kind]);
      double perWitness = OUTLIERS_PER_GROSS * Math.exp(NEIGHBOURS * frequency);
      double stuck =
          frequency > MAX_STUCK ? 0 : shareOf(kind, Math.max(OUTLIERS_PER_WITNESS, perWitness));
      total += stuck;
      // A lone spike is often the greatest value, and is then the only witness there is.
      densities[kind] = scattered + stuck / (stuck > PLAIN_SHARE ? range.step() : 1);
      densities[kind + Kind.CROWDED] =
          (scattered * range.step() + (stuck > PLAIN_SHARE ? stuck : 0)) / CROWD_WIDTH;
    }
    return Math.min(MAX_SHARE, total);
  }

  private double shareOf(int kind, double perWitness) {

    double least = census.gross[kind] * (stage == Stage.PREVIEW ? 1 : SURELY_OUTLYING);
    double suspected = Math.max(census.doubted[kind], least);
    double byChance = census.canvas.grid.orderedAxes() == 1 ? GUSTS * census.gross[kind] : 0;
    double witnesses = Math.max(0, census.isolated[kind] - byChance);
    return census.share(Math.min(perWitness * witnesses, suspected));
  }

  /** One twin will do where outliers are few, or fewer than the ends of strokes. */
  private int chooseTwins() {
    boolean details = census.canvas.drawing || hasDetails();
    boolean mostlyEnds = (details || isPrint()) && census.twinned[1] > census.twinned[0];
    return !isPlain() || mostlyEnds ? 1 : details ? 2 : Integer.MAX_VALUE;
  }

  /** Whether the data is known to have thin strokes, which are as rough as noise. */
  boolean isPrint() {
    return print;
  }

  /** Among independent outliers the number of twins is Poisson, with a mean that is easily seen. */
  private boolean hasDetails() {
    double[] twinned = census.twinned;
    double mean = Math.min(twinned[1] / (twinned[0] + 1), MAX_CHANCE_TWINS) + MIN_SHARE;
    for (int kind = Kind.LEAST; kind < Kind.COUNT; kind += 2) {
      mean = Math.max(mean, NEIGHBOURS * census.share(census.members[kind]));
    }
    double severalPerOne = (Math.expm1(mean) - mean) / mean;
    return twinned[2] > twinned[1] * (MIN_DETAILS + OVER_CHANCE * severalPerOne);
  }

  /** The share of the known entries that is corrupted, wild ones aside. */
  double share() {
    return share;
  }

  /**
   * The share of the cells in which one fault struck all the channels, beyond what chance makes.
   */
  double cellShare() {
    int channels = census.canvas.grid.channels;
    double each = census.share(Arrays.stream(census.isolated).sum());
    double gross = census.share(Arrays.stream(census.gross).sum());
    double cells = (double) Math.max(1, census.cells);
    double witnesses =
        census.isolatedCells - cells * (OVER_CHANCE * Math.pow(each, channels) + GLINTS * gross);
    boolean believed = isPlain() || Double.isFinite(census.tail.cutoff(Tail.EVIDENCE));
    double suspected = Math.max(census.doubtedCells, witnesses);
    return channels > 1 && witnesses > 0 && believed && !isPrint()
        ? Math.min(OUTLIERS_PER_WITNESS * witnesses, suspected) / cells
        : 0;
  }

  /** Whether outliers are so many that they form patches by chance. */
  boolean formsPatches() {
    return !print && census.canvas.grid.orderedAxes() > 1 && share > DENSE_SHARE;
  }

  private boolean isPlain() {
    return share > PLAIN_SHARE;
  }

  /** An entry with so many twins beside it is a true detail; a huge number if none is. */
  int twinsOfDetail() {
    return twinsOfDetail;
  }

  /** The prior odds that an entry is sound, over the density of outliers at its value. */
  float trust(byte kind) {
    return trust[kind];
  }
}
