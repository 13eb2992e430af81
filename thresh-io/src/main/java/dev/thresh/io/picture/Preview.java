package dev.thresh.io.picture;

import dev.thresh.io.Frame;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;

/** Turns a slice of a tensor into an 8-bit picture. */
public final class Preview {
  private static final int WHITE = 255;

  private Preview() {}

  /**
   * The slice through {@code index} along two modes, with {@code low} black and {@code high} white.
   * Values beyond them are clamped, and missing ones are black.
   *
   * @param channelMode the mode whose first three indices are red, green and blue; -1 for grey
   * @param index for every mode; those of the rows, columns and channels are ignored
   */
  public static Frame frame(
      TensorSource source,
      int rowMode,
      int columnMode,
      int channelMode,
      int[] index,
      double low,
      double high) {
    int height = source.shape().length(rowMode);
    int width = source.shape().length(columnMode);
    int channels = channelMode < 0 ? 1 : 3;
    int[] ones = new int[index.length];
    Arrays.fill(ones, 1);
    Box slice = Box.at(index, Shape.of(ones)).with(rowMode, 0, height).with(columnMode, 0, width);
    slice = channelMode < 0 ? slice : slice.with(channelMode, 0, channels);
    Buffer values = Buffer.zeros(Precision.DOUBLE, slice.count());
    source.read(slice, values);

    int down = (int) slice.shape().stride(rowMode);
    int across = (int) slice.shape().stride(columnMode);
    int deep = channelMode < 0 ? 0 : (int) slice.shape().stride(channelMode);
    double gain = high > low ? WHITE / (high - low) : 0;
    byte[] pixels = new byte[slice.count()];
    for (int y = 0, at = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        for (int channel = 0; channel < channels; channel++) {
          double value = values.get(y * down + x * across + channel * deep);
          pixels[at++] = (byte) Math.clamp(Math.round((value - low) * gain), 0, WHITE);
        }
      }
    }
    return new Frame(width, height, channels, pixels);
  }
}
