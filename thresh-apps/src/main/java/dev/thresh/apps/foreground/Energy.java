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

  /** More change the mean F-measure by about 0.001. */
  private static final int SWEEPS = 2;

  private final PixelGrid grid;
  private final Picture frame;
  private final Picture background;
  private final Ising ising;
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
    ising = new Ising(grid);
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
    weighLight(noise.brightness(), noiseScale, DARK * level);
    for (int c = 1; c < grid.channels; c++) {
      weighColour(frame.planes[c], background.planes[c], noise.planes[c], noiseScale, TINT * level);
    }
    PixelSet open = PixelSet.above(grid, chiSquare, CANDIDATE_SHARE * THRESHOLD).grown(REACH);
    int[] sites = open.pixels();
    linkAll(open, sites);
    addEvidence(sites);
    for (int site : sites) {
      kept[site] = 0;
    }
    return ising.solve(sites, SWEEPS);
  }

  private void weighLight(float[] noise, float noiseScale, float dark) {
    float[] seen = frame.brightness();
    float[] expected = background.brightness();
    for (int i = 0; i < seen.length; i++) {
      float unit = 1 / (Math.abs(expected[i]) + dark);
      float q = (seen[i] - expected[i]) * unit;
      float spread = noiseScale * noise[i] * unit;
      // The sign of noise cannot be predicted, so this takes no branch on it.
      float light = (DIMMING + BRIGHTENING) / 2 - Math.copySign((DIMMING - BRIGHTENING) / 2, q);
      change[i] = q;
      variance[i] = spread * spread;
      chiSquare[i] = q * q / (spread * spread + light * light);
    }
  }

  private void weighColour(
      float[] seen, float[] expected, float[] noise, float noiseScale, float tint) {
    for (int i = 0; i < seen.length; i++) {
      float error = seen[i] - (1 + change[i]) * expected[i];
      float spread = noiseScale * noise[i];
      chiSquare[i] += COLOUR * error * error / (spread * spread + tint * tint);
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
    float difference = change[site] - change[neighbour];
    float step =
        difference * difference / (variance[site] + variance[neighbour] + PENUMBRA * PENUMBRA);
    // The step belongs to the side that changed more; given to both, it would widen every object.
    chiSquare[Math.abs(change[site]) > Math.abs(change[neighbour]) ? site : neighbour] +=
        TEXTURE * step;
    float cost = LEAST_COST + COST / (1 + SHARPNESS * step);
    if (open) {
      ising.link(neighbour, site, cost);
      float same = sameDetail(neighbour, site);
      kept[site] += same;
      kept[neighbour] += same;
    } else {
      ising.addGain(site, -cost);
    }
  }

  /**
   * Whether the background's edge, in this light, predicts the frame's better than no edge does.
   */
  private float sameDetail(int one, int other) {
    float[] seen = frame.brightness();
    float[] expected = background.brightness();
    float edge = seen[one] - seen[other];
    float error = edge - (1 + change[one]) * (expected[one] - expected[other]);
    return (edge * edge - error * error) / (edge * edge + error * error + 1);
  }

  private void addEvidence(int[] sites) {
    for (int site : sites) {
      float detail = grid.meanAround(kept, site) / 4;
      float odds = CERTAIN * (chiSquare[site] - THRESHOLD) / (chiSquare[site] + HALF_CERTAIN);
      ising.addGain(site, odds - KEPT * (detail + Math.abs(detail)) / 2);
    }
  }
}
