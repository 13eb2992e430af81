package dev.thresh.model;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Reweighting;
import dev.thresh.sweep.Magnitudes;
import org.jspecify.annotations.Nullable;

/**
 * The robust regression of one sample on a {@link SampleSpace}, by reweighted conjugate gradients.
 * Huber's convex loss finds the neighbourhood from any start; Tukey's then gives the outliers no
 * say at all, so that the fit is exact when the inliers are. The scale of both follows the
 * residuals down. A {@link Batch} drives many at once.
 */
final class Descent {
  /** Tukey's limit in deviations: 95% as efficient as least squares under normal noise. */
  private static final double TUKEY_LIMIT = 4.685;

  /** Huber's limit in deviations. Small, to act like least absolute deviations. */
  private static final double HUBER_LIMIT = 0.5;

  /** The scale keeps this share of itself at least, so the fit is never left behind by it. */
  private static final double FASTEST_FALL = 0.2;

  /** The convex stage has done its job once the scale is this share of where it began. */
  private static final double CONVEX_FALL = 0.01;

  /** The convex stage has stalled when entries move by less than this share of the scale. */
  private static final double CONVEX_STALL = 0.02;

  /** The convex stage seldom takes half as many. */
  private static final int CONVEX_ITERATIONS = 50;

  /** Noise leaves each coordinate uncertain by a deviation; steps of this share of it are moot. */
  private static final double SETTLED = 0.02;

  /** After so many iterations the scale may only fall, since a short sample's can cycle. */
  private static final int FREE_ITERATIONS = 20;

  /** Residuals carry about this many roundings of the sample's entries. */
  private static final double ROUNDINGS = 16;

  private final SampleSpace space;
  private final Batch batch;
  private final int from;
  private final int to;
  private final Reweighting kernels;
  private final ResidualScale residuals;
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

  Descent(SampleSpace space, Batch batch, int sample) {
    this.space = space;
    this.batch = batch;
    from = sample * space.entries();
    to = from + space.entries();
    kernels = Reweighting.in(batch.residuals().precision());
    residuals = new ResidualScale(space, batch.residuals(), from);
    gaps = Gaps.of(space, batch.residuals(), from);
    double typical = residuals.medianNonZero();
    startingScale = (typical > 0 ? typical : space.magnitude()) / Magnitudes.NORMAL_MEDIAN;
    leastScale = ROUNDINGS * batch.residuals().precision().epsilon() * startingScale;
    scale = startingScale;
    coordinates = new double[space.rank()];
    direction = new double[space.rank()];
    gradient = new double[space.rank()];
    settled = scale < Double.MIN_NORMAL;
  }

  boolean isSettled() {
    return settled;
  }

  /** Weighs the residuals by the present loss and scale. */
  void weigh() {
    if (convex) {
      kernels.huber(
          batch.residuals(), HUBER_LIMIT * scale, batch.weights(), batch.work(), from, to);
    } else {
      kernels.tukey(
          batch.residuals(), TUKEY_LIMIT * scale, batch.weights(), batch.work(), from, to);
    }
  }

  /** Chooses a direction from the weighted residuals' coordinates, by Polak and Ribiere's rule. */
  double[] aim(double[] downhill) {
    double[] step = gaps == null ? downhill : gaps.precondition(downhill);
    double steepness = dot(step, downhill);
    double memory = slope > 0 ? Math.max(0, (steepness - dot(step, gradient)) / slope) : 0;
    for (int i = 0; i < direction.length; i++) {
      direction[i] = step[i] + memory * direction[i];
    }
    gradient = downhill;
    slope = steepness;
    return direction;
  }

  /** Moves to the weighted least-squares point along the direction, whose entries are the work. */
  void move() {
    double curvature = kernels.weightedSquares(batch.work(), batch.weights(), from, to);
    double length = curvature > 0 ? dot(gradient, direction) / curvature : 0;
    kernels.subtract(batch.residuals(), length, batch.work(), from, to);
    Buffer.wrap(coordinates).add(length, Buffer.wrap(direction), direction.length);
    iterations++;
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
        || iterations >= Math.min(CONVEX_ITERATIONS, batch.maxIterations() / 2)) {
      convex = false;
      slope = 0;
    }
  }

  private double noise() {
    Double known = batch.noiseLevel();
    if (known != null) {
      return known;
    }
    return convex ? residuals.ofAll() : residuals.ofInliers();
  }

  /** Where the descent has come to. */
  double[] coordinates() {
    if (gaps == null) {
      return coordinates;
    }
    // A sample on a larger scale than the model's own is expected to be larger throughout.
    double size = Math.max(space.magnitude(), startingScale);
    double share = size > 0 ? scale / size : 0;
    return gaps.shrink(coordinates, share * share / space.entries());
  }

  /** Describes the fit. Residuals below {@code resolution} of its entries are never outliers. */
  SampleFit describe(double resolution) {
    double fitted = Math.sqrt(dot(coordinates, coordinates) / space.entries());
    double threshold = Math.max(TUKEY_LIMIT * scale, resolution * fitted);
    int observed = 0;
    int outliers = 0;
    double distance = 0;
    for (int entry = from; entry < to; entry++) {
      double residual = Math.abs(batch.residuals().get(entry));
      observed += Double.isNaN(residual) ? 0 : 1;
      outliers += residual >= threshold && residual > 0 ? 1 : 0;
      distance += Double.isFinite(residual) ? residual : 0;
    }
    double unit = space.magnitude() > 0 ? space.magnitude() : 1;
    return new SampleFit(
        distance / Math.max(1, observed) / unit,
        observed,
        outliers,
        observed > 0 ? scale : 0,
        threshold,
        gaps == null || !gaps.hideDirection());
  }

  /** Whether the model accounts for less of the sample than its noise does. */
  boolean isUnexplained() {
    return iterations > 0 && scale > Math.sqrt(dot(coordinates, coordinates) / space.entries());
  }

  int iterations() {
    return iterations;
  }

  private static double dot(double[] left, double[] right) {
    return Buffer.wrap(left).dot(Buffer.wrap(right), left.length);
  }
}
