package dev.thresh.apps.foreground;

/**
 * How the camera and the light of one frame differ from the scene's reference.
 *
 * @param right how far the scene has moved to the right in the frame, in grid pixels
 * @param down how far it has moved down
 * @param gain the frame's brightness over the reference's
 */
record Pose(int right, int down, float gain) {
  static final Pose UNCHANGED = new Pose(0, 0, 1);

  /**
   * Many cameras leave a dark line this deep at the border, which does not shake with the scene.
   */
  private static final int BORDER = 2;

  boolean isShifted() {
    return right != 0 || down != 0;
  }

  /** Undoes the pose of a packed frame. What the frame does not show is taken from the scene. */
  void undo(byte[] packed, Picture scene, Picture into) {
    PixelGrid grid = into.grid;
    if (isShifted()) {
      into.copyFrom(scene);
    }
    int left = Math.max(0, -right);
    int length = grid.width - Math.abs(right);
    for (int c = 0; c < grid.channels; c++) {
      float[] levels = levels(Resampler.zero(c));
      int source = c * grid.pixels + down * grid.width + right;
      for (int y = Math.max(0, -down); y < Math.min(grid.height, grid.height - down); y++) {
        unpack(packed, source, levels, into.planes[c], y * grid.width + left, length);
      }
    }
  }

  /** The pixel of the scene that a position in the frame shows, or the nearest that there is. */
  int scenePixel(PixelGrid grid, int x, int y) {
    return grid.nearest(x - right, y - down);
  }

  /** Drops the blobs that lie wholly where the shift has moved the frame's border. */
  PixelSet withoutBorder(PixelSet objects) {
    if (!isShifted()) {
      return objects;
    }
    var inside = new PixelSet(objects.grid);
    for (Blob blob : Blob.of(objects)) {
      if (!isAtBorder(objects.grid, blob.pixels())) {
        blob.addTo(inside);
      }
    }
    return inside;
  }

  private boolean isAtBorder(PixelGrid grid, int[] pixels) {
    int across = right == 0 ? 0 : Math.abs(right) + BORDER;
    int along = down == 0 ? 0 : Math.abs(down) + BORDER;
    for (int pixel : pixels) {
      int x = pixel % grid.width;
      int y = pixel / grid.width;
      if (x >= across && x < grid.width - across && y >= along && y < grid.height - along) {
        return false;
      }
    }
    return true;
  }

  /** What each byte stands for. Looking it up is faster than converting it. */
  private float[] levels(int zero) {
    float[] levels = new float[1 << Byte.SIZE];
    for (int i = 0; i < levels.length; i++) {
      levels[i] = (float) ((byte) i - zero) / gain;
    }
    return levels;
  }

  private static void unpack(
      byte[] packed, int source, float[] levels, float[] plane, int from, int length) {
    for (int i = from; i < from + length; i++) {
      plane[i] = levels[packed[source + i] & 0xff];
    }
  }
}
