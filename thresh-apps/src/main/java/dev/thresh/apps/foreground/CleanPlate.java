package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;

/**
 * One picture of the empty scene, in full detail: each pixel's mean over the frames whose masks
 * call it background, with the camera's shake taken out. Not thread-safe.
 */
public final class CleanPlate {
  private final int width;
  private final int height;
  private final int channels;
  private final float[] means;

  /** How many frames have shown each pixel. */
  private final float[] views;

  private boolean started;

  /** Starts a picture of the same size and colours as a video's first frame. */
  public CleanPlate(Frame first) {
    width = first.width();
    height = first.height();
    channels = first.channels();
    means = new float[width * height * channels];
    views = new float[width * height];
  }

  /**
   * Takes in a frame with its separation. In a busy scene, give every frame.
   *
   * @throws dev.thresh.BadInputException if the frame has another size
   */
  public void add(Frame frame, Separation separation) {
    Scaler.requireSize(frame, width, height, separation.index());
    if (!started) {
      started = true;
      byte[] guess = inOwnColours(separation.background(frame));
      for (int i = 0; i < means.length; i++) {
        means[i] = (float) (guess[i] & 0xff);
      }
    }
    byte[] pixels = inOwnColours(frame);
    byte[] hidden = separation.hidden();
    int right = separation.pose().right() * separation.scaler().factor;
    int down = separation.pose().down() * separation.scaler().factor;
    for (int y = Math.max(0, -down); y < Math.min(height, height - down); y++) {
      int from = y * width + Math.max(0, -right);
      addRow(pixels, hidden, from, from + width - Math.abs(right), down * width + right);
    }
  }

  private byte[] inOwnColours(Frame frame) {
    return (frame.channels() == channels ? frame : Colours.convert(frame)).pixels();
  }

  private void addRow(byte[] pixels, byte[] hidden, int from, int to, int shift) {
    for (int pixel = from; pixel < to; pixel++) {
      if (hidden[pixel + shift] == 0) {
        float weight = 1 / ++views[pixel];
        for (int at = pixel * channels; at < (pixel + 1) * channels; at++) {
          means[at] += ((float) (pixels[at + shift * channels] & 0xff) - means[at]) * weight;
        }
      }
    }
  }

  /** The picture so far. Where it is {@link #unseen}, it holds the model's guess. */
  public Frame picture() {
    byte[] pixels = new byte[means.length];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) Math.round(means[i]);
    }
    return new Frame(width, height, channels, pixels);
  }

  /** A grey picture: 255 where no frame so far has shown the scene, and 0 elsewhere. */
  public Frame unseen() {
    byte[] pixels = new byte[views.length];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) (views[i] == 0 ? 0xff : 0);
    }
    return new Frame(width, height, 1, pixels);
  }
}
