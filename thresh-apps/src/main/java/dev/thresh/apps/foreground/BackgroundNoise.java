package dev.thresh.apps.foreground;

import dev.thresh.Workers;

/** The standard deviation of each value's residual from the background. */
final class BackgroundNoise {
  /** Rounding to 8 bits and compression leave about a grey level, however clean the video. */
  private static final float FLOOR = 1;

  /** Reflections and faint shadows change a pixel in proportion to its brightness. */
  private static final float RELATIVE_FLOOR = 0.015f;

  /** No typical noise level, in grey levels, is higher. */
  private static final float HIGHEST = 64;

  /** No pixel's deviation is below this quantile of them all. Water may fill half of a picture. */
  private static final float TYPICAL_SHARE = 0.25f;

  /** What sways is now and then displaced by this part of a pixel. */
  private static final float SWAY = 0.5f;

  /** A pixel sways by at most this many times its noise above the typical. */
  private static final float GUST = 1.5f;

  /** The scale comes from this quantile of |residual|, as objects may spoil half of the frames. */
  private static final double NOISE_QUANTILE = 0.35;

  /** That quantile of |z|, for a standard normal z. */
  private static final float HALF_NORMAL_QUANTILE = 0.454f;

  private BackgroundNoise() {}

  /** Estimates the noise of a scene from the sizes of errors, with objects among them. */
  static void estimate(Picture[] errors, int count, Picture scene, Picture into, Workers workers) {
    Quantiles.of(errors, count, NOISE_QUANTILE, into, workers);
    steady(into, 1 / HALF_NORMAL_QUANTILE, scene);
  }

  /**
   * Multiplies rough estimates by a factor and raises them, in place, to their neighbours' mean and
   * to the typical level: an estimate too low by chance would flicker for ever. Then adds the
   * variances of the floors and of sway, whose tails a mean error understates.
   */
  static void steady(Picture noise, float factor, Picture scene) {
    PixelGrid grid = noise.grid;
    for (int c = 0; c < grid.channels; c++) {
      float[] rough = noise.planes[c].clone();
      float typical = Quantiles.of(rough, TYPICAL_SHARE, HIGHEST);
      float floor = c == 0 ? RELATIVE_FLOOR : 0;
      for (int pixel = 0; pixel < grid.pixels; pixel++) {
        float raised = larger(larger(typical, rough[pixel]), grid.meanAround(rough, pixel));
        float sway = sway(grid, scene.planes[c], pixel, raised - typical);
        noise.planes[c][pixel] = total(factor * raised, sway, floor * scene.planes[c][pixel]);
      }
    }
  }

  private static float sway(PixelGrid grid, float[] scene, int pixel, float excess) {
    float here = scene[pixel];
    float across =
        larger(Math.abs(here - scene[grid.left(pixel)]), Math.abs(here - scene[grid.right(pixel)]));
    float along =
        larger(
            Math.abs(here - scene[grid.above(pixel)]), Math.abs(here - scene[grid.below(pixel)]));
    return -larger(-SWAY * larger(across, along), -GUST * excess);
  }

  private static float total(float measured, float sway, float relative) {
    return (float)
        Math.sqrt(measured * measured + sway * sway + relative * relative + FLOOR * FLOOR);
  }

  /** {@link Math#max} is a call with branches, until the optimising compiler has seen it. */
  private static float larger(float one, float other) {
    return 0.5f * (one + other + Math.abs(one - other));
  }
}
