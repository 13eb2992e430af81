package dev.thresh.apps.faces;

/**
 * The density of a damaged pixel's value, from the picture's own histogram. The sound pixels are in
 * that too, and would be explained away by it, so only its spikes count in full: bars, flat covers,
 * salt and pepper.
 */
final class DamageDensity {
  private static final int BINS = 32;

  /** A bin is a spike as far as it holds more than this share of the pixels. */
  private static final double SPIKE = 0.1;

  /** The weights of the rest of the histogram, and of a uniform density. */
  private static final double REST = 0.3;

  private static final double UNIFORM = 0.5;

  private DamageDensity() {}

  /** 1 over the density at each pixel, given values from 0 to a positive {@code brightest}. */
  static float[] inverses(float[] pixels, float brightest) {
    float width = brightest / BINS;
    double[] masses = new double[BINS];
    for (float pixel : pixels) {
      masses[bin(pixel, width)] += 1.0 / pixels.length;
    }
    double total = 0;
    for (int bin = 0; bin < BINS; bin++) {
      masses[bin] = Math.max(REST * masses[bin], masses[bin] - SPIKE) + UNIFORM / BINS;
      total += masses[bin];
    }
    float[] inverses = new float[pixels.length];
    for (int i = 0; i < pixels.length; i++) {
      inverses[i] = (float) (width * total / masses[bin(pixels[i], width)]);
    }
    return inverses;
  }

  private static int bin(float pixel, float width) {
    return Math.min(BINS - 1, (int) (pixel / width));
  }
}
