package dev.thresh.fit;

import dev.thresh.noise.Observations;

import dev.thresh.model.Model;
import dev.thresh.noise.Leverage;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.NoiseEstimate;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A model and its noise, as they stood after some sweep.
 *
 * @param misfit the residuals in that sweep, which may be one step older than the model
 * @param prospect the energy of the strongest candidate that was left out, over the noise edge
 * @param unrest the energy of the next step, over that of a step too small to matter; infinite if
 *     the noise is far from settled
 * @param margin the energy of the weakest direction, over the noise edge
 * @param <M> the kind of model
 */
record Fit<M extends Model>(
    Iterate<M> iterate,
    NoiseEstimate noise,
    Misfit misfit,
    Leverage leverage,
    double prospect,
    double unrest,
    double margin) {

  /** In standard errors: how unevenly outliers must fall on the slices to count as clustered. */
  static final double CLUSTERED = 5;

  /** Pearson's test for each mode, in standard errors, that all slices keep the same share. */
  static double[] clustering(Misfit misfit, Survey survey) {
    Shape shape = survey.counts().shape();
    double kept = misfit.weight() / (double) survey.finite();
    double[] scores = new double[shape.order()];
    for (int mode = 0; mode < scores.length; mode++) {
      int length = shape.length(mode);
      double statistic = 0;
      for (int index = 0; index < length; index++) {
        double expected = kept * survey.finite(mode, index);
        statistic +=
            Math.pow(misfit.weight(mode, index) - expected, 2) / (expected * (1 - kept) + 1);
      }
      scores[mode] = (statistic - length) / Math.sqrt(2.0 * length);
    }
    return scores;
  }

  /**
   * Whether the data seems to have an exact rank: nothing is left, and nothing was taken narrowly.
   */
  boolean hasGap() {
    return !isTapering() && (prospect < 2 || noise.isExact());
  }

  /**
   * How much likelier the sample is under this fit than under another, in nats an entry, less a
   * price for each further parameter. No entry counts for more than 1, so a gain on a few entries
   * is small however large it is there.
   */
  double broadGainOver(Fit<M> other, double price) {
    double[] own = misfit.levels();
    double[] theirs = other.misfit.levels();
    double gain =
        IntStream.range(0, own.length)
            .mapToDouble(
                slot -> Math.clamp(noise.cost(slot, theirs) - noise.cost(slot, own), -1, 1))
            .average()
            .orElse(0);
    return gain - price * (leverage.parameters() - other.leverage.parameters()) / misfit.weight();
  }

  /** How much larger a share of the sample are inliers of another model, under this fit's noise. */
  double shareRegainedBy(Fit<M> other, Observations data) {
    return inlierShare(other.misfit, data) - inlierShare(misfit, data);
  }

  private double inlierShare(Misfit at, Observations data) {
    return Arrays.stream(data.inliers(at.levels(), noise.noise())).average().orElse(0);
  }

  /** Whether a few entries may decide a part of the model. With no noise, fewer are needed. */
  boolean isCoherent() {
    return leverage.bound() > (noise.isExact() ? 0.8 : 0.2);
  }

  /** Whether the weakest direction is little above the noise. */
  boolean isTapering() {
    return margin < 5;
  }

  /** Whether some slice is nearly all outliers, as no patch would make it. */
  boolean hasLostASlice(Survey survey) {
    Shape shape = survey.counts().shape();
    return IntStream.range(0, shape.order())
        .anyMatch(mode ->
            IntStream.range(0, shape.length(mode))
                .anyMatch(i -> misfit.weight(mode, i) < 0.2 * survey.finite(mode, i)));
  }

  /** Whether the next step has twice the energy that noise puts into the parameters. */
  boolean isRestless() {
    return unrest > 20;
  }

  /** The sum of the ranks. */
  int directions() {
    return Arrays.stream(iterate.ranks()).sum();
  }
}
