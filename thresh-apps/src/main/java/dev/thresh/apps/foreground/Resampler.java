package dev.thresh.apps.foreground;

import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Goes between a video's frames and the coarser grid on which they are analysed. A packed frame is
 * the grid's planes one after another, a signed byte a value. Immutable.
 */
final class Resampler {
  /** Smaller frames are analysed as they are. Halving larger ones averages their noise away. */
  private static final int SMALL_FRAME = 40_000;

  /** Admits 480 x 270, on which a person a twentieth of the frame high is still 13 pixels. */
  private static final int LARGEST_GRID = 140_000;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long LOW_BYTES = 0x00ff_00ff_00ffL;

  final int width;
  final int height;
  final int factor;
  final PixelGrid grid;

  Resampler(int width, int height, int channels) {
    this.width = width;
    this.height = height;
    double pixels = (double) width * height;
    int wanted = (int) Math.max(2, Math.ceil(Math.sqrt(pixels / LARGEST_GRID)));
    factor = pixels <= SMALL_FRAME ? 1 : Math.min(wanted, Math.min(width, height));
    grid = new PixelGrid(width / factor, height / factor, channels);
  }

  /** The byte that stands for 0 in a channel of a packed frame. */
  static int zero(int channel) {
    return channel == 0 ? Byte.MIN_VALUE : 0;
  }

  static byte[] pack(Picture picture) {
    byte[] packed = new byte[picture.grid.entries()];
    for (int c = 0; c < picture.planes.length; c++) {
      for (int i = 0; i < picture.grid.pixels; i++) {
        float value = picture.planes[c][i] + (float) zero(c);
        packed[c * picture.grid.pixels + i] =
            round(Math.clamp(value, Byte.MIN_VALUE, Byte.MAX_VALUE));
      }
    }
    return packed;
  }

  /** Averages squares of the frame's pixels. Rows and columns that are left over are not used. */
  void pack(Frame frame, byte[] packed) {
    for (int y = 0; y < grid.height; y++) {
      if (factor == 2 && frame.channels() == 3 && grid.channels == 3) {
        halveRow(frame.pixels(), y, packed);
      } else {
        packRow(frame.pixels(), frame.channels(), y, packed);
      }
    }
  }

  /** Refuses a frame of another size; {@code name} is its number or its file. */
  static void requireSize(Frame frame, int width, int height, Object name) {
    if (frame.width() != width || frame.height() != height) {
      throw new BadInputException(
          "frame %s is %d x %d but the first is %d x %d; give frames of one size"
              .formatted(name, frame.width(), frame.height(), width, height));
    }
  }

  /** The region as the frame sees it: 255 inside and 0 outside. */
  byte[] mask(PixelSet region, Pose pose) {
    byte[] mask = new byte[width * height];
    for (int y = 0; y < grid.height; y++) {
      int row = y * factor * width;
      if (paintRow(region, pose.scenePixel(grid, pose.right(), y), pose.right(), mask, row)) {
        for (int copy = y * factor + 1; copy < edge(y + 1, grid.height, height); copy++) {
          System.arraycopy(mask, row, mask, copy * width, width);
        }
      }
    }
    return mask;
  }

  private boolean paintRow(PixelSet region, int first, int shift, byte[] mask, int row) {
    int last = first + grid.width;
    boolean painted = false;
    for (int at = region.find(first, last, true); at < last; ) {
      int end = region.find(at, last, false);
      // What touches the scene's border is taken to go on beyond it.
      int from = at == first ? 0 : edge(at - first + shift, grid.width, width);
      int to = end == last ? width : edge(end - first + shift, grid.width, width);
      Arrays.fill(mask, row + from, row + to, (byte) 0xff);
      painted = true;
      at = region.find(end, last, true);
    }
    return painted;
  }

  /** Where a grid pixel starts in the frame. The last one also covers what was left over. */
  private int edge(int position, int gridLength, int frameLength) {
    return position >= gridLength ? frameLength : Math.max(0, position) * factor;
  }

  /** A grey frame reads as three equal colours, so a video may mix both kinds. */
  private void packRow(byte[] pixels, int channels, int y, byte[] packed) {
    // Just under the mean's divisor, so that pure blue and red round to 127 and need no clamp.
    float scale = 0.99999f / (float) (factor * factor);
    int next = channels / 3;
    int stride = width * channels;
    int corner = y * factor * stride;
    for (int at = y * grid.width; at < (y + 1) * grid.width; at++, corner += factor * channels) {
      int red = 0;
      int green = 0;
      int blue = 0;
      int i = corner;
      // One loop for the whole square, as short loops cost more to set up than to run.
      for (int left = factor * factor, end = i + factor * channels; left > 0; left--) {
        red += pixels[i] & 0xff;
        green += pixels[i + next] & 0xff;
        blue += pixels[i + 2 * next] & 0xff;
        i += channels;
        if (i == end) {
          end += stride;
          i = end - factor * channels;
        }
      }
      float brightness = Colours.brightness((float) red, (float) green, (float) blue);
      packed[at] = round(brightness * scale + (float) zero(0));
      if (grid.channels > 1) {
        packed[at + grid.pixels] = round(Colours.blueness((float) blue, brightness) * scale);
        packed[at + 2 * grid.pixels] = round(Colours.redness((float) red, brightness) * scale);
      }
    }
  }

  /** The same for the usual case, squares of 2 x 2 in colour, with six samples in one number. */
  private void halveRow(byte[] pixels, int y, byte[] packed) {
    float scale = 0.99999f / 4;
    int plane = grid.pixels;
    int stride = 3 * width;
    int corner = 2 * y * stride;
    for (int at = y * grid.width, end = at + grid.width; at < end; at++, corner += 6) {
      // The lower row is read from two bytes back, so as not to pass the end of the frame.
      long upper = (long) LONGS.get(pixels, corner);
      long lower = (long) LONGS.get(pixels, corner + stride - 2) >>> 16;
      long even = (upper & LOW_BYTES) + (lower & LOW_BYTES);
      long odd = (upper >>> 8 & LOW_BYTES) + (lower >>> 8 & LOW_BYTES);
      float red = (char) (even + (odd >>> 16));
      float green = (char) (odd + (even >>> 32));
      float blue = (char) ((even >>> 16) + (odd >>> 32));
      float brightness = Colours.brightness(red, green, blue);
      packed[at] = round(brightness * scale + Byte.MIN_VALUE);
      packed[at + plane] = round(Colours.blueness(blue, brightness) * scale);
      packed[at + 2 * plane] = round(Colours.redness(red, brightness) * scale);
    }
  }

  /** Adding 1.5 x 2^23 leaves the nearest integer in the low bits, far sooner than a cast does. */
  private static byte round(float value) {
    return (byte) Float.floatToRawIntBits(value + 0x1.8p23f);
  }
}
