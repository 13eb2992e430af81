package dev.thresh.apps.foreground;

import dev.thresh.sweep.Magnitudes;
import java.util.Arrays;

/**
 * A frame, its background and the difference between them in units of noise. One thread reuses it
 * for frame after frame.
 */
final class Residual {
  /** Three standard deviations, over all channels together: noise seldom gets so far. */
  static final float CHANGED = 3;

  /** Evidence is capped at twice that, so a pixel counts if half of its neighbourhood changed. */
  private static final float CAP = 2 * CHANGED;

  /** Blur spreads an edge: a pixel with under this share of its neighbour's contrast is outside. */
  private static final float EDGE_SHARE = 0.35f;

  /** Enough points to know the median of a frame's residual to a tenth. */
  private static final int POINTS = 300;

  /** Past this many standard deviations at the median, a frame has nothing of the scene in it. */
  private static final float UNRELATED = 64;

  final Grid grid;
  final Picture frame;
  final Picture background;

  /** The square of each pixel's distance from the background, in units of noise. */
  private final float[] score;

  /** The same in grey levels. */
  private final float[] contrast;

  private final float[] evidence;
  private final int[] points;
  private Picture noise;
  private float unrest = 1;

  Residual(Grid grid) {
    this.grid = grid;
    frame = new Picture(grid);
    background = new Picture(grid);
    noise = background;
    score = new float[grid.pixels];
    contrast = new float[grid.pixels];
    evidence = new float[grid.pixels];
    points = grid.lattice(POINTS, 0);
  }

  /** Compares the frame with the background, once both have been filled in. */
  void measure(Picture noise) {
    this.noise = noise;
    unrest = unrest();
    Arrays.fill(score, 0);
    Arrays.fill(contrast, 0);
    for (int c = 0; c < grid.channels; c++) {
      accumulate(frame.planes[c], background.planes[c], noise.planes[c]);
    }
  }

  /** The noise of one value in this frame. */
  float noise(int channel, int pixel) {
    return unrest * noise.planes[channel][pixel];
  }

  /** The pixels that are more than so many standard deviations from the background. */
  Region beyond(float deviations) {
    return Region.above(grid, score, deviations * deviations);
  }

  boolean isBeyond(int pixel, float deviations) {
    return score[pixel] > deviations * deviations;
  }

  /** The changed pixels, less lone ones and the blur around edges, and plus small gaps. */
  Region coherent(Region changed, Region ignored) {
    Region near = changed.without(ignored).grown(1);
    weighEvidence(near.grown(1).pixels());
    for (int pixel : ignored.pixels()) {
      evidence[pixel] = 0;
    }
    int[] pixels = near.pixels();
    dropBlur(pixels);
    return supported(pixels);
  }

  /** A frame that is blurred or dim strays further everywhere, and is judged accordingly. */
  private float unrest() {
    float[] deviations = new float[points.length];
    for (int i = 0; i < points.length; i++) {
      float difference = frame.brightness()[points[i]] - background.brightness()[points[i]];
      deviations[i] = Math.abs(difference) / noise.brightness()[points[i]];
    }
    return Math.max(1, Quantiles.median(deviations, UNRELATED) / (float) Magnitudes.NORMAL_MEDIAN);
  }

  private void accumulate(float[] seen, float[] expected, float[] spread) {
    for (int i = 0; i < seen.length; i++) {
      float square = (seen[i] - expected[i]) * (seen[i] - expected[i]);
      float unit = unrest * spread[i];
      contrast[i] += square;
      score[i] += square / (unit * unit);
    }
  }

  private void weighEvidence(int[] pixels) {
    for (int pixel : pixels) {
      evidence[pixel] = score[pixel] < CAP * CAP ? (float) Math.sqrt(score[pixel]) : CAP;
    }
  }

  private void dropBlur(int[] pixels) {
    for (int pixel : pixels) {
      if (contrast[pixel] < EDGE_SHARE * EDGE_SHARE * grid.peakAround(contrast, pixel)) {
        evidence[pixel] = 0;
      }
    }
  }

  private Region supported(int[] pixels) {
    var supported = new Region(grid);
    for (int pixel : pixels) {
      if (grid.meanAround(evidence, pixel) > CHANGED) {
        supported.add(pixel);
      }
    }
    return supported;
  }
}
