package dev.thresh.apps.foreground;

/**
 * Tells what a blob of change is from the contrast across its outline. An object brings an outline
 * that the background lacks. Where something has left, only the background has one. Light, and
 * things that sway, leave about as much contrast as there was.
 */
final class Outlines {
  /** An object's outline has at least this many times the background's contrast. */
  private static final float OBJECT = 1.3f;

  /** The place that something left has at most this share of it. */
  private static final float VACATED = 0.6f;

  /** What a blob is. */
  enum Kind {
    OBJECT,
    VACATED,
    SCENERY
  }

  private final Residual residual;
  private final Region region;
  private final Region interior;
  private float inFrame;
  private float inBackground;

  /** Judges the blobs of one region. */
  Outlines(Residual residual, Region region) {
    this.residual = residual;
    this.region = region;
    interior = region.shrunk(1);
  }

  /** The blobs of one kind, among all the changes in a measured residual. */
  static Region find(Kind kind, Residual residual) {
    var found = new Region(residual.grid);
    Region changes = residual.coherent(residual.beyond(Residual.CHANGED), found);
    var outlines = new Outlines(residual, changes);
    for (Blob blob : Blob.of(changes)) {
      if (outlines.kindOf(blob.pixels()) == kind) {
        blob.addTo(found);
      }
    }
    return found;
  }

  Kind kindOf(int[] blob) {
    inFrame = 0;
    inBackground = 0;
    for (int pixel : blob) {
      if (!interior.has(pixel)) {
        crossOutline(pixel % region.grid.width, pixel / region.grid.width);
      }
    }
    if (inFrame > OBJECT * inBackground) {
      return Kind.OBJECT;
    }
    return inFrame < VACATED * inBackground ? Kind.VACATED : Kind.SCENERY;
  }

  /** Compares a pixel's depth inside with one outside, since the outline itself is blurred. */
  private void crossOutline(int x, int y) {
    Grid grid = region.grid;
    for (int side = 0; side < 4; side++) {
      int dx = (side - 1) % 2;
      int dy = (side - 2) % 2;
      if (!region.has(grid.nearest(x + dx, y + dy))) {
        int inside = grid.nearest(x - dx, y - dy);
        int outside = grid.nearest(x + 2 * dx, y + 2 * dy);
        inFrame += contrast(residual.frame, inside, outside);
        inBackground += contrast(residual.background, inside, outside);
      }
    }
  }

  private static float contrast(Picture picture, int one, int other) {
    float sum = 0;
    for (float[] plane : picture.planes) {
      sum += Math.abs(plane[one] - plane[other]);
    }
    return sum;
  }
}
