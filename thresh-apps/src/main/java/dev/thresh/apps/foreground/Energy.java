package dev.thresh.apps.foreground;

/**
 * Decides which pixels of a frame are objects: the set that maximises the evidence inside it less
 * the cost of its outline. With {@code q = (frame - background) / background} in brightness,
 *
 * <pre>
 * s(p)        = light + colour + texture
 * evidence(p) = CERTAIN (s - THRESHOLD) / (s + HALF_CERTAIN) - KEPT kept
 * cost(p, n)  = LEAST_COST + COST / (1 + SHARPNESS step(p, n))
 * </pre>
 *
 * Light is q squared, colour is the squared change that q does not explain, and step is the squared
 * difference of q between neighbours, each over its variance. Texture sums a pixel's steps. Kept is
 * how much of the frame's detail around it is the background's.
 *
 * <p>So shadows and reflections, where q is small or smooth and the detail stays, have little
 * evidence and a costly outline. A part that matches the background is taken in by the cheap
 * outline around the whole. For one thread, which reuses it for frame after frame.
 */
final class Energy {
  /** Added to the brightness that q is relative to, as a share of the scene's: black is noise. */
  private static final float DARK = 0.17f;

  // Standard deviations that light alone causes, which add to those of the noise: of q in shadows,
  // of q in reflections, of a step of q, and of a colour as a share of the scene's brightness.
  private static final float DIMMING = 0.2f;
  private static final float BRIGHTENING = 0.08f;
  private static final float PENUMBRA = 0.03f;
  private static final float TINT = 0.0375f;

  /** The variance that light gives q, by its sign bit. */
  private static final float[] LIGHT = {BRIGHTENING * BRIGHTENING, DIMMING * DIMMING};

  // The weights of a colour and of a step, which are far from independent.
  private static final float COLOUR = 0.25f;
  private static final float TEXTURE = 0.4f;

  // All of these were chosen on labelled clips, as docs/methods/foreground.md says.
  private static final float THRESHOLD = 1.3f;
  private static final float CERTAIN = 2.5f;
  private static final float HALF_CERTAIN = 4;
  private static final float KEPT = 10;
  private static final float COST = 3;
  private static final float LEAST_COST = 0.4f;
  private static final float SHARPNESS = 0.4f;

  /** Only pixels within REACH of one with this share of the threshold are variables. */
  private static final float CANDIDATE_SHARE = 0.8f;

  private static final int REACH = 2;

  /**
   * Most of a frame is background, so they are sought only near screened pixels with this share.
   */
  private static final float SCREEN_SHARE = 0.4f;

  /** More change the mean F-measure by about 0.001. */
  private static final int SWEEPS = 2;

  private final PixelGrid grid;
  private final Picture frame;
  private final Picture background;
  private final float[] seen;
  private final float[] expected;
  private final Ising ising;
  private final int[] screen;

  private final float[] change;
  private final float[] variance;

  /** Light + colour + texture. */
  private final float[] chiSquare;

  /** The sum over a pixel's four edges, each from -1 to 1; 0 between frames. */
  private final float[] kept;

  Energy(Picture frame, Picture background) {
    this.frame = frame;
    this.background = background;
    grid = frame.grid;
    seen = frame.brightness();
    expected = background.brightness();
    ising = new Ising(grid);
    screen = grid.knightsMoves();
    change = new float[grid.pixels];
    variance = new float[grid.pixels];
    chiSquare = new float[grid.pixels];
    kept = new float[grid.pixels];
  }

  /**
   * The objects in what the pictures now hold.
   *
   * @param noiseScale what the noise is multiplied by in this frame
   * @param level the brightness of the scene as a whole, above 0
   */
  PixelSet objects(Picture noise, float noiseScale, float level) {
    weigh(screen, noise, noiseScale, level);
    PixelSet near =
        PixelSet.above(grid, screen, chiSquare, SCREEN_SHARE * THRESHOLD).grown(REACH + 1);
    int[] weighed = near.grown(1).pixels();
    weigh(weighed, noise, noiseScale, level);
    PixelSet candidates = PixelSet.above(grid, weighed, chiSquare, CANDIDATE_SHARE * THRESHOLD);
    PixelSet open = candidates.grown(REACH).within(near);
    int[] sites = open.pixels();
    linkAll(open, sites);
    addEvidence(sites);
    for (int site : sites) {
      kept[site] = 0;
    }
    return ising.solve(sites, SWEEPS);
  }

  private void weigh(int[] pixels, Picture noise, float noiseScale, float level) {
    weighLight(pixels, noise.brightness(), noiseScale, DARK * level);
    if (grid.channels > 1) {
      weighColour(pixels, noise, noiseScale * noiseScale, TINT * level * TINT * level);
    }
  }

  private void weighLight(int[] pixels, float[] noise, float noiseScale, float dark) {
    for (int i : pixels) {
      float unit = 1 / (Math.abs(expected[i]) + dark);
      float q = (seen[i] - expected[i]) * unit;
      float spread = noiseScale * noise[i] * unit;
      // The sign of noise cannot be predicted, so this takes no branch on it.
      float light = LIGHT[Float.floatToRawIntBits(q) >>> (Float.SIZE - 1)];
      change[i] = q;
      variance[i] = spread * spread;
      chiSquare[i] = q * q / (spread * spread + light);
    }
  }

  private void weighColour(int[] pixels, Picture noise, float varianceScale, float tint) {
    float[] blue = frame.planes[1];
    float[] red = frame.planes[2];
    float[] usualBlue = background.planes[1];
    float[] usualRed = background.planes[2];
    float[] blueNoise = noise.planes[1];
    float[] redNoise = noise.planes[2];
    for (int i : pixels) {
      float gain = 1 + change[i];
      float bluer = blue[i] - gain * usualBlue[i];
      float redder = red[i] - gain * usualRed[i];
      chiSquare[i] +=
          COLOUR * bluer * bluer / (varianceScale * blueNoise[i] * blueNoise[i] + tint)
              + COLOUR * redder * redder / (varianceScale * redNoise[i] * redNoise[i] + tint);
    }
  }

  private void linkAll(PixelSet open, int[] sites) {
    for (int site : sites) {
      int left = grid.left(site);
      int above = grid.above(site);
      if (left != site) {
        link(left, site, open.has(left));
      }
      if (above != site) {
        link(above, site, open.has(above));
      }
      if (!open.has(grid.right(site))) {
        link(grid.right(site), site, false);
      }
      if (!open.has(grid.below(site))) {
        link(grid.below(site), site, false);
      }
    }
  }

  /** A neighbour that is not open is background, so the outline's cost counts against the site. */
  private void link(int neighbour, int site, boolean open) {
    float here = change[site];
    float there = change[neighbour];
    float step =
        (here - there)
            * (here - there)
            / (variance[site] + variance[neighbour] + PENUMBRA * PENUMBRA);
    // The step belongs to the side that changed more; given to both, it would widen every object.
    int isHere = Float.floatToRawIntBits(there * there - here * here) >>> (Float.SIZE - 1);
    chiSquare[neighbour + isHere * (site - neighbour)] += TEXTURE * step;
    float cost = LEAST_COST + COST / (1 + SHARPNESS * step);
    if (!open) {
      ising.addGain(site, -cost);
      return;
    }
    ising.link(neighbour, site, cost);
    // Whether the background's edge, in this light, predicts the frame's better than no edge does.
    float edge = seen[neighbour] - seen[site];
    float error = edge - (1 + there) * (expected[neighbour] - expected[site]);
    float same = (edge * edge - error * error) / (edge * edge + error * error + 1);
    kept[site] += same;
    kept[neighbour] += same;
  }

  private void addEvidence(int[] sites) {
    for (int site : sites) {
      float detail = grid.meanAround(kept, site) / 4;
      float odds = CERTAIN * (chiSquare[site] - THRESHOLD) / (chiSquare[site] + HALF_CERTAIN);
      ising.addGain(site, odds - KEPT * (detail + Math.abs(detail)) / 2);
    }
  }
}
