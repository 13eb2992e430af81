package dev.thresh.io.format;

import dev.thresh.io.Frame;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;

/**
 * Stands in for the pixels of a picture that have, in every colour, a value that means "missing".
 */
public final class Unmeasured {
  private final double[] values;
  private byte[] held = {};

  /** With no values it changes nothing. */
  public Unmeasured(double... values) {
    this.values = values.clone();
  }

  /**
   * The next frame of a video, in which each such pixel is as it was last seen, and so does not
   * move. It is valid until the next call.
   */
  public Frame hold(Frame frame) {
    if (values.length == 0) {
      return frame;
    }
    byte[] pixels = frame.pixels();
    int channels = frame.channels();
    held = held.length == pixels.length ? held : pixels.clone();
    double[] pixel = new double[channels];
    for (int at = 0; at < pixels.length; at += channels) {
      for (int channel = 0; channel < channels; channel++) {
        pixel[channel] = pixels[at + channel] & 0xff;
      }
      if (!isMissing(pixel, 0, channels)) {
        System.arraycopy(pixels, at, held, at, channels);
      }
    }
    return new Frame(frame.width(), frame.height(), channels, held);
  }

  /** A picture in which each such pixel is interpolated along its row and its column. */
  public Tensor interpolate(Tensor picture) {
    if (values.length == 0) {
      return picture;
    }
    Shape shape = picture.shape();
    int width = shape.length(1);
    int channels = PictureShapes.channels(shape);
    double[] samples = picture.toArray();
    boolean[] missing = new boolean[samples.length / channels];
    for (int i = 0; i < missing.length; i++) {
      missing[i] = isMissing(samples, i * channels, channels >= 3 ? 3 : 1);
    }
    double[] sums = new double[samples.length];
    double[] weights = new double[missing.length];
    for (int step : new int[] {1, -1, width, -width}) {
      int[] distances = distances(missing, width, step);
      for (int i = 0; i < missing.length; i++) {
        for (int channel = 0; distances[i] > 0 && channel < channels; channel++) {
          sums[i * channels + channel] +=
              samples[(i - step * distances[i]) * channels + channel] / distances[i];
        }
        weights[i] += distances[i] > 0 ? 1.0 / distances[i] : 0;
      }
    }
    Arrays.setAll(
        samples, i -> weights[i / channels] > 0 ? sums[i] / weights[i / channels] : samples[i]);
    return Tensor.copyOf(Tensor.wrap(samples, shape.lengths()), picture.type());
  }

  /** How many steps back the last measured pixel lies: 0 for itself, and -1 if there is none. */
  private static int[] distances(boolean[] missing, int width, int step) {
    int[] distances = new int[missing.length];
    for (int n = 0; n < missing.length; n++) {
      int i = step > 0 ? n : missing.length - 1 - n;
      int before = i - step;
      boolean inLine =
          before >= 0
              && before < missing.length
              && (before / width == i / width || before % width == i % width);
      distances[i] =
          !missing[i] ? 0 : inLine && distances[before] >= 0 ? distances[before] + 1 : -1;
    }
    return distances;
  }

  private boolean isMissing(double[] samples, int at, int colours) {
    for (double value : values) {
      int same = 0;
      while (same < colours && samples[at + same] == value) {
        same++;
      }
      if (same == colours) {
        return true;
      }
    }
    return false;
  }
}
