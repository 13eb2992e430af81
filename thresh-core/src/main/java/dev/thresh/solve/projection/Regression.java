package dev.thresh.solve.projection;

import static dev.thresh.fit.Descent.dot;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.linalg.kernel.Reweighting;
import dev.thresh.model.SampleFit;
import dev.thresh.noise.Noise;
import dev.thresh.sweep.summary.Magnitudes;
import org.jspecify.annotations.Nullable;

/**
 * The robust regression of one sample on a {@link SampleSpace}, an M-estimate by reweighted
 * conjugate gradients. Huber's convex loss converges from any start; the noise model's redescending
 * weights then reject the outliers, so that the fit is exact when the inliers are. The scale of
 * both follows the residuals down, but not below the model's own noise. A {@link Batch} drives many
 * at once.
 */
final class Regression {
  /** In deviations: tight while the scale is the sample's own, and wide at the model's noise. */
  private static final double TIGHT = 2.6;

  private static final double WIDE = 5;

  /** A sample's deviation may come out this much above the model's by chance. */
  private static final double SAMPLING_MARGIN = 1.2;

  /** The mean magnitude of a standard normal value. */
  private static final double NORMAL_MEAN = 0.798;

  /** Huber's limit in deviations. Small, to act like least absolute deviations. */
  private static final double HUBER_LIMIT = 0.5;

  /**
   * The scale keeps this share of itself at least, so that inliers are not rejected before the fit
   * reaches them.
   */
  private static final double FASTEST_FALL = 0.2;

  /** The convex stage ends once the scale is this share of where it began. */
  private static final double CONVEX_FALL = 0.01;

  /** The convex stage has stalled when entries move by less than this share of the scale. */
  private static final double CONVEX_STALL = 0.02;

  /** The convex stage seldom takes half as many. */
  private static final int CONVEX_ITERATIONS = 50;

  /**
   * Noise leaves each coordinate uncertain by a deviation; steps of this share of it are
   * negligible.
   */
  private static final double SETTLED = 0.02;

  /** After so many iterations the scale may only fall, since a short sample's can cycle. */
  private static final int FREE_ITERATIONS = 20;

  /** Residuals carry about this many roundings of the sample's entries. */
  private static final double ROUNDINGS = 16;

  /** See {@link #isUnexplained}. */
  private static final double FAR_NOISIER = 10;

  private static final double NOISE_SHARE = 0.25;

  private final SampleSpace space;
  private final RobustProjector projector;
  private final Buffer residuals;
  private final Buffer weights;
  private final ResidualScale scales;

  /** The sample and its entries' variances, if those depend on the fit. */
  private final @Nullable Heteroscedastic heteroscedastic;

  private record Heteroscedastic(SampleNoise noise, Buffer sample, Buffer variances) {}

  /** Stands for a residual that is missing or infinite. */
  private final double far;

  private final int observed;
  private final @Nullable Gaps gaps;
  private final double startingScale;
  private final double leastScale;
  private final double[] coordinates;
  private final double[] direction;
  private double[] gradient;
  private double slope;
  private double scale;
  private boolean convex = true;
  private boolean settled;
  private int iterations;

  /** Takes the sample, which becomes its residuals, and a buffer as long for their weights. */
  Regression(RobustProjector projector, Buffer sample, Buffer weights) {
    this.projector = projector;
    this.weights = weights;
    space = projector.space;
    residuals = sample;
    space.whiten(sample);
    SampleNoise noise = space.noise();
    heteroscedastic =
        noise != null && noise.dependsOnLevel() ? heteroscedastic(noise, sample) : null;
    scales =
        new ResidualScale(
            space, sample, heteroscedastic == null ? null : heteroscedastic.variances);
    far = sample.precision() == Precision.SINGLE ? Float.MAX_VALUE : Double.MAX_VALUE;
    boolean complete = Double.isFinite(sample.dot(sample, space.entries()));
    gaps = complete ? null : Gaps.of(space, sample);
    observed = complete ? space.entries() : markFar(sample, far);
    double typical = scales.medianNonZero();
    startingScale = (typical > 0 ? typical : space.magnitude()) / Magnitudes.NORMAL_MEDIAN;
    leastScale =
        Math.max(ROUNDINGS * sample.precision().epsilon() * startingScale, noise == null ? 0 : 1);
    scale = Math.max(startingScale, leastScale);
    coordinates = new double[space.rank()];
    direction = new double[space.rank()];
    gradient = new double[space.rank()];
    settled = scale < Double.MIN_NORMAL;
  }

  private static Heteroscedastic heteroscedastic(SampleNoise noise, Buffer sample) {
    Buffer variances = Buffer.zeros(sample.precision(), sample.length());
    variances.fill(1, sample.length());
    return new Heteroscedastic(
        noise, Matrix.of(sample, 1, sample.length()).copy().buffer(), variances);
  }

  /** Replaces what is not finite, and returns how many entries were not missing. */
  private static int markFar(Buffer sample, double far) {
    int known = Residuals.in(sample.precision()).countKnown(sample, sample.length());
    for (int entry = 0; entry < sample.length(); entry++) {
      sample.set(entry, Double.isFinite(sample.get(entry)) ? sample.get(entry) : far);
    }
    return known;
  }

  boolean isSettled() {
    return settled;
  }

  /** Writes the residuals, weighted by the present loss and scale. */
  void weigh(Buffer weighted) {
    int count = space.entries();
    if (convex) {
      Reweighting.in(weights.precision())
          .huber(residuals, HUBER_LIMIT * scale, far, weights, count);
    } else {
      if (heteroscedastic == null) {
        weights.fill(scale * scale, count);
      } else {
        heteroscedastic.variances.copyTo(0, weights, 0, count);
        weights.scale(scale * scale, count);
      }
      var cutoff =
          new NoiseKernels.Cutoff(
              space.noise() != null && scale < SAMPLING_MARGIN ? WIDE : TIGHT, 0, 0, true);
      NoiseKernels.in(weights.precision()).weights(residuals, weights, cutoff, weights, count);
    }
    residuals.copyTo(0, weighted, 0, count);
    Residuals.in(weights.precision()).multiply(weighted, weights, count);
  }

  /** Chooses a direction from the weighted residuals' coordinates, by Polak and Ribiere's rule. */
  double[] conjugateDirection(double[] descent) {
    double[] step = gaps == null ? descent : gaps.precondition(descent);
    double energy = dot(step, descent);
    double beta = slope > 0 ? Math.max(0, (energy - dot(step, gradient)) / slope) : 0;
    for (int i = 0; i < direction.length; i++) {
      direction[i] = step[i] + beta * direction[i];
    }
    gradient = descent;
    slope = energy;
    return direction;
  }

  /** Moves to the weighted least-squares point along the direction, given its entries. */
  void move(Buffer along) {
    Residuals.in(weights.precision()).multiply(weights, along, space.entries());
    double curvature = weights.dot(along, space.entries());
    double length = curvature > 0 ? dot(gradient, direction) / curvature : 0;
    residuals.add(-length, along, space.entries());
    Buffer.wrap(coordinates).add(length, Buffer.wrap(direction), direction.length);
    iterations++;
    if (heteroscedastic != null && !convex) {
      heteroscedastic.noise.variances(heteroscedastic.sample, residuals, heteroscedastic.variances);
    }
    rescale(Math.abs(length) * Math.sqrt(dot(direction, direction)));
  }

  private void rescale(double moved) {
    double target = Math.max(noise(), leastScale);
    target = iterations > FREE_ITERATIONS && !convex ? Math.min(target, scale) : target;
    boolean caughtUp = target >= FASTEST_FALL * scale;
    scale = caughtUp ? target : FASTEST_FALL * scale;
    if (!convex) {
      settled = caughtUp && moved <= SETTLED * scale * Math.sqrt(space.rank());
    } else if (moved <= CONVEX_STALL * scale * Math.sqrt(space.entries())
        || scale <= CONVEX_FALL * startingScale
        || iterations >= Math.min(CONVEX_ITERATIONS, projector.maxIterations / 2)) {
      convex = false;
      slope = 0;
    }
  }

  private double noise() {
    Double known = projector.noiseLevel;
    if (known != null) {
      return known;
    }
    return (convex ? scales.ofAll() : scales.ofInliers())
        / (space.noise() == null ? 1 : SAMPLING_MARGIN);
  }

  /** The estimate; with gaps, its posterior mean. */
  double[] coordinates() {
    if (gaps == null) {
      return coordinates;
    }
    // A sample on a larger scale than the model's own is expected to be larger throughout.
    double size = Math.max(space.magnitude(), startingScale);
    double share = size > 0 ? scale / size : 0;
    return gaps.shrink(coordinates, share * share / space.entries());
  }

  /**
   * The deviation that decides what is an outlier: none is below {@code resolution} of the entries.
   */
  double deviation(double resolution) {
    double fitted = Math.sqrt(dot(coordinates, coordinates) / space.entries());
    // A model that knows its noise knows its own resolution too.
    return space.noise() != null ? scale : Math.max(scale, resolution * fitted / Noise.OUTLIER);
  }

  /** Describes the fit, given that deviation. */
  SampleFit describe(double deviation) {
    int outliers = observed - space.entries();
    double distance = 0;
    for (int entry = 0; entry < space.entries(); entry++) {
      double residual = Math.abs(residuals.get(entry));
      double own = heteroscedastic == null ? 1 : Math.sqrt(heteroscedastic.variances.get(entry));
      outliers += residual >= Noise.OUTLIER * deviation * own && residual > 0 ? 1 : 0;
      distance += residual < far ? residual / own : 0;
    }
    boolean whitened = space.noise() != null;
    double unit = whitened ? NORMAL_MEAN : space.magnitude() > 0 ? space.magnitude() : 1;
    double outside = whitened && observed > 0 ? space.population().distance(coordinates()) : 0;
    return new SampleFit(
        Math.hypot(distance / Math.max(1, observed) / unit, outside / Math.sqrt(space.entries())),
        observed,
        outliers,
        observed > 0 ? (whitened ? scales.ofInliers() : scale) * space.typicalNoise() : 0,
        Noise.OUTLIER * deviation * space.typicalNoise(),
        gaps == null || !gaps.hideDirection());
  }

  /**
   * Whether the model accounts for less of the sample than its noise does. Where the noise is far
   * above the model's own, it may be outliers past the breakdown point, and a share is enough.
   */
  boolean isUnexplained() {
    double share = space.noise() != null && scale > FAR_NOISIER * leastScale ? NOISE_SHARE : 1;
    return iterations > 0
        && scale > 2 * leastScale
        && scale > share * Math.sqrt(dot(coordinates, coordinates) / space.entries());
  }

  int iterations() {
    return iterations;
  }
}
