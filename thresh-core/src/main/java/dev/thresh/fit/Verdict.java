package dev.thresh.fit;

import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.StopReason;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.Noise;
import dev.thresh.noise.Observations;
import dev.thresh.noise.Weighting;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** Says how a finished fit went, and doubts it where its own figures do not bear it out. */
final class Verdict {
  /** The model must vary by so many times the energy that noise puts into its parameters. */
  private static final double LEAST_SIGNAL = 8;

  /** A direction this far past the edge matters if the model varies by under so many variances. */
  private static final double PLAIN = 5;

  private static final double LARGE_RESIDUAL = 25;

  private static final double MANY_OUTLIERS = 0.1;
  private static final double MOST_OUTLIERS = 0.5;
  private static final double INLIERS_PER_PARAMETER = 3.6;

  private static final double INLIERS_IF_EXACT = 2;

  /**
   * With fewer, a large residual or many outliers may hide what the entries are too few to show.
   */
  private static final double INLIERS_IF_NOISY = 8;

  private static final double INLIERS_IF_DROWNED = 40;
  private static final double NOISY = 40;

  /** A model with more inliers a parameter had room for any component that it was not denied. */
  private static final double INLIERS_IF_SMALL = 20;

  /** Held-out errors this many times what the noise model expects mean an overfit. */
  private static final double OVERFIT = 2;

  /** Of normal noise, 8% and 20% lie within a tenth and a quarter of a deviation. */
  private static final double SPIKED = 0.2;

  private static final double BROADLY_SPIKED = 0.35;

  /** In deviations. An estimate of the noise puts the median residual near 0.67. */
  private static final double FLOORED = 0.05;

  /** In cutoffs. */
  private static final double FAR = 2;

  /** The model's variance over the noise's, below which it explains under a third of the data. */
  private static final double FAINT = 0.5;

  /** A slice's variance over the median slice's, both as it is and as a share of its size. */
  private static final double RUINED = 1e5;

  /** The same among many outliers, which may have drawn the slice's row to themselves. */
  private static final double CAPTURED = 1000;

  private final Job job;
  private final Attempt<?> attempt;
  private final Observations data;
  private final Magnitudes standardised = new Magnitudes();

  /** The inliers' standardised residuals, in thirds of a deviation. */
  private final double[] bins = new double[31];

  private final double outlierShare;
  private final double noiseLevel;
  private final double signal;

  /** The model's variance over the inliers' residuals', with no weights for quiet slices. */
  private final double plainContrast;

  Verdict(Job job, Attempt<?> attempt) {
    this.job = job;
    this.attempt = attempt;
    data = job.data();
    Fit<?> fit = attempt.fit();
    double[] levels = fit.misfit().levels();
    double[] z = data.standardised(levels, fit.noise().noise());
    double[] variances = data.variances(levels, fit.noise().noise());
    double inliers = 1e-9;
    double squares = 0;
    double weights = 1e-300;
    double mean = 0;
    for (int slot = 0; slot < z.length; slot++) {
      standardised.add(data.values()[slot] == 0 ? Double.NaN : z[slot]);
      if (Math.abs(z[slot]) < Noise.OUTLIER) {
        inliers++;
        bins[(int) ((z[slot] + Noise.OUTLIER) / (2 * Noise.OUTLIER) * (bins.length - 1))] +=
            data.values()[slot] == 0 ? 0 : 1;
        squares += Math.pow(data.values()[slot] - levels[slot], 2);
      }
      weights += 1 / variances[slot];
      mean += levels[slot] / variances[slot];
    }
    double variation = 0;
    double plainVariation = 0;
    for (int slot = 0; slot < z.length; slot++) {
      variation += Math.pow(levels[slot] - mean / weights, 2) / variances[slot];
      plainVariation += Math.pow(levels[slot] - mean / weights, 2);
    }
    Survey survey = data.survey();
    double finite = (double) survey.finite() / (double) survey.observed();
    outlierShare = Math.max(0, 1 - finite * (z.length == 0 ? 1 : inliers / z.length));
    noiseLevel = survey.unit() * Math.sqrt(squares / inliers / fit.leverage().free(fit.misfit()));
    plainContrast = plainVariation / squares;
    signal = variation / Math.max(1, z.length) * fit.misfit().weight();
  }

  /** Ends the run. */
  Diagnostics conclude(boolean supported) {
    Run run = job.run();
    Fit<?> fit = attempt.fit();
    if (attempt.reason() == StopReason.ITERATION_LIMIT) {
      run.doubt(
          Doubt.Kind.UNFINISHED, "the fit was cut short, so a part of the model may be missing");
    } else if (!attempt.isFinished()) {
      run.doubt(Doubt.Kind.UNFINISHED, "the fit did not come to rest");
    }
    judgeStructure(fit, run);
    judgeOutliers(fit, run);
    if (isUnchecked(fit)) {
      run.doubt(Doubt.Kind.TOO_FEW_ENTRIES, "too few entries check the model");
    }
    if (Coverage.judge(data.survey(), fit.iterate().ranks(), run) && !supported) {
      run.doubt(
          Doubt.Kind.UNSUPPORTED_FILL,
          "the model could change at the gaps or outliers, and nowhere else");
    }
    return run.finish(attempt.reason(), outlierShare, noiseLevel, attempt.heldOut().error());
  }

  private void judgeStructure(Fit<?> fit, Run run) {
    boolean exact = fit.noise().isExact();
    if (isConstant(fit)) {
      run.doubt(
          Doubt.Kind.NO_STRUCTURE, "the observed entries show no structure beyond a constant");
    } else if (!exact && contrast() < FAINT) {
      run.doubt(
          Doubt.Kind.NO_STRUCTURE, "the noise is far larger than the model, and may hide more");
    } else if (!exact && hidesStructure(fit)) {
      run.doubt(Doubt.Kind.STRUCTURE_LEFT, "the residual is large, and is not only noise");
    } else if (!exact && mayHaveRejectedAComponent(fit)) {
      run.doubt(
          Doubt.Kind.STRUCTURE_LEFT,
          "the outliers gather in a few slices of every mode, as a sparse component would");
    }
  }

  private void judgeOutliers(Fit<?> fit, Run run) {
    boolean exact = fit.noise().isExact();
    if (outlierShare > MOST_OUTLIERS) {
      run.doubt(Doubt.Kind.TOO_MANY_OUTLIERS, "most entries are outliers");
    } else if (!exact && isMisshapen()) {
      run.doubt(
          Doubt.Kind.TOO_MANY_OUTLIERS,
          "the residuals are not one kind of noise, and may be mostly outliers");
    }
    ruinedSlice(fit.noise().noise())
        .ifPresent(slice ->
            run.doubt(Doubt.Kind.TOO_MANY_OUTLIERS, slice + " fits far worse than the rest"));
  }

  private Optional<String> ruinedSlice(Noise noise) {
    Separable relative = noise.slices().times(job.tolerance().size().noise().slices().inverse());
    for (int mode = 0; mode < data.shape().order(); mode++) {
      double[] plain = noise.slices().mode(mode);
      double plainUsual = median(plain);
      double relativeUsual = median(relative.mode(mode));
      for (int index = 0; index < plain.length; index++) {

        double excess =
            Math.min(plain[index] / plainUsual, relative.get(mode, index) / relativeUsual);
        if (excess > (outlierShare > MANY_OUTLIERS ? CAPTURED : RUINED)) {
          return Optional.of("slice " + index + " of mode " + mode);
        }
      }
    }
    return Optional.empty();
  }

  private static double median(double[] values) {
    var magnitudes = new Magnitudes();
    Arrays.stream(values).forEach(magnitudes::add);
    return magnitudes.quantile(0.5);
  }

  private double seenShare() {
    return (double) data.survey().finite() / (double) data.shape().size();
  }

  /**
   * A constant that is exact and complete is an answer, unless its outliers are all that there is.
   */
  private boolean isConstant(Fit<?> fit) {
    boolean allSparse =
        standardised.shareBelow(Noise.OUTLIER) < MOST_OUTLIERS && outlierShare > MANY_OUTLIERS / 2;
    return signal < LEAST_SIGNAL * Math.max(1, fit.leverage().parameters())
        && (!fit.noise().isExact() || seenShare() < 1 - MANY_OUTLIERS / 2 || allSparse);
  }

  private boolean isUnchecked(Fit<?> fit) {
    boolean exact = fit.noise().isExact();
    double usual = Magnitudes.NORMAL_MEDIAN / Math.max(0.3, 1 - 2 * outlierShare);
    boolean overfit = data.held().length > 20 && attempt.heldOut().deviations() > OVERFIT * usual;
    boolean noisy = plainContrast < NOISY || outlierShare > 3 * MANY_OUTLIERS;
    // Gaps act as noise on the search for a direction, by one over the share that is seen.
    boolean drowned = plainContrast * seenShare() < 1;
    double each = drowned ? INLIERS_IF_DROWNED : noisy ? INLIERS_IF_NOISY : INLIERS_PER_PARAMETER;
    double needed = (exact ? INLIERS_IF_EXACT : each) * fit.leverage().parameters();
    return overfit
        || (fit.misfit().weight() < needed && (seenShare() < 1 || outlierShare > 0 || !exact));
  }

  /** The larger the residual is beside the model, the less evidence of more in it is a doubt. */
  private boolean hidesStructure(Fit<?> fit) {
    double contrast = signal / fit.misfit().weight();
    return contrast < 1
        ? fit.prospect() > 1 || outlierShare > MANY_OUTLIERS
        : leavesMuch() && (fit.prospect() > PLAIN || outlierShare > 3 * MANY_OUTLIERS);
  }

  private boolean mayHaveRejectedAComponent(Fit<?> fit) {
    if (job.limits().patchy()
        || job.limits().given()
        || fit.misfit().weight() < INLIERS_IF_SMALL * fit.leverage().parameters()
        || !(fit.isCoherent() || isClusteredInEveryMode(fit.misfit()))) {
      return false;
    }
    // Skewed noise also passes the cutoff more often in some slices, but not by far.
    Weighting far = fit.noise().steep().judging().widened(FAR, 0);
    Objective objective = job.objective().with(far, fit.misfit().shares());
    return isClusteredInEveryMode(fit.iterate().linearise(objective, false).slope().misfit());
  }

  private boolean isClusteredInEveryMode(Misfit misfit) {
    return Arrays.stream(Fit.clustering(misfit, data.survey())).allMatch(z -> z > Fit.CLUSTERED);
  }

  boolean leavesMuch() {
    return contrast() < LARGE_RESIDUAL;
  }

  /** The model's variance over the noise's, with the weights or without, whichever is less. */
  private double contrast() {
    return Math.min(signal / attempt.fit().misfit().weight(), plainContrast);
  }

  /**
   * A sharp spike on a plateau, or a mixture. Rounded values may have any shape, and so may
   * residuals that are far below the tolerance's floor.
   */
  private boolean isMisshapen() {
    double all = standardised.countBelow(Noise.OUTLIER);
    double chance = 3 * Math.sqrt(all) / 2;
    boolean shortTailed = standardised.countBelow(2.5) > 0.995 * all;
    return !data.isCoarse(noiseLevel)
        && standardised.quantile(0.5) > FLOORED
        && (standardised.countBelow(0.1) > SPIKED * all + chance
            || standardised.countBelow(0.25) > BROADLY_SPIKED * all + chance
            || (shortTailed && !isLogConcave()));
  }

  /** One kind of noise with short tails has no bin far below its neighbours' geometric mean. */
  private boolean isLogConcave() {
    return IntStream.range(2, bins.length - 2)
        .allMatch(i -> {
          double least = 0.85 * Math.sqrt(bins[i - 2] * bins[i + 2]);
          return bins[i] >= least - 3 * Math.sqrt(least);
        });
  }
}
