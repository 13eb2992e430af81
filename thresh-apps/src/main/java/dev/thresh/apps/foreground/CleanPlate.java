package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;

/**
 * One picture of the empty scene, in full detail: each pixel's mean over the frames whose masks
 * call it background, with the camera's shake taken out. Of a video with cuts, it shows the longest
 * shot. Not thread-safe.
 */
public final class CleanPlate {
  private final int width;
  private final int height;
  private final int channels;
  private ShotMean latest;
  private ShotMean longest;
  private int shot;

  /** Starts a picture of the same size and colours as a video's first frame. */
  public CleanPlate(Frame first) {
    width = first.width();
    height = first.height();
    channels = first.channels();
    latest = new ShotMean(width, height, channels);
    longest = latest;
  }

  /**
   * Takes in a frame with its separation, in order of time. In a busy scene, give every frame.
   *
   * @throws dev.thresh.BadInputException if the frame has another size
   */
  public void add(Frame frame, Separation separation) {
    Resampler.requireSize(frame, width, height, separation.index());
    if (separation.shot() != shot) {
      shot = separation.shot();
      latest = new ShotMean(width, height, channels);
    }
    if (latest.frames() == 0) {
      latest.guess(inOwnColours(separation.background(frame)));
    }
    int factor = separation.scaler().factor;
    Pose pose = separation.pose();
    latest.add(
        inOwnColours(frame),
        separation.hidden(),
        pose.right() * factor,
        pose.down() * factor,
        pose.gain());
    longest = latest.frames() > longest.frames() ? latest : longest;
  }

  private byte[] inOwnColours(Frame frame) {
    return (frame.channels() == channels ? frame : Colours.convert(frame)).pixels();
  }

  /** The picture so far. Where it is {@link #unseen}, it is a guess. */
  public Frame picture() {
    return new Frame(width, height, channels, longest.picture());
  }

  /**
   * A grey picture: 255 where no frame so far has shown the scene, or the frames that seem to show
   * it are very few or do not agree, as behind an object that never quite leaves; 0 elsewhere.
   */
  public Frame unseen() {
    byte[] pixels = new byte[width * height];
    for (int pixel : longest.unknown().pixels()) {
      pixels[pixel] = (byte) 0xff;
    }
    return new Frame(width, height, 1, pixels);
  }
}
