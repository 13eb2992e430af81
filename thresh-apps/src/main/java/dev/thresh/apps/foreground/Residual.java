package dev.thresh.apps.foreground;

/**
 * A frame, its background, and what the difference between them shows. One thread reuses it for
 * frame after frame.
 */
final class Residual {
  /** The threshold for a pixel that is tested alone, in standard deviations. */
  private static final float PIXEL_THRESHOLD = 5;

  /** Three standard deviations: noise seldom gets so far. */
  private static final float CHANGED = 3;

  /** A hard shadow leaves less than this share of the light. */
  private static final float SHADE = 0.7f;

  /** Added to the brightness of a scene, so that a black one still has a scale. */
  private static final float BLACK = 10;

  /** Enough points to know a quantile of a frame's residual to a tenth. */
  private static final int POINTS = 300;

  /** Past this many standard deviations, a frame has nothing of the scene in it. */
  private static final float CUT_THRESHOLD = 64;

  /**
   * The scale comes from this quantile of |residual|, as objects and shadows may spoil the rest.
   */
  private static final float NOISE_QUANTILE = 0.25f;

  /** That quantile of |z|, for a standard normal z. */
  private static final float HALF_NORMAL_QUANTILE = 0.319f;

  final PixelGrid grid;
  final Picture frame;
  final Picture background;

  private final Energy energy;
  private final int[] points;
  private final float[] excess;
  private Picture noise;
  private float noiseScale = 1;

  Residual(PixelGrid grid) {
    this.grid = grid;
    frame = new Picture(grid);
    background = new Picture(grid);
    noise = background;
    energy = new Energy(frame, background);
    excess = new float[grid.pixels];
    points = grid.lattice(POINTS, 0);
  }

  /**
   * Sets the usual noise, once both pictures have been filled in. A frame that is blurred or dim
   * has larger residuals everywhere, which scale the noise.
   */
  void measure(Picture noise) {
    this.noise = noise;
    float[] deviations = new float[points.length];
    for (int i = 0; i < points.length; i++) {
      float difference = frame.brightness()[points[i]] - background.brightness()[points[i]];
      deviations[i] = Math.abs(difference) / noise.brightness()[points[i]];
    }
    noiseScale =
        Math.max(1, Quantiles.of(deviations, NOISE_QUANTILE, CUT_THRESHOLD) / HALF_NORMAL_QUANTILE);
  }

  /** Whether even the smallest residuals are large, as after a cut. */
  boolean isAnotherScene() {
    return noiseScale > CHANGED;
  }

  /** The noise of one value in this frame. */
  float noise(int channel, int pixel) {
    return noiseScale * noise.planes[channel][pixel];
  }

  /** Whole objects, without specks, shadows and holes. */
  PixelSet objects() {
    float level = BLACK;
    for (int pixel : points) {
      level += Math.abs(background.brightness()[pixel]) / (float) points.length;
    }
    return energy.objects(noise, noiseScale, level);
  }

  /** Those of them whose {@link Outlines} are strong enough. */
  PixelSet objects(float leastOutline) {
    return Outlines.objectsAmong(objects(), frame, background, leastOutline);
  }

  /** The pixels whose brightness has changed, for whatever reason. */
  PixelSet changed() {
    return PixelSet.apart(
        grid,
        frame.brightness(),
        background.brightness(),
        CHANGED * noiseScale,
        noise.brightness());
  }

  /** The areas that are as much darker as a hard shadow is. */
  PixelSet dimmed() {
    float[] seen = frame.brightness();
    float[] expected = background.brightness();
    float[] spread = noise.brightness();
    for (int i = 0; i < excess.length; i++) {
      excess[i] = SHADE * expected[i] - seen[i] - noiseScale * spread[i];
    }
    return PixelSet.above(grid, excess, 0).withoutSpecks();
  }

  /** The pixels that are far from the background, each judged by itself. */
  PixelSet outliers() {
    float[] squares = new float[grid.pixels];
    for (int c = 0; c < grid.channels; c++) {
      for (int i = 0; i < squares.length; i++) {
        float deviation = (frame.planes[c][i] - background.planes[c][i]) / noise(c, i);
        squares[i] += deviation * deviation;
      }
    }
    return PixelSet.above(grid, squares, PIXEL_THRESHOLD * PIXEL_THRESHOLD);
  }
}
