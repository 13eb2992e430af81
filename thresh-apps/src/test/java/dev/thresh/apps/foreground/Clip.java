package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;

/** A generated video with a known answer: a checked block in front of a textured wall. */
final class Clip {
  /** A position at which the block is out of the picture. */
  static final int AWAY = -1000;

  /** A number for each position in each frame. */
  interface Field {
    double at(int t, int x, int y);
  }

  int width = 72;
  int height = 54;
  int channels = 3;
  int frames = 100;
  double noise = 2;
  int[] colour = {20, 40, 50};
  IntUnaryOperator left = t -> t % 50 * (width + side()) / 50 - side();
  Field light = (_, _, _) -> 1;
  Field sway = (_, _, _) -> 0;

  /** The contrast of the wall's fine texture. */
  double texture = 1;

  /** Further blocks follow at this distance, in one row after another. */
  int spacing;

  int side() {
    return height / 4;
  }

  boolean isBlock(int t, int x, int y) {
    int across = x - left.applyAsInt(t);
    if (spacing > 0) {
      return Math.floorMod(along(t, x, y), spacing) < side() && y % spacing < side() + 2;
    }
    return across >= 0 && across < side() && y >= side() && y < 2 * side();
  }

  /** Each row of a crowd has its own pace and direction. */
  private int along(int t, int x, int y) {
    return x - left.applyAsInt(t) * (y / spacing * 3 - 2);
  }

  /** Each block of a crowd has its own colour. */
  private int dress(int t, int x, int y, int channel) {
    return spacing == 0
        ? 0
        : Math.floorMod(Math.floorDiv(along(t, x, y), spacing) * (47 + 36 * channel), 110);
  }

  double wall(double x, double y, int channel) {
    double fine = 20 * Math.sin(0.7 * x + Math.sin(0.5 * y)) + 15 * Math.sin(0.8 * y + 0.13 * x);
    return 150 - 15 * channel + texture * fine + 20 * Math.sin(0.11 * x + 0.07 * y);
  }

  Frame frame(int t) {
    var random = new SplittableRandom(t);
    byte[] pixels = new byte[width * height * channels];
    for (int i = 0; i < width * height; i++) {
      int x = i % width;
      int y = i / width;
      double grey = wall(x + sway.at(t, x, y), y, 0);
      int check = (x - left.applyAsInt(t) + y) / 3 % 2 * 12;
      for (int c = 0; c < channels; c++) {
        double value = isBlock(t, x, y) ? colour[c] + check + dress(t, x, y, c) : grey - 15 * c;
        value = value * light.at(t, x, y) + noise * random.nextGaussian();
        pixels[i * channels + c] = (byte) Math.clamp(Math.round(value), 0, 255);
      }
    }
    return new Frame(width, height, channels, pixels);
  }

  List<Separation> separate(Foreground foreground) {
    List<Separation> results = new ArrayList<>();
    try (ForegroundStream stream = foreground.open(results::add)) {
      stream.lookAhead(frames, t -> frame((int) t));
      for (int t = 0; t < frames; t++) {
        stream.push(frame(t));
      }
    }
    return results;
  }

  /** The F-measure of some frames' masks. */
  double score(List<Separation> results) {
    double both = 0;
    double either = 0;
    for (Separation result : results) {
      byte[] mask = result.mask().pixels();
      for (int i = 0; i < mask.length; i++) {
        int truth = isBlock((int) result.index(), i % width, i / width) ? 1 : 0;
        int said = mask[i] == 0 ? 0 : 1;
        both += 2 * truth * said;
        either += truth + said;
      }
    }
    return both / either;
  }

  /** The root mean square difference of a picture from the wall, in grey levels. */
  double errorFromWall(Frame picture) {
    double squares = 0;
    for (int i = 0; i < picture.pixels().length; i++) {
      int pixel = i / channels;
      int row = pixel / width;
      squares += Math.pow((picture.pixels()[i] & 0xff) - wall(pixel % width, row, i % channels), 2);
    }
    return Math.sqrt(squares / picture.pixels().length);
  }
}
