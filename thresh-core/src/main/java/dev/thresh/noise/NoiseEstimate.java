package dev.thresh.noise;

import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import dev.thresh.linalg.kernel.NoiseKernels.Cutoff;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The noise model during a fit, where it describes left-out residuals: the noise and the model's
 * own error together. So it starts as wide as the data, and narrows as the model closes in.
 * Immutable.
 */
public final class NoiseEstimate {

  /** In deviations. */
  private static final double FIRST_CUTOFF = 3;

  private static final double PATCH_CUTOFF = 2;

  /** In variances of the usual slice. */
  private static final double LOUD = 16;

  private static final double MOST_COOLING = 100;

  /** A slice with fewer entries may have no outlier by chance. */
  private static final int SHORT = 40;

  /** In deviations: a root mean square rounding that leaves room for entries far above it. */
  private static final double DROWNED = 2e-3;

  /** The cutoff keeps so many roots of the mean leverage of itself, up to this share. */
  private static final double PATIENCE = 3;

  private static final double SLOWEST_FALL = 0.7;

  /** A slice whose variance is within this factor of the least allowed counts as exact. */
  private static final double WIDER = 25;

  /** A step is wild if it raises the sample's mean loss by so much. */
  private static final double WILD = 0.05;

  /**
   * Levels of this kurtosis are in error by as much of themselves as the model moves; up to a
   * bound.
   */
  private static final double KURTOSIS = 15;

  private static final double MOST_ERROR = 3;

  private final Observations data;
  private final Weighting weighting;

  /** The separable part of the curve at the model's levels. */
  private final Separable byLevel;

  private final double[] variances;

  private final boolean exact;

  private NoiseEstimate(
      Observations data, Weighting weighting, Separable byLevel, double[] variances) {
    this(data, weighting, byLevel, variances, false);
  }

  private NoiseEstimate(
      Observations data,
      Weighting weighting,
      Separable byLevel,
      double[] variances,
      boolean exact) {
    this.exact = exact;
    this.data = data;
    this.weighting = weighting;
    this.byLevel = byLevel;
    this.variances = variances;
  }

  /**
   * For the zero model, whose residuals are the data.
   *
   * @param patchy whether outliers may come in patches. The slices through one must not pass for
   *     noisy, so all entries then share one variance, and the weights are steep and tight.
   */
  public static NoiseEstimate start(Observations data, boolean patchy) {
    Separable slices = patchy ? Separable.ones(data.shape()) : data.factors(data.logSizes);
    double[] units = data.at(slices);
    Arrays.setAll(units, slot -> 1 / Math.sqrt(units[slot]));
    double deviation =
        data.magnitudes(data.values, 0, units).quantile(0.5) / Magnitudes.NORMAL_MEDIAN;

    Curve curve = Curve.flat(deviation > 0 ? deviation * deviation : 1);
    var noise = new Noise(data.survey().unit(), slices, curve, data.leastVariance(), data.rounding);
    long[] sampled = data.offsets;
    var weighting =
        new Weighting(
            noise,
            data.precisions(slices),
            new Cutoff(patchy ? PATCH_CUTOFF : FIRST_CUTOFF, 0, 0, patchy),
            data.units,
            data.hasZeros,
            sampled,
            data.heldOut);
    return new NoiseEstimate(
        data,
        weighting,
        Separable.ones(data.shape()),
        data.variances(new double[units.length], noise));
  }

  /** The weights for the next sweep. */
  public Weighting weighting() {
    return weighting;
  }

  /** The noise model itself. */
  public Noise noise() {
    return weighting.noise();
  }

  /** The variance at each entry of the sample, which must not be changed. */
  public double[] variances() {
    return variances;
  }

  /** The same noise, with the held-out entries hidden from the fit or shown to it. */
  public NoiseEstimate holdingOut(boolean hidden) {
    return new NoiseEstimate(
        data, weighting.holdingOut(hidden ? data.heldOut : 0), byLevel, variances, exact);
  }

  /**
   * This estimate, or if most of it is narrower than a share of another, that share. The slices
   * that are wider stay so, and with none of those the fit is exact.
   */
  public NoiseEstimate atLeast(NoiseEstimate size, double share) {
    double excess = Math.pow(narrowingFrom(size) * share, -2);
    if (excess > 1) {
      return this;
    }
    Separable ratios = size.weighting.precisions().times(weighting.precisions().inverse());
    Separable wider = Separable.of(data.shape(), (k, i) -> Math.max(1, excess * ratios.get(k, i)));
    boolean everywhere = true;
    for (int mode = 0; mode < data.shape().order(); mode++) {
      everywhere &= Arrays.stream(wider.mode(mode)).allMatch(factor -> factor < WIDER);
    }
    Noise whole = size.noise();
    Separable slices = everywhere ? whole.slices() : whole.slices().times(wider);
    var least =
        new Noise(
            whole.unit(),
            slices,
            whole.curve().times(share * share),
            whole.floor(),
            4 * whole.rounding());
    Weighting next =
        weighting.with(
            least, slices.inverse(), cutoff().at(everywhere ? Noise.OUTLIER : FIRST_CUTOFF));
    return new NoiseEstimate(
        data, next, size.byLevel, data.variances(new double[variances.length], least), everywhere);
  }

  /** The geometric mean of another estimate's deviations over these. */
  public double narrowingFrom(NoiseEstimate other) {
    return Math.exp(data.mean(slot -> Math.log(other.variances[slot] / variances[slot])) / 2);
  }

  /** Where the weights fall off. */
  public Cutoff cutoff() {
    return weighting.cutoff();
  }

  /** The same noise about 0, after a step has moved the model to the centre. */
  public NoiseEstimate centred() {
    return withCutoff(cutoff().at(cutoff().deviations()));
  }

  /** The same noise with steep weights, whose top is as flat as before. */
  public NoiseEstimate steep() {
    return withCutoff(new Cutoff(Math.pow(2, 0.25) * cutoff().deviations(), 0, 0, true));
  }

  private NoiseEstimate withCutoff(Cutoff cutoff) {
    return new NoiseEstimate(
        data, weighting.with(noise(), weighting.precisions(), cutoff), byLevel, variances, exact);
  }

  /**
   * This estimate with a cutoff that has fallen from an earlier one's no faster than the slowest
   * entries converge, or they would be lost. Their error shrinks by about the root of their
   * leverage.
   *
   * @param load the mean leverage
   */
  public NoiseEstimate following(NoiseEstimate earlier, double load) {
    double width = typicalWidth();
    double fall = Math.min(SLOWEST_FALL, PATIENCE * Math.sqrt(load));
    double lag = Math.max(earlier.typicalWidth(), earlier.cutoff().lag()) * fall;
    boolean lags = lag > width && cutoff().centre() == 0;
    return lags ? withCutoff(new Cutoff(cutoff().deviations(), 0, lag, cutoff().steep())) : this;
  }

  /**
   * This estimate for a model that still moves by a share of itself, and is most in error where
   * large.
   */
  public NoiseEstimate moving(double change, double[] levels) {
    Noise n = noise();
    if (exact || cutoff().steep() || cutoff().centre() != 0 || !(change > n.rounding())) {
      return this;
    }
    double squares = data.mean(slot -> levels[slot] * levels[slot]);
    double kurtosis =
        squares > 0 ? data.mean(slot -> Math.pow(levels[slot] * levels[slot] / squares, 2)) : 0;
    double share = Math.min(1, change) * Math.min(kurtosis / KURTOSIS, MOST_ERROR);
    var wider =
        new Noise(n.unit(), n.slices(), n.curve(), n.floor(), Math.max(share, n.rounding()));
    return new NoiseEstimate(
        data, weighting.with(wider, weighting.precisions(), cutoff()), byLevel, variances, false);
  }

  private double typicalWidth() {
    double log = data.mean(slot -> Math.log(variances[slot] / data.unitsAt[slot]));
    return cutoff().deviations() * Math.exp(log / 2);
  }

  /** Whether this is no noise of the data's, but only the resolution of an exact fit. */
  public boolean isExact() {
    return exact;
  }

  /**
   * The estimate after a sweep that used this one. Only a {@code stalled} fit is given a centre,
   * and only one that is {@code spent}, with no direction left to add either, quiet slices.
   */
  public NoiseEstimate next(Misfit misfit, Leverage leverage, boolean stalled, boolean spent) {
    var update = new NoiseUpdate(data, misfit, leverage, byLevel);
    Weighting next = cutoff().steep() ? update.uniform() : update.full(stalled, spent);
    return new NoiseEstimate(
        data, next, update.byLevel(), data.variances(misfit.levels(), next.noise()));
  }

  /** Whether the quietest slices' noise is far above the rounding of entries like the sample's. */
  public boolean drowns(Precision precision) {
    double quietest = noise().curve().constant();
    for (int mode = 0; mode < data.shape().order(); mode++) {
      quietest *= Arrays.stream(noise().slices().mode(mode)).min().orElseThrow();
    }
    double ratio = data.mean(slot -> Math.pow(data.values[slot], 2) / variances[slot]);
    return quietest > 1e-20 && Math.sqrt(ratio) * precision.epsilon() < DROWNED;
  }

  /** The standard deviation of the logarithm of the variance. */
  public double unevenness() {
    double mean = data.mean(slot -> Math.log(variances[slot]));
    return Math.sqrt(data.mean(slot -> Math.pow(Math.log(variances[slot]) - mean, 2)));
  }

  /**
   * With these precisions, flat in the level, and wide enough for the median outlier and for nearly
   * all the inliers. No entry is held out.
   */
  public Optional<NoiseEstimate> reheated(Separable precisions, double[] levels) {
    Separable slices = precisions.inverse();
    double[] z = data.standardised(levels, noise());
    double[] residuals = data.residuals(levels);
    double[] factors = data.at(slices);
    var outliers = new Magnitudes();
    var inliers = new Magnitudes();
    for (int slot = 0; slot < z.length; slot++) {
      (Math.abs(z[slot]) < Noise.OUTLIER ? inliers : outliers)
          .add(residuals[slot] / Math.sqrt(factors[slot]));
    }
    double width =
        Math.max(outliers.count() == 0 ? 0 : outliers.quantile(0.5) / 2, inliers.quantile(0.98));
    if (!(width > 0) || (exact && outliers.count() == 0)) {
      return Optional.empty();
    }
    Curve curve = Curve.flat(width * width);
    var hot = new Noise(noise().unit(), slices, curve, noise().floor(), data.rounding);
    Weighting next = weighting.with(hot, precisions, cutoff().at(FIRST_CUTOFF)).holdingOut(0);
    return Optional.of(
        new NoiseEstimate(data, next, Separable.ones(data.shape()), data.variances(levels, hot)));
  }

  /**
   * For the zero model's estimate: even noise that is wider than these levels, if most of the data
   * is background. That is zeros, or noise whose cutoff the levels' root mean square passes.
   */
  public Optional<NoiseEstimate> widerThan(double[] levels) {
    if (data.survey().median() != 0
        && meanSquare(levels, variances) < FIRST_CUTOFF * FIRST_CUTOFF) {
      return Optional.empty();
    }
    Noise n = noise();
    Separable slices = data.units == null ? Separable.ones(data.shape()) : data.units;
    Curve curve = Curve.flat(LOUD * meanSquare(levels, data.unitsAt) + n.curve().constant());
    var wide = new Noise(n.unit(), slices, curve, n.floor(), n.rounding());
    Weighting next = weighting.with(wide, slices.inverse(), cutoff());
    return Optional.of(new NoiseEstimate(data, next, byLevel, data.variances(levels, wide)));
  }

  private static double meanSquare(double[] levels, double[] variances) {
    return IntStream.range(0, levels.length)
        .mapToDouble(slot -> levels[slot] * levels[slot] / variances[slot])
        .average()
        .orElse(0);
  }

  /**
   * With narrower noise in the slices that may have taken their outliers for noise, if there are
   * any: those that are loud, and are short or have under half the usual share of outliers.
   */
  public Optional<NoiseEstimate> cooled(Misfit misfit) {
    Separable slices = noise().slices();
    Survey survey = data.survey();

    double[] usual = new double[data.shape().order()];
    Arrays.setAll(usual, mode -> SliceVariances.middle(slices.mode(mode)));
    Separable cooling =
        Separable.of(
            data.shape(),
            (k, i) -> {
              double excess = slices.get(k, i) / usual[k];
              boolean suspect =
                  excess > LOUD
                      && (survey.finite(k, i) < SHORT || misfit.hasFewOutliers(survey, k, i));
              return suspect ? 1 / Math.min(excess, MOST_COOLING) : 1;
            });
    if (IntStream.range(0, usual.length)
        .allMatch(mode -> Arrays.stream(cooling.mode(mode)).allMatch(factor -> factor == 1))) {
      return Optional.empty();
    }
    Noise n = noise();
    var cool = new Noise(n.unit(), slices.times(cooling), n.curve(), n.floor(), n.rounding());
    Separable precisions = weighting.precisions().times(cooling.inverse());
    Weighting next = weighting.with(cool, precisions, cutoff().at(FIRST_CUTOFF));
    return Optional.of(
        new NoiseEstimate(data, next, byLevel, data.variances(misfit.levels(), cool)));
  }

  /** The weights under which fits are compared: these, about 0 and on all the entries. */
  public Weighting judging() {
    return centred().weighting.holdingOut(0);
  }

  /** The weights that add up to about the number of inliers. */
  public Weighting counting() {
    return withCutoff(new Cutoff(Noise.OUTLIER, 0, 0, true)).judging();
  }

  /** Whether a step between these levels raised Cauchy's loss on the sample beyond chance. */
  public boolean isWild(double[] before, double[] after) {
    double rise =
        data.mean(slot -> {
          double was = data.values[slot] - before[slot];
          double is = data.values[slot] - after[slot];
          double scale =
              Math.pow(cutoff().deviations(), 2) * variances[slot]
                  + Math.pow(cutoff().lag(), 2) * data.unitsAt[slot];
          return data.isFitted(slot) ? Math.log((scale + is * is) / (scale + was * was)) : 0;
        });
    return !(rise < WILD + 1.0 / variances.length);
  }

  /** Minus the log-likelihood of an entry of the sample. */
  public double cost(int slot, double[] levels) {
    return Noise.cost(data.values[slot] - levels[slot], variances[slot]);
  }

  /** The mean of that over the sample. */
  public double meanCost(double[] levels) {
    return data.mean(slot -> cost(slot, levels));
  }

  /**
   * The root mean square change of the logarithm of the variance, from this estimate to another.
   */
  public double distanceTo(NoiseEstimate other) {
    double squares =
        data.mean(slot -> Math.pow(Math.log(other.variances[slot] / variances[slot]), 2));
    return Math.sqrt(squares) + (cutoff().lag() > 0 ? Math.log(1 / SLOWEST_FALL) : 0);
  }
}
