package dev.thresh.apps.foreground;

/**
 * Finds cast shadows: areas that are darker than the background but keep its colour and its
 * texture. Colour alone would take every grey car on a grey road for one, and grey video has none.
 */
final class Shadows {
  /** Skylight and reflections leave a shadow at least this share of its brightness. */
  private static final float DARKEST = 0.4f;

  /** A shadow's colour may be off by this share of its darkening, besides the noise. */
  private static final float TINT = 0.04f;

  /** Two standard deviations, squared. */
  private static final float SAME_COLOUR = 4;

  /** Steps between neighbours are clipped to this many grey levels, so that no edge decides. */
  private static final float STEP = 3;

  /** Noise keeps the correlation of a faint texture far below 1; an object's is near 0. */
  private static final double SAME_TEXTURE = 0.3;

  /** The correlation must also be so many standard errors above 0, or small areas pass by luck. */
  private static final double SIGNIFICANT = 3;

  private final Residual residual;
  private float agreement;
  private float frameEnergy;
  private float backgroundEnergy;
  private int pairs;

  private Shadows(Residual residual) {
    this.residual = residual;
  }

  /** The shadows among the changed pixels. */
  static Region among(Region changed, Residual residual) {
    Region dimmed = dimmed(changed, residual);
    // The rim is left out of the test: there the light changes from pixel to pixel.
    Region cores = dimmed.shrunk(1);
    var shadows = new Region(residual.grid);
    for (Blob blob : Blob.of(cores)) {
      if (new Shadows(residual).keepsTexture(blob.pixels(), cores)) {
        blob.addTo(shadows);
      }
    }
    return shadows.grown(2).without(dimmed.complement());
  }

  private static Region dimmed(Region changed, Residual residual) {
    var dimmed = new Region(residual.grid);
    for (int pixel : changed.pixels()) {
      if (isDimmed(residual, pixel)) {
        dimmed.add(pixel);
      }
    }
    return dimmed;
  }

  private static boolean isDimmed(Residual residual, int pixel) {
    float light = light(residual, pixel);
    if (light < DARKEST || light > 1) {
      return false;
    }
    float tint = TINT * (1 - light) * residual.background.brightness()[pixel];
    float distance = 0;
    for (int c = 1; c < residual.grid.channels; c++) {
      float error = residual.frame.planes[c][pixel] - light * residual.background.planes[c][pixel];
      float deviation = error / (residual.noise(c, pixel) + tint);
      distance += deviation * deviation;
    }
    return distance < SAME_COLOUR;
  }

  private static float light(Residual residual, int pixel) {
    return (residual.frame.brightness()[pixel] + Stabiliser.BLACK)
        / (residual.background.brightness()[pixel] + Stabiliser.BLACK);
  }

  private boolean keepsTexture(int[] blob, Region cores) {
    Grid grid = residual.grid;
    for (int pixel : blob) {
      if ((pixel + 1) % grid.width != 0 && cores.has(pixel + 1)) {
        compareStep(pixel, pixel + 1);
      }
      if (pixel + grid.width < grid.pixels && cores.has(pixel + grid.width)) {
        compareStep(pixel, pixel + grid.width);
      }
    }
    double correlation = agreement / Math.sqrt(frameEnergy * backgroundEnergy);
    return correlation > SAME_TEXTURE && correlation * Math.sqrt(pairs) > SIGNIFICANT;
  }

  private void compareStep(int from, int to) {
    float[] frame = residual.frame.brightness();
    float[] background = residual.background.brightness();
    float seen = clip(frame[to] - frame[from]);
    float expected = clip((background[to] - background[from]) * light(residual, from));
    agreement += seen * expected;
    frameEnergy += seen * seen;
    backgroundEnergy += expected * expected;
    pairs++;
  }

  private static float clip(float step) {
    return Math.abs(step) > STEP ? Math.copySign(STEP, step) : step;
  }
}
