package dev.thresh.apps.foreground;

/**
 * What a frame shows besides its background, in the scene's coordinates.
 *
 * @param objects the foreground
 * @param changed every pixel that differs from the background, for whatever reason
 */
record Segmentation(Region objects, Region changed) {
  /** With no neighbour to back it, a pixel must be this many standard deviations out. */
  private static final float ALONE = 5;

  /** No background that the model knows gets this many standard deviations out. */
  private static final float CERTAIN = 9;

  /** An object has at least so many certain pixels, and this share of its area is certain. */
  private static final int LEAST_CERTAIN = 4;

  private static final double CERTAIN_SHARE = 0.15;

  /** A hole below this share of the picture is a camouflaged part, not a view of the scene. */
  private static final double HOLE_SHARE = 0.01;

  /** Each pixel judged by itself. */
  static Segmentation raw(Residual residual) {
    return new Segmentation(residual.beyond(ALONE), residual.beyond(Residual.CHANGED));
  }

  /** Whole objects, without specks, shadows and holes. */
  static Segmentation tidy(Residual residual, Pose pose) {
    Region changed = residual.beyond(Residual.CHANGED);
    Region candidates = residual.coherent(changed, Shadows.among(changed, residual));
    var outlines = new Outlines(residual, candidates);
    var objects = new Region(residual.grid);
    for (Blob blob : Blob.of(candidates)) {
      int[] pixels = blob.pixels();
      if (isCertain(pixels, residual)
          && !pose.isAtBorder(residual.grid, pixels)
          && outlines.kindOf(pixels) == Outlines.Kind.OBJECT) {
        blob.addTo(objects);
      }
    }
    return new Segmentation(fillHoles(objects.grown(1).shrunk(1)), changed);
  }

  private static boolean isCertain(int[] blob, Residual residual) {
    int certain = 0;
    for (int pixel : blob) {
      certain += residual.isBeyond(pixel, CERTAIN) ? 1 : 0;
    }
    return certain >= Math.max(LEAST_CERTAIN, CERTAIN_SHARE * blob.length);
  }

  private static Region fillHoles(Region objects) {
    for (Blob hole : Blob.of(objects.complement())) {
      if (hole.area() < HOLE_SHARE * objects.grid.pixels) {
        hole.addTo(objects);
      }
    }
    return objects;
  }
}
