package dev.thresh.apps.foreground;

import dev.thresh.Workers;

/** How far each value of the background strays from its model: one standard deviation. */
final class Noise {
  /** Rounding to 8 bits and compression leave about a grey level, however clean the video. */
  private static final float FLOOR = 1;

  /** Reflections and faint shadows change a pixel in proportion to its brightness. */
  private static final float RELATIVE_FLOOR = 0.015f;

  /** No typical noise level, in grey levels, is higher. */
  private static final float HIGHEST = 64;

  /** Noise is read off the nearest third of the frames, as objects may spoil half of them. */
  private static final double CALM_SHARE = 0.35;

  /** That share of standard normal numbers lies within this of zero. */
  private static final float CALM_DISTANCE = 0.454f;

  private Noise() {}

  /** Estimates the noise of a scene from how far pictures with objects in lie from a centre. */
  static void estimate(
      Picture[] pictures, int count, Picture centre, Picture scene, Picture into, Workers workers) {
    Quantiles.distance(pictures, count, centre, CALM_SHARE, into, workers);
    steady(into, 1 / CALM_DISTANCE, scene);
  }

  /**
   * Multiplies rough estimates by a factor and raises them, in place, to their neighbours' mean, to
   * the picture's median and to the floors: an estimate too low by chance would flicker for ever.
   */
  static void steady(Picture noise, float factor, Picture scene) {
    Grid grid = noise.grid;
    for (int c = 0; c < grid.channels; c++) {
      float[] rough = noise.planes[c].clone();
      float typical = Quantiles.median(rough, HIGHEST);
      for (int y = 0; y < grid.height; y++) {
        raiseRow(grid, y, rough, typical, noise.planes[c]);
      }
      addFloors(noise.planes[c], factor, scene.planes[c], c == 0 ? RELATIVE_FLOOR : 0);
    }
  }

  private static void raiseRow(Grid grid, int y, float[] rough, float typical, float[] noise) {
    for (int pixel = y * grid.width; pixel < (y + 1) * grid.width; pixel++) {
      noise[pixel] = Math.max(Math.max(typical, rough[pixel]), grid.meanAround(rough, pixel));
    }
  }

  private static void addFloors(float[] noise, float factor, float[] scene, float share) {
    for (int i = 0; i < noise.length; i++) {
      float measured = factor * noise[i];
      float relative = share * scene[i];
      noise[i] = (float) Math.sqrt(measured * measured + relative * relative + FLOOR * FLOOR);
    }
  }
}
