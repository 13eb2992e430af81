package dev.thresh.apps.foreground;

/**
 * Tells which of two pictures has an object where they differ: the one that owns the outline of the
 * difference. Rays cross the picture from its four sides. Each notes, as it enters a difference,
 * which picture has the stronger edge there, and carries that inside. So an object is told from the
 * place that another has left even where the two touch.
 */
final class Ownership {
  /** Differences count from this many grey levels, which is above faint shadows and noise. */
  private static final float FAINT = 20;

  /** They count in full when they are this much larger. */
  private static final float RAMP = 30;

  /** An edge of this relative contrast is as likely to be noise. */
  private static final float WEAK_EDGE = 0.04f;

  /** Added to the brightness that an edge is relative to, as dark edges are mostly noise. */
  private static final float DARK = 60;

  /**
   * An outline counts as far as the pictures agreed in the last few pixels, which fade at this
   * rate. Two scenes also agree here and there, by chance.
   */
  private static final float MEMORY = 0.2f;

  private static final int RAYS = 4;

  private final Picture frame;
  private final Picture scene;
  private final Squares cells;
  private final float[] change;
  private final float[] sums;

  private Ownership(Picture frame, Picture scene, Squares cells, float[] change) {
    this.frame = frame;
    this.scene = scene;
    this.cells = cells;
    this.change = change;
    sums = new float[cells.grid.pixels];
  }

  /** For each cell, from 1 if the frame has an object there to -1 if the scene has one. */
  static float[] of(Picture frame, Picture scene, Squares cells) {
    PixelGrid grid = frame.grid;
    float[] change = new float[grid.pixels];
    for (int pixel = 0; pixel < grid.pixels; pixel++) {
      float excess = frame.distance(pixel, scene, pixel) - FAINT;
      change[pixel] = excess <= 0 ? 0 : excess >= RAMP ? 1 : excess / RAMP;
    }
    // Inside an object some pixels match by chance, and a ray would start afresh at each.
    PixelSet full = PixelSet.above(grid, change, 0.5f);
    for (int pixel : full.grown(1).shrunk(1).without(full).pixels()) {
      change[pixel] = 1;
    }
    return new Ownership(frame, scene, cells, change).castAll();
  }

  private float[] castAll() {
    PixelGrid grid = frame.grid;
    for (int row = 0; row < grid.pixels; row += grid.width) {
      cast(row, 1, grid.width);
      cast(row + grid.width - 1, -1, grid.width);
    }
    for (int x = 0; x < grid.width; x++) {
      cast(x, grid.width, grid.height);
      cast(grid.pixels - 1 - x, -grid.width, grid.height);
    }
    for (int cell = 0; cell < sums.length; cell++) {
      sums[cell] /= (float) (RAYS * cells.pixels[cell].length);
    }
    return sums;
  }

  private void cast(int start, int step, int length) {
    float carried = 0;
    float before = change[start];
    float lately = before;
    for (int i = 1, pixel = start + step; i < length; i++, pixel += step) {
      float now = change[pixel];
      if (now > before) {
        int outside = pixel - Math.min(i, 2) * step;
        carried +=
            (now - before) * (1 - lately) * owner(outside, i + 1 < length ? pixel + step : pixel);
      } else if (now < before) {
        carried *= now / before;
      }
      if (now > 0) {
        sums[cells.of[pixel]] += carried;
      }
      lately += MEMORY * (before - lately);
      before = now;
    }
  }

  private float owner(int outside, int inside) {
    float inFrame = edge(frame, outside, inside);
    float inScene = edge(scene, outside, inside);
    return (inFrame - inScene) / (inFrame + inScene + WEAK_EDGE);
  }

  /** Relative to the brightness, or every shadow would seem to remove the edges under it. */
  private static float edge(Picture picture, int one, int other) {
    float brighter = Math.max(picture.brightness()[one], picture.brightness()[other]);
    return picture.distance(one, picture, other) / (brighter + DARK);
  }
}
