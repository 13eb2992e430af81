package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;

/**
 * One picture of the empty scene, in full detail: each pixel's mean over the frames that show it
 * undisturbed, with the camera's shake taken out. Not thread-safe.
 */
public final class CleanPlate {
  /** What a painted-out pixel counts for, so that it shows only where the scene was never seen. */
  private static final float PAINTED = 1e-4f;

  private final int width;
  private final int height;
  private final int channels;
  private final float[] means;
  private final float[] weights;

  /** Starts a picture of the same size and colours as a video's first frame. */
  public CleanPlate(Frame first) {
    width = first.width();
    height = first.height();
    channels = first.channels();
    means = new float[width * height * channels];
    weights = new float[width * height];
  }

  /** Takes in a frame with its separation. A few dozen frames are enough. */
  public void add(Frame frame, Separation separation) {
    Frame clean = separation.background(frame);
    byte[] disturbed = separation.disturbed();
    int right = separation.pose().right() * separation.scaler().factor;
    int down = separation.pose().down() * separation.scaler().factor;
    for (int y = 0; y < height; y++) {
      int row = Math.clamp(y + down, 0, height - 1);
      for (int x = 0; x < width; x++) {
        int column = Math.clamp(x + right, 0, width - 1);
        int source = row * width + column;
        boolean seen = disturbed[source] == 0 && row == y + down && column == x + right;
        add(y * width + x, clean, source, seen ? 1 : PAINTED);
      }
    }
  }

  private void add(int pixel, Frame clean, int source, float weight) {
    weights[pixel] += weight;
    for (int c = 0; c < channels; c++) {
      int value = clean.pixels()[source * clean.channels() + Math.min(c, clean.channels() - 1)];
      int at = pixel * channels + c;
      means[at] += ((float) (value & 0xff) - means[at]) * weight / weights[pixel];
    }
  }

  /** The picture so far. */
  public Frame picture() {
    byte[] pixels = new byte[means.length];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) Math.round(means[i]);
    }
    return new Frame(width, height, channels, pixels);
  }
}
