package dev.thresh.solve.tucker;

import dev.thresh.solve.Run;
import dev.thresh.sweep.Magnitudes;
import dev.thresh.tensor.Shape;
import java.util.List;

/** Looks for the signs that a robust Tucker fit has failed or explains nothing. */
record TuckerDoubts(TuckerFit fit, Annealing annealing, TuckerEstimate last) {
  static final String ALL_NOISE =
      "the noise rivals the low-rank part: there may be no such structure, or too many outliers";

  /** With noise below this share of the signal, the data is meant to fit a model exactly. */
  private static final double CLEAN = 2e-3;

  /** Noise above this share of the signal cannot be told from a majority of outliers. */
  private static final double LOUD = 0.5;

  /** In units of the typical entry. */
  private static final double CLIMB = 6;

  /** A slice scaled down this far has residuals in another class from the rest. */
  private static final double APART = 0.05;

  double outlierFraction() {
    return last.pull().sample().shareFrom(annealing.threshold());
  }

  /** Whether another start might do better. */
  boolean isSuspect() {
    return isUneven() || isUnbacked();
  }

  /** Lower ranks worth trying. In clean data, faint terms may be living on outliers and gaps. */
  List<int[]> lowerRanks() {
    return annealing.deviation() < CLEAN * fit.rms() ? FaintTerms.ranksWithout(last) : List.of();
  }

  /** Whether the model ended far above the first cutoff, so that it may have lost a peak's top. */
  boolean hasClimbed() {
    return fit.rms() > CLIMB;
  }

  /** Whether the entries where the model is largest were rejected far more often than others. */
  private boolean isUnbacked() {
    return last.pull().sample().backing() < 0.8 * (1 - outlierFraction());
  }

  /** Whether most of the data is fitted almost exactly and a part of it was left behind. */
  boolean isUneven() {
    boolean clean = annealing.deviation() < CLEAN * fit.rms();
    return clean && (fit.scales().countBelow(APART) > 0 || hasStragglers());
  }

  /** Outliers get commoner with each threefold size; errors of the model get rarer. */
  private boolean hasStragglers() {
    Magnitudes residuals = last.pull().sample().residuals();
    double threshold = annealing.threshold();
    double count = (double) residuals.count();
    double within = residuals.shareBelow(6 * threshold);
    double near = count * (within - residuals.shareBelow(2 * threshold));
    double far = count * (residuals.shareBelow(18 * threshold) - within);
    return near > 3 + 0.6 * far + 2 * Math.sqrt(near) && threshold < CLEAN * fit.rms();
  }

  /** Residuals with a sharp spike at zero and no tail are a minority of inliers, not noise. */
  private boolean isSpikeOnPlateau() {
    Magnitudes residuals = last.pull().sample().residuals();
    double median = residuals.quantile(0.5);
    // For normal noise these two quantiles are at 0.38 and 2.9 medians.
    boolean shaped =
        residuals.quantile(0.2) < 0.22 * median && residuals.quantile(0.95) < 12 * median;
    return shaped && median > CLEAN * fit.rms();
  }

  /** With most entries gone, ranks that are too low leave what looks like noise. */
  private boolean isThinlySampled() {
    double inliers = last.pull().weight();
    boolean thin = inliers < 0.3 * (double) fit.shape().size() && inliers < 15 * last.parameters();
    return thin && !annealing.isExact();
  }

  void report(Run run) {
    if (annealing.deviation() > LOUD * fit.rms()) {
      run.doubt(ALL_NOISE);
    } else if (outlierFraction() > 0.5 || isSpikeOnPlateau()) {
      run.doubt("most entries are outliers, so the model describes little of the data");
    } else if (last.parameters() > 0.5 * last.pull().weight() && annealing.deviation() > 0) {
      run.doubt("the ranks are so high that the model could fit almost any data");
    } else if (isThinlySampled()) {
      run.doubt("too few entries are usable to be sure of the ranks");
    } else if (isSuspect()) {
      run.doubt("some slices or entries fit far worse than the rest; scores.csv shows where");
    }
    reportStarved(run, last);
  }

  /** A row of a factor needs at least as many inliers as it has entries. */
  static void reportStarved(Run run, TuckerEstimate last) {
    Shape shape = last.pull().shape();
    int starved = 0;
    for (int mode = 0; mode < shape.order(); mode++) {
      for (int index = 0; index < shape.length(mode); index++) {
        starved += last.pull().weight(mode, index) < 0.5 * last.rank(mode) ? 1 : 0;
      }
    }
    if (starved > 0) {
      run.doubt(starved + " slices have too few usable entries for the model to fill them in");
    }
  }
}
