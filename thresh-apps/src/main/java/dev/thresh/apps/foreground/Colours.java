package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;

/**
 * Red, green and blue as brightness and two colour differences, by ITU-R BT.601. Light and sway
 * change mostly the first, so the other two keep a low noise and show faintly coloured objects.
 */
final class Colours {
  private static final float RED = 0.299f;
  private static final float GREEN = 0.587f;
  private static final float BLUE = 0.114f;
  private static final float BLUENESS = 0.5f / (1 - BLUE);
  private static final float REDNESS = 0.5f / (1 - RED);

  private Colours() {}

  static float brightness(float red, float green, float blue) {
    return RED * red + GREEN * green + BLUE * blue;
  }

  static float blueness(float blue, float brightness) {
    return (blue - brightness) * BLUENESS;
  }

  static float redness(float red, float brightness) {
    return (red - brightness) * REDNESS;
  }

  /** A grey frame in colour, or a coloured one in grey. */
  static Frame convert(Frame frame) {
    byte[] from = frame.pixels();
    int channels = frame.channels() == 1 ? 3 : 1;
    byte[] to = new byte[frame.width() * frame.height() * channels];
    for (int i = 0; i < to.length; i++) {
      to[i] =
          channels == 3
              ? from[i / 3]
              : (byte)
                  Math.round(
                      brightness(
                          from[3 * i] & 0xff, from[3 * i + 1] & 0xff, from[3 * i + 2] & 0xff));
    }
    return new Frame(frame.width(), frame.height(), channels, to);
  }

  /** Writes a picture as grey levels, or as red, green and blue for one pixel after another. */
  static void interleave(Picture picture, float[] values, int at) {
    float[][] planes = picture.planes;
    if (planes.length == 1) {
      System.arraycopy(planes[0], 0, values, at, planes[0].length);
      return;
    }
    for (int i = 0; i < planes[0].length; i++) {
      float red = planes[0][i] + planes[2][i] / REDNESS;
      float blue = planes[0][i] + planes[1][i] / BLUENESS;
      values[at + 3 * i] = red;
      values[at + 3 * i + 1] = (planes[0][i] - RED * red - BLUE * blue) / GREEN;
      values[at + 3 * i + 2] = blue;
    }
  }

  /** The inverse of {@link #interleave}. */
  static void separate(float[] values, Picture picture) {
    float[][] planes = picture.planes;
    if (planes.length == 1) {
      System.arraycopy(values, 0, planes[0], 0, values.length);
      return;
    }
    for (int i = 0; i < planes[0].length; i++) {
      planes[0][i] = brightness(values[3 * i], values[3 * i + 1], values[3 * i + 2]);
      planes[1][i] = blueness(values[3 * i + 2], planes[0][i]);
      planes[2][i] = redness(values[3 * i], planes[0][i]);
    }
  }
}
