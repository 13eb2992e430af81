package dev.thresh.io.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.thresh.memory.Memory;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Set;

/** How to set a stored picture upright: swap its rows and columns, and then mirror the result. */
public record Orientation(boolean transposed, boolean mirroredAcross, boolean mirroredDown) {
  public static final Orientation UPRIGHT = new Orientation(false, false, false);

  /** That of EXIF's codes 1 to 8; any other is upright. */
  public static Orientation ofExif(int code) {
    return new Orientation(
        code >= 5 && code <= 8,
        Set.of(2, 3, 6, 7).contains(code),
        Set.of(3, 4, 7, 8).contains(code));
  }

  public boolean isUpright() {
    return !transposed && !mirroredAcross && !mirroredDown;
  }

  /** Copies stored rows, which start {@code stride} bytes apart, upright into an array. */
  public void copy(
      ByteBuffer rows, int stride, int width, int height, int pixelBytes, byte[] into) {
    int columns = transposed ? height : width;
    int right = mirroredAcross ? -pixelBytes : pixelBytes;
    int down = (mirroredDown ? -columns : columns) * pixelBytes;
    int first =
        (mirroredAcross ? (columns - 1) * pixelBytes : 0)
            + (mirroredDown ? (width * height - columns) * pixelBytes : 0);
    int along = transposed ? down : right;
    byte[] row = new byte[along == pixelBytes ? 0 : width * pixelBytes];
    for (int y = 0; y < height; y++) {
      int start = first + y * (transposed ? right : down);
      if (along == pixelBytes) {
        rows.get(y * stride, into, start, width * pixelBytes);
      } else {
        rows.get(y * stride, row);
        scatter(row, pixelBytes, into, start, along);
      }
    }
  }

  private static void scatter(byte[] row, int pixelBytes, byte[] into, int start, int step) {
    for (int from = 0, to = start; from < row.length; from += pixelBytes, to += step) {
      for (int i = 0; i < pixelBytes; i++) {
        into[to + i] = row[from + i];
      }
    }
  }

  /** A picture of rows, columns and perhaps channels, upright; itself if it is already. */
  public Tensor apply(Tensor picture) {
    if (isUpright()) {
      return picture;
    }
    Shape shape = picture.shape();
    int height = shape.length(0);
    int width = shape.length(1);
    int pixelBytes = (int) shape.stride(1) * picture.type().bytes();
    Memory.require(2.0 * (double) picture.memory().byteSize(), "turning it upright");
    byte[] stored = picture.memory().toArray(JAVA_BYTE);
    byte[] upright = new byte[stored.length];
    copy(ByteBuffer.wrap(stored), width * pixelBytes, width, height, pixelBytes, upright);
    Shape turned = transposed ? shape.with(0, width).with(1, height) : shape;
    return Tensor.wrap(MemorySegment.ofArray(upright), picture.type(), picture.byteOrder(), turned);
  }
}
