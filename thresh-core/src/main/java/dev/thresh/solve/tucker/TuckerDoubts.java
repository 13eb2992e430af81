package dev.thresh.solve.tucker;

import dev.thresh.solve.Run;
import dev.thresh.sweep.Magnitudes;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** Looks for the signs that a robust Tucker fit has failed or explains nothing. */
record TuckerDoubts(TuckerFit fit, Annealing annealing, TuckerEstimate last) {
  static final String ALL_NOISE =
      "the noise rivals the low-rank part: there may be no such structure, or too many outliers";

  /** With noise below this share of the signal, the data is meant to fit a model exactly. */
  static final double CLEAN = 2e-3;

  /** Noise above this share of the signal cannot be told from a majority of outliers. */
  private static final double LOUD = 0.5;

  /** A last step of this share of the model is more than noise explains. */
  private static final double RESTLESS = 0.2;

  /** In units of the typical entry. */
  private static final double CLIMB = 6;

  /** From this leverage on, an entry has few others to vouch for it. */
  private static final double LEVERAGE = 0.05;

  /** The least product of two modes' ranks over their lengths for both to count as near full. */
  private static final double FULL = 0.4;

  /** In units of the noise edge. */
  private static final double GAP = 3;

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
  List<Shape> lowerRanks() {
    return annealing.deviation() < CLEAN * fit.rms() ? FaintTerms.ranksWithout(last) : List.of();
  }

  /**
   * Whether good entries may have been rejected before the model reached them: the top of a peak
   * far above the first cutoff, a fibre, or a region whose slices have lost more than the rest.
   */
  boolean mayHaveLostEntries() {
    return isSuspect()
        || fit.rms() > CLIMB
        || ((hasFreeFibres() || last.pull().hasPoorSlice()) && hasGap());
  }

  /** With two modes near their full length, fibres are fitted apart, yet have no scale. */
  private boolean hasFreeFibres() {
    double[] fullness = new double[fit.shape().order()];
    Arrays.setAll(fullness, mode -> last.rank(mode) / (double) fit.shape().length(mode));
    Arrays.sort(fullness);
    return last.leverage() > LEVERAGE
        && fullness[fullness.length - 1] * fullness[fullness.length - 2] > FULL;
  }

  /** Whether every direction of the model stands well clear of the noise. */
  boolean hasGap() {
    return TuckerRanks.margin(last) > GAP;
  }

  /** Whether the entries where the model is largest were rejected far more often than others. */
  private boolean isUnbacked() {
    return last.pull().sample().backing() < 0.8 * (1 - outlierFraction());
  }

  /** Whether most of the data is fitted almost exactly and a part of it was left behind. */
  private boolean isUneven() {
    boolean clean = annealing.deviation() < CLEAN * fit.rms();
    boolean apart =
        annealing.isExact() ? fit.scales().least() < APART : fit.scales().countBelow(APART) > 0;
    return clean && (apart || hasStragglers());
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

  /** Whether there are too few inliers to a parameter. */
  private boolean isOverstretched() {
    double load = last.load();
    double outliers = outlierFraction();
    // An exact fit vouches for itself, unless some entries decide their own value.
    boolean unchecked = load > 0.1 && last.leverage() > 0.3 && outliers > 0.01 && hasGap();
    if (annealing.isExact()) {
      return unchecked || (load > 0.5 && annealing.deviation() > 0);
    }
    // The ranks may have stopped short, so that the noise is the structure that they left out.
    boolean cutShort = !hasGap() && load * annealing.deviation() > 0.02 * fit.rms();
    return unchecked || cutShort || load > 0.3 || load * outliers > 0.035;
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
    } else if (annealing.isOffCentre()) {
      run.doubt("the errors lean to one side, and may have drawn the low-rank part with them");
    } else if (isOverstretched()) {
      run.doubt("the ranks are too high for so few entries to check the model");
    } else if (fit.change() > RESTLESS && !annealing.isExact() && run.hasIterationsLeft()) {
      run.doubt("the model never came to rest");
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
