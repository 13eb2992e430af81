package dev.thresh.solve.tucker;

import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import java.util.Arrays;

/** Reads the ranks off an estimate: a direction counts if noise could not have made it. */
final class TuckerRanks {
  /** How far past the noise edge a new direction must reach. */
  private static final double ENTRY = 1.1;

  /** A direction that is in stays in down to here, so that ranks do not flicker. */
  private static final double EXIT = 1.0;

  /** A direction that has shrunk to this share of its peak was made by errors that are gone. */
  private static final double FADED = 0.3;

  /** Past the edge by this factor, a direction is there whatever the cutoff lets in. */
  private static final double UNMISTAKABLE = 3;

  private final Shape shape;
  private final double tolerance;
  private final double[] weakestAtPeak;

  TuckerRanks(Shape shape, double tolerance) {
    this.shape = shape;
    this.tolerance = tolerance;
    weakestAtPeak = new double[shape.order()];
  }

  /** How readily ranks may grow in an iteration. */
  enum Growth {
    /** The residual is falling fast: whatever stands out in it will be gone soon. */
    NONE,
    /** The cutoff is still wide, and the outliers that it lets in can pass for structure. */
    CAUTIOUS,
    FREE
  }

  /** The standard deviation that noise alone would give each entry of the estimate's core. */
  static double noise(TuckerEstimate estimate) {
    TuckerPull pull = estimate.pull();
    // A model soaks up noise in proportion to its parameters. Correcting for that three times
    // over stops a shrinking residual from lowering the edge until the ranks run away.
    double free = Math.max(0.05, 1 - estimate.load());
    return Math.sqrt(pull.squares() * (double) pull.shape().size() / (free * free * free))
        / pull.weight();
  }

  /**
   * How many times the weakest direction exceeds both the noise edge and the strongest spare, in
   * modes that have a spare.
   */
  static double margin(TuckerEstimate estimate) {
    double least = Double.POSITIVE_INFINITY;
    for (int mode = 0; mode < estimate.pull().shape().order(); mode++) {
      double[] values = estimate.spectrum(mode).values();
      int rank = estimate.rank(mode);
      if (rank < values.length) {
        double rest = Math.max(values[rank], noise(estimate) * edge(estimate, mode));
        least = Math.min(least, values[rank - 1] / rest);
      }
    }
    return least;
  }

  /** The next ranks, given the size of the errors that the last step was still moving. */
  int[] choose(TuckerEstimate estimate, double inTransit, Growth growth) {
    double[][] loudness = new double[shape.order()][];
    double[] meanLoudness = new double[shape.order()];
    double noise = noise(estimate);
    for (int mode = 0; mode < shape.order(); mode++) {
      loudness[mode] = estimate.loudness(mode);
      meanLoudness[mode] = Math.max(1, Arrays.stream(loudness[mode]).sum() / loudness[mode].length);
      noise *= Math.sqrt(meanLoudness[mode]);
    }
    // New directions have had only one step, of this length, in which to show their size.
    double shown = estimate.gain() * estimate.pull().weight() / (double) shape.size();
    double entry = ENTRY * shown * (growth == Growth.FREE ? 1 : UNMISTAKABLE);
    int[] ranks = new int[shape.order()];
    for (int mode = 0; mode < ranks.length; mode++) {
      Spectrum spectrum = estimate.spectrum(mode);
      double edge = noise * edge(estimate, mode);
      double least = Math.max(3 * tolerance, 2 * TuckerEstimate.GRAM_FLOOR) * spectrum.values()[0];
      int old = estimate.rank(mode);
      int grown = spectrum.countAbove(Math.max(Math.max(least, inTransit), entry * edge));
      for (int i = old; i < grown; i++) {
        // A direction that lies in noisy slices must stand above their noise.
        double own = entry * edge * Math.sqrt(loudness[mode][i] / meanLoudness[mode]);
        grown = spectrum.values()[i] < own ? i : grown;
      }
      int kept = spectrum.countAbove(Math.max(Math.max(least, 0.1 * inTransit), EXIT * edge));
      int rank = Math.max(growth == Growth.NONE ? 1 : Math.max(1, grown), Math.min(old, kept));
      if (rank == old && rank > 1 && spectrum.values()[rank - 1] < FADED * weakestAtPeak[mode]) {
        rank--;
      }
      double peak = rank == old ? weakestAtPeak[mode] : 0;
      weakestAtPeak[mode] = Math.max(peak, spectrum.values()[rank - 1]);
      ranks[mode] = rank;
    }
    return ranks;
  }

  /**
   * The largest singular value that unit noise gives an unfolding of the core. Projection leaves it
   * far fewer columns than the data's unfolding has, though the other factors do adapt to noise.
   */
  private static double edge(TuckerEstimate estimate, int mode) {
    Shape shape = estimate.pull().shape();
    Shape core = estimate.core().shape();
    double adapted = 0;
    for (int other = 0; other < shape.order(); other++) {
      adapted += other == mode ? 0 : Math.sqrt(shape.length(other) - 1);
    }
    double projected = (double) core.size() / core.length(mode) + adapted * adapted;
    double columns = Math.min((double) shape.size() / shape.length(mode), projected);
    return Math.sqrt(shape.length(mode)) + Math.sqrt(columns);
  }
}
