package dev.thresh.solve.tucker;

import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the directions of a model that stand apart from the rest by their faintness. */
final class FaintTerms {
  /** A fall by this factor from one singular value to the next parts two kinds of direction. */
  private static final double CLIFF = 0.05;

  /** A last direction this much weaker than the one before it stands apart. */
  private static final double STEP = 0.3;

  private FaintTerms() {}

  /** The model's ranks without all that lies below a cliff, and without its faintest term. */
  static List<Shape> ranksWithout(TuckerEstimate estimate) {
    List<double[]> spectra = new ArrayList<>();
    for (int mode = 0; mode < estimate.pull().shape().order(); mode++) {
      spectra.add(Arrays.copyOf(estimate.spectrum(mode).values(), estimate.rank(mode)));
    }
    List<Shape> candidates = new ArrayList<>();
    for (int[] ranks : List.of(aboveCliff(spectra), withoutFaintestTerm(spectra))) {
      int lowered = 0;
      int full = 0;
      for (int mode = 0; mode < ranks.length; mode++) {
        lowered += ranks[mode] < estimate.rank(mode) ? 1 : 0;
        full += ranks[mode] == estimate.pull().shape().fullRank(mode) ? 1 : 0;
      }
      // A term that the data does not check is new in two modes, or needs nothing new there.
      if (lowered > 0 && lowered + full >= 2 && !candidates.contains(Shape.of(ranks))) {
        candidates.add(Shape.of(ranks));
      }
    }
    return candidates;
  }

  private static int[] aboveCliff(List<double[]> spectra) {
    double foot = 0;
    for (double[] values : spectra) {
      for (int i = 1; i < values.length; i++) {
        foot = values[i] < CLIFF * values[i - 1] ? Math.max(foot, values[i]) : foot;
      }
    }
    int[] ranks = new int[spectra.size()];
    for (int mode = 0; mode < ranks.length; mode++) {
      for (double value : spectra.get(mode)) {
        ranks[mode] += value > 3 * foot || ranks[mode] == 0 ? 1 : 0;
      }
    }
    return ranks;
  }

  private static int[] withoutFaintestTerm(List<double[]> spectra) {
    double[] weakest = new double[spectra.size()];
    double faintest = Double.POSITIVE_INFINITY;
    for (int mode = 0; mode < weakest.length; mode++) {
      double[] values = spectra.get(mode);
      int end = values.length - 1;
      boolean apart = end > 0 && values[end] < STEP * values[end - 1];
      weakest[mode] = apart ? values[end] : Double.POSITIVE_INFINITY;
      faintest = Math.min(faintest, weakest[mode]);
    }
    int[] ranks = new int[weakest.length];
    for (int mode = 0; mode < ranks.length; mode++) {
      // One term has much the same singular value in every mode that it adds to.
      ranks[mode] = spectra.get(mode).length - (weakest[mode] < 2 * faintest ? 1 : 0);
    }
    return ranks;
  }
}
