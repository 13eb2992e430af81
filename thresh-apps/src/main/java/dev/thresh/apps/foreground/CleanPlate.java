package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;
import java.util.Arrays;

/**
 * One picture of the empty scene, in full detail: each pixel's mean over the frames whose masks
 * call it background, with the camera's shake taken out. Not thread-safe.
 */
public final class CleanPlate {
  private final int width;
  private final int height;
  private final int channels;
  private final long[] sums;

  /** How many frames have shown each pixel. */
  private final long[] views;

  /** The first frame with its objects painted out. */
  private byte[] guess = {};

  /** Starts a picture of the same size and colours as a video's first frame. */
  public CleanPlate(Frame first) {
    width = first.width();
    height = first.height();
    channels = first.channels();
    sums = new long[width * height * channels];
    views = new long[width * height];
  }

  /**
   * Takes in a frame with its separation. In a busy scene, give every frame.
   *
   * @throws dev.thresh.BadInputException if the frame has another size
   */
  public void add(Frame frame, Separation separation) {
    Resampler.requireSize(frame, width, height, separation.index());
    if (guess.length == 0) {
      guess = inOwnColours(separation.background(frame));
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
    int offset = shift * channels;
    for (int start = from, end = from; start < to; start = ++end) {
      while (end < to && hidden[end + shift] == 0) {
        views[end++]++;
      }
      for (int at = start * channels, last = end * channels; at < last; at++) {
        sums[at] += pixels[at + offset] & 0xff;
      }
    }
  }

  /** The picture so far. Where it is {@link #unseen}, it holds the model's guess. */
  public Frame picture() {
    byte[] pixels = Arrays.copyOf(guess, sums.length);
    for (int i = 0; i < pixels.length; i++) {
      long count = views[i / channels];
      if (count > 0) {
        pixels[i] = (byte) ((sums[i] + count / 2) / count);
      }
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
