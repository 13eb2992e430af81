package dev.thresh.apps.foreground;

/**
 * Tells objects from other blobs of change by the contrast across their outlines. An object brings
 * an outline that the background lacks. Where something has left, or the picture is blurred, the
 * background has the stronger one.
 */
final class Outlines {
  // The least contrast of an outline in the frame, over that in the background, for a blob not to
  // be blur, and to keep an old model from being replaced, where a mistake would last longer.
  static final float OWN = 1;
  static final float CLEARLY_OWN = 1.2f;

  private final Picture frame;
  private final Picture background;
  private final PixelSet region;
  private final PixelSet interior;
  private float inFrame;
  private float inBackground;

  private Outlines(PixelSet region, Picture frame, Picture background) {
    this.frame = frame;
    this.background = background;
    this.region = region;
    interior = region.shrunk(1);
  }

  /** The blobs whose outline has more than {@code least} times the background's contrast. */
  static PixelSet objectsAmong(PixelSet changes, Picture frame, Picture background, float least) {
    var found = new PixelSet(changes.grid);
    var outlines = new Outlines(changes, frame, background);
    for (Blob blob : Blob.of(changes)) {
      if (outlines.exceeds(blob.pixels(), least)) {
        blob.addTo(found);
      }
    }
    return found;
  }

  private boolean exceeds(int[] blob, float least) {
    inFrame = 0;
    inBackground = 0;
    for (int pixel : blob) {
      if (!interior.has(pixel)) {
        crossOutline(pixel % region.grid.width, pixel / region.grid.width);
      }
    }
    return inFrame > least * inBackground;
  }

  /** Compares a pixel's depth inside with one outside, since the outline itself is blurred. */
  private void crossOutline(int x, int y) {
    PixelGrid grid = region.grid;
    for (int side = 0; side < 4; side++) {
      int dx = (side - 1) % 2;
      int dy = (side - 2) % 2;
      if (!region.has(grid.nearest(x + dx, y + dy))) {
        int inside = grid.nearest(x - dx, y - dy);
        int outside = grid.nearest(x + 2 * dx, y + 2 * dy);
        inFrame += frame.distance(inside, frame, outside);
        inBackground += background.distance(inside, background, outside);
      }
    }
  }
}
