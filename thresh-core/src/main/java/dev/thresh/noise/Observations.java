package dev.thresh.noise;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.Sample;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The survey of the data as the noise model needs it, in the survey's unit. Immutable. */
public final class Observations {
  /**
   * Held out: this share of the entries, up to so many. The noise is estimated from so many others.
   */
  private static final double HELD_OUT = 0.05;

  private static final int MOST_HELD = 4096;
  private static final int MOST_FITTED = 4096;

  /** Fewer zeros than this share are ordinary values. */
  private static final double MANY_ZEROS = 0.01;

  /** The model's entries carry about this many roundings. */
  private static final double ROUNDINGS = 8;

  /** So many slots are enough for a mean. */
  private static final int PROBES = 1024;

  /** In the logarithm of the square: a slice 12 times the usual size has a unit of its own. */
  private static final double OTHER_UNIT = 5;

  /** In usual weights, where nearly all is missing. */
  private static final double MOST_WEIGHT = 3;

  private final Survey survey;
  private final Shape shape;
  final long[] offsets;
  final double[] values;
  final int[][] indices;
  final double heldOut;

  /** The sample's slots that noise is estimated from. A zero may be empty background, so is not. */
  final int[] fitted;

  private final int[] held;
  final boolean hasZeros;

  /** The distance between neighbouring values if the data is rounded, and otherwise 0. */
  final double step;

  /** The commonest value, if the data is rounded. */
  final double commonest;

  /** The relative error of the model's entries. */
  final double rounding;

  /** The logarithm of each slice's usual square, by mode. */
  final double[][] logSizes;

  /** The square of each slice's unit, unless they all have the same; and that at each slot. */
  final @Nullable Separable units;

  final double[] unitsAt;

  private final double[] limits;

  /** Decodes the sample, and chooses the entries to hold out. */
  public Observations(Survey survey, Shape shape, Precision precision) {
    rounding = ROUNDINGS * precision.epsilon();
    this.survey = survey;
    this.shape = shape;
    double toHold =
        survey.sample().size() < 40 ? 0 : Math.min(MOST_HELD, HELD_OUT * (double) survey.finite());
    Sample sample = survey.sample().thinned((int) toHold + MOST_FITTED);
    offsets = sample.offsets();
    values = sample.values().clone();
    Buffer.wrap(values).scale(1 / survey.unit(), values.length);
    indices = new int[shape.order()][values.length];
    heldOut = Math.min(0.5, toHold / Math.max(1, values.length));
    int[] kept = new int[values.length];
    int[] left = new int[values.length];
    int keptCount = 0;
    int leftCount = 0;
    for (int slot = 0; slot < values.length; slot++) {
      long rest = sample.offsets()[slot];
      for (int mode = shape.order() - 1; mode >= 0; rest /= shape.length(mode--)) {
        indices[mode][slot] = (int) (rest % shape.length(mode));
      }
      if (Weighting.isHeldOut(slot, heldOut)) {
        left[leftCount++] = slot;
      } else if (values[slot] != 0) {
        kept[keptCount++] = slot;
      }
    }
    fitted = Arrays.copyOf(kept, keptCount);
    held = Arrays.copyOf(left, leftCount);
    hasZeros = keptCount < (1 - MANY_ZEROS) * (values.length - leftCount);
    Rounding grid = Rounding.of(values);
    step = grid.step();
    commonest = grid.commonest();
    double[] logs = new double[values.length];
    for (int slot : fitted) {
      logs[slot] = 2 * Math.log(Math.abs(values[slot]));
    }
    logSizes = additiveFit(logs);
    limits = SliceVariances.limits(logSizes);
    double[][] apart = Arrays.stream(logSizes).map(Observations::apart).toArray(double[][]::new);
    boolean mixed = Arrays.stream(apart).flatMapToDouble(Arrays::stream).anyMatch(log -> log != 0);
    units = mixed ? factors(apart) : null;
    unitsAt = at(factors(apart));
  }

  private static double[] apart(double[] logs) {
    double usual = SliceVariances.middle(logs);
    return Arrays.stream(logs)
        .map(log -> Math.abs(log - usual) > OTHER_UNIT ? log - usual : 0)
        .toArray();
  }

  /** What one look at the data found. */
  public Survey survey() {
    return survey;
  }

  /** The data's shape. */
  public Shape shape() {
    return shape;
  }

  /** The slots of the sample that are held out, which must not be changed. */
  public int[] held() {
    return held;
  }

  /** Whether an entry of the sample is one that the fit sees from the start. */
  public boolean isFitted(int slot) {
    return !Weighting.isHeldOut(slot, heldOut);
  }

  /** The sampled values, which must not be changed. */
  public double[] values() {
    return values;
  }

  /** The index of each sampled entry in a mode, which must not be changed. */
  public int[] indices(int mode) {
    return indices[mode];
  }

  /**
   * Whether the data is rounded to a step that matters beside noise of this deviation, in its
   * units.
   */
  public boolean isCoarse(double deviation) {
    return step * survey.unit() > deviation / 3;
  }

  /** Keeps every variance above 0, far below any rounding of the usual entry. */
  double leastVariance() {
    return Math.pow(rounding / 1000, 2);
  }

  /** The mean of a term over an even spread of the slots. */
  double mean(IntToDoubleFunction term) {
    int count = Math.min(values.length, PROBES);
    double sum = 0;
    for (int i = 0; i < count; i++) {
      // A prime stride, so that no period of the shape is aliased.
      sum += term.applyAsDouble((int) (i * 1_000_003L % values.length));
    }
    return sum / Math.max(1, count);
  }

  double[] residuals(double[] levels) {
    double[] residuals = values.clone();
    Buffer.wrap(residuals).add(-1, Buffer.wrap(levels), levels.length);
    return residuals;
  }

  /** Each sampled entry's variance. */
  public double[] variances(double[] levels, Noise noise) {
    double[] variances = at(noise.slices());
    for (int slot = 0; slot < levels.length; slot++) {
      variances[slot] = noise.variance(variances[slot], levels[slot]);
    }
    return variances;
  }

  /** Each sampled entry's residual, in deviations. */
  public double[] standardised(double[] levels, Noise noise) {
    double[] z = variances(levels, noise);
    Arrays.setAll(z, slot -> (values[slot] - levels[slot]) / Math.sqrt(z[slot]));
    return z;
  }

  /** 1 for each sampled entry that is an inlier, and 0 for each outlier. */
  public double[] inliers(double[] levels, Noise noise) {
    return Arrays.stream(standardised(levels, noise))
        .map(z -> Math.abs(z) < Noise.OUTLIER ? 1 : 0)
        .toArray();
  }

  /**
   * The residuals less a centre, each times its unit, at the slots that noise is estimated from.
   */
  Magnitudes magnitudes(double[] residuals, double centre, double[] units) {
    var magnitudes = new Magnitudes();
    for (int slot : fitted) {
      magnitudes.add((residuals[slot] - centre) * units[slot]);
    }
    return magnitudes;
  }

  /** step^2 / 12, unless the model hits the grid itself, as it does on exact whole numbers. */
  double roundingVariance(double[] residuals) {
    return step == 0
        ? 0
        : Math.pow(
            Math.min(step / Math.sqrt(12), 6 * awayFromCommonest(residuals).quantile(0.5)), 2);
  }

  /** The residuals of the entries that are not the commonest value, which a constant would fit. */
  Magnitudes awayFromCommonest(double[] residuals) {
    var away = new Magnitudes();
    for (int slot = 0; slot < residuals.length; slot++) {
      away.add(values[slot] == commonest ? Double.NaN : residuals[slot]);
    }
    return away;
  }

  /**
   * The weights for these variances. Gaps leave a few heavy entries to stand for many, and the
   * separable curvature then fails; so the more is missing, the less a slice may outweigh the usual
   * one, its unit aside.
   */
  Separable precisions(Separable variances) {
    double missing = 1 - (double) survey.finite() / (double) shape.size();
    double most = MOST_WEIGHT / Math.pow(missing, 4);
    Separable unit = units == null ? Separable.ones(shape) : units;
    Separable plain = variances.times(unit.inverse());
    double[] least = new double[shape.order()];
    Arrays.setAll(least, mode -> SliceVariances.middle(plain.mode(mode)) / most);
    return Separable.of(
        shape, (k, i) -> 1 / Math.max(variances.get(k, i), least[k] * unit.get(k, i)));
  }

  /** The separable tensor with these logarithms, by mode, as far as single precision holds it. */
  Separable factors(double[][] logs) {
    return Separable.of(shape, (k, i) -> Math.exp(Math.clamp(logs[k][i], -limits[k], limits[k])));
  }

  /**
   * The slices' effects, of mean 0, that fit these logarithms, which are overwritten. Short modes
   * go first, since they are known best, and each slice is shrunk as far as chance explains it.
   */
  double[][] additiveFit(double[] logs) {
    double[][] means = new double[shape.order()][];
    Integer[] modes = new Integer[shape.order()];
    Arrays.setAll(modes, mode -> mode);
    Arrays.sort(modes, Comparator.comparingInt(shape::length));
    for (int mode : modes) {
      means[mode] = sliceMeans(logs, mode);
    }
    return means;
  }

  private double[] sliceMeans(double[] logs, int mode) {
    int[] index = indices[mode];
    double[] means = new double[shape.length(mode)];
    double[] chances = new double[means.length];
    double within = 0;
    for (int slot : fitted) {
      means[index[slot]] += logs[slot];
      chances[index[slot]]++;
      within += logs[slot] * logs[slot];
    }
    double freedom = fitted.length;
    for (int i = 0; i < means.length; i++) {
      means[i] /= Math.max(1, chances[i]);
      within -= chances[i] * means[i] * means[i];
      freedom -= Math.min(1, chances[i]);
    }
    double variance = freedom > 10 ? Math.max(within / freedom, 1e-12) : 1e12;
    Arrays.setAll(chances, i -> chances[i] > 0 ? variance / chances[i] : 1e30);
    SliceVariances.shrink(means, chances);
    for (int slot : fitted) {
      logs[slot] -= means[index[slot]];
    }
    return means;
  }

  /** A separable tensor at each sampled entry. */
  public double[] at(Separable tensor) {
    double[] product = new double[values.length];
    Arrays.fill(product, 1);
    for (int mode = 0; mode < indices.length; mode++) {
      multiply(product, tensor.mode(mode), indices[mode]);
    }
    return product;
  }

  private static void multiply(double[] product, double[] factors, int[] indices) {
    for (int slot = 0; slot < product.length; slot++) {
      product[slot] *= factors[indices[slot]];
    }
  }
}
