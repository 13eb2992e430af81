package dev.thresh.apps.foreground;

import java.util.Arrays;

/**
 * Each pixel's mean over the frames of one shot that show it, and where that mean is in doubt.
 *
 * <p>With v a pixel's variance and S the sum of its squared steps from one view to the next, a
 * first-order autoregression gives the mean a variance of about {@code 4 v^2 / S}. So water, which
 * changes fast, is known well, and an object that creeps over the pixel is not.
 */
final class ShotMean {
  /** The standard error, in grey levels, past which the mean is in doubt. */
  private static final double DOUBT = 12;

  /** Fewer views, among many more that are hidden, may all be of one part of a slow object. */
  private static final int GLIMPSE = 12;

  /** Doubtful pixels this near to one another are on the same object. */
  private static final int GAP = 2;

  private final PixelGrid grid;
  private final long[] sums;

  /** How many frames have shown each pixel. */
  private final int[] views;

  // Of green or grey, with the frame's gain undone: the last view, and sums over the views.
  private final float[] last;
  private final double[] levels;
  private final double[] squares;
  private final double[] steps;

  private byte[] guess = {};
  private long frames;

  ShotMean(int width, int height, int channels) {
    grid = new PixelGrid(width, height, channels);
    sums = new long[grid.entries()];
    views = new int[grid.pixels];
    last = new float[grid.pixels];
    levels = new double[grid.pixels];
    squares = new double[grid.pixels];
    steps = new double[grid.pixels];
  }

  long frames() {
    return frames;
  }

  /** Sets what stands in where no frame shows the scene. */
  void guess(byte[] pixels) {
    guess = pixels;
  }

  /** Takes in the pixels that are not hidden, of a frame whose scene has moved right and down. */
  void add(byte[] pixels, byte[] hidden, int right, int down, float gain) {
    frames++;
    int width = grid.width;
    for (int y = Math.max(0, -down); y < Math.min(grid.height, grid.height - down); y++) {
      int from = y * width + Math.max(0, -right);
      addRow(pixels, hidden, from, from + width - Math.abs(right), down * width + right, 1 / gain);
    }
  }

  private void addRow(byte[] pixels, byte[] hidden, int from, int to, int shift, float scale) {
    int channels = grid.channels;
    int offset = shift * channels;
    int green = offset + channels / 2;
    for (int start = from, end = from; start < to; start = ++end) {
      for (; end < to && hidden[end + shift] == 0; end++) {
        float level = scale * (float) (pixels[end * channels + green] & 0xff);
        float step = views[end]++ == 0 ? 0 : level - last[end];
        last[end] = level;
        levels[end] += level;
        squares[end] += level * level;
        steps[end] += step * step;
      }
      for (int at = start * channels, stop = end * channels; at < stop; at++) {
        sums[at] += pixels[at + offset] & 0xff;
      }
    }
  }

  byte[] picture() {
    byte[] pixels = Arrays.copyOf(guess, sums.length);
    for (int i = 0; i < pixels.length; i++) {
      long count = views[i / grid.channels];
      if (count > 0) {
        pixels[i] = (byte) ((sums[i] + count / 2) / count);
      }
    }
    return pixels;
  }

  /** The pixels that no frame has shown, and the areas whose mean is in doubt. */
  PixelSet unknown() {
    var hidden = new PixelSet(grid);
    var doubtful = new PixelSet(grid);
    for (int i = 0; i < grid.pixels; i++) {
      if (views[i] == 0) {
        hidden.add(i);
        continue;
      }
      double mean = levels[i] / views[i];
      double variance = squares[i] / views[i] - mean * mean;
      boolean glimpsed = views[i] < Math.min(GLIMPSE, frames / 4);
      if (glimpsed || 4 * variance * variance > DOUBT * DOUBT * (steps[i] + 1)) {
        doubtful.add(i);
      }
    }
    // Leaves creep too, but no mask has taken them for an object.
    for (Blob blob : Blob.of(doubtful.grown(GAP).shrunk(2 * GAP).grown(2 * GAP))) {
      if (Arrays.stream(blob.pixels()).anyMatch(i -> views[i] < frames)) {
        blob.addTo(hidden);
      }
    }
    return hidden;
  }
}
