package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;
import java.util.Arrays;

/**
 * One frame of a video, separated into foreground and background. It is small and immutable; each
 * picture is drawn on request, at the video's size, and is the caller's to keep.
 */
public final class Separation {
  private final long index;
  private final int shot;
  private final Resampler scaler;
  private final Background.View view;
  private final PixelSet objects;
  private final PixelSet changed;

  Separation(
      long index,
      int shot,
      Resampler scaler,
      Background.View view,
      PixelSet objects,
      PixelSet changed) {
    this.index = index;
    this.shot = shot;
    this.scaler = scaler;
    this.view = view;
    this.objects = objects;
    this.changed = changed;
  }

  /** The frame's number, counting from 0. */
  public long index() {
    return index;
  }

  /** A grey picture: 255 where there is foreground and 0 elsewhere. */
  public Frame mask() {
    return new Frame(scaler.width, scaler.height, 1, scaler.mask(objects, pose()));
  }

  /** About what share of the frame is foreground, from 0 to 1. */
  public double foregroundShare() {
    return (double) objects.area() / scaler.grid.pixels;
  }

  /** The model's background, with this frame's light and shake, at the detail of the analysis. */
  public Frame background() {
    byte[] pixels = new byte[scaler.width * scaler.height * scaler.grid.channels];
    byte[] everywhere = new byte[scaler.width * scaler.height];
    Arrays.fill(everywhere, (byte) 1);
    return paint(new Frame(scaler.width, scaler.height, scaler.grid.channels, pixels), everywhere);
  }

  /**
   * The background in full detail: a copy of the frame with objects and their shadows painted out.
   *
   * @param frame the frame that this is the separation of, which the stream has not kept
   * @throws dev.thresh.BadInputException if it has another size
   */
  public Frame background(Frame frame) {
    Resampler.requireSize(frame, scaler.width, scaler.height, index);
    var copy = new Frame(frame.width(), frame.height(), frame.channels(), frame.pixels().clone());
    return paint(copy, disturbed());
  }

  /** Non-zero where the frame shows anything but its background. */
  private byte[] disturbed() {
    return scaler.mask(objects.with(changed.withoutSpecks()).withRim(), pose());
  }

  /** Non-zero on the objects and a pixel of the grid around them. */
  byte[] hidden() {
    return scaler.mask(objects.grown(1), pose());
  }

  /** How many cuts came before this frame. */
  int shot() {
    return shot;
  }

  Pose pose() {
    return view.pose();
  }

  Resampler scaler() {
    return scaler;
  }

  private Frame paint(Frame frame, byte[] where) {
    var picture = new Picture(scaler.grid);
    view.painter().accept(picture);
    float[] colours = new float[scaler.grid.entries()];
    Colours.interleave(picture, colours, 0);
    for (int pixel = 0; pixel < where.length; pixel++) {
      if (where[pixel] != 0) {
        interpolate(colours, frame, pixel);
      }
    }
    return frame;
  }

  /** Sets one pixel of the frame from the four nearest of the grid. */
  private void interpolate(float[] colours, Frame frame, int pixel) {
    PixelGrid grid = scaler.grid;
    int row = pixel / scaler.width;
    float x = ((float) (pixel - row * scaler.width) + 0.5f) / (float) scaler.factor - 0.5f;
    float y = ((float) row + 0.5f) / (float) scaler.factor - 0.5f;
    int left = (int) Math.floor(x);
    int top = (int) Math.floor(y);
    for (int c = 0; c < frame.channels(); c++) {
      float value = 0;
      for (int corner = 0; corner < 4; corner++) {
        int atX = left + corner % 2;
        int atY = top + corner / 2;
        float weight = (1 - Math.abs(x - (float) atX)) * (1 - Math.abs(y - (float) atY));
        int source = pose().scenePixel(grid, atX, atY) * grid.channels;
        value += weight * colours[source + Math.min(c, grid.channels - 1)];
      }
      frame.pixels()[pixel * frame.channels() + c] =
          (byte) Math.clamp(Math.round(value * pose().gain()), 0, 0xff);
    }
  }
}
