package dev.thresh.io;

import dev.thresh.io.format.PictureShapes;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * An 8-bit picture.
 *
 * @param channels 1 for grey; 3 for red, green and blue
 * @param pixels unsigned, row by row with each pixel's channels together; not copied
 */
@SuppressWarnings("ArrayRecordComponent")
public record Frame(int width, int height, int channels, byte[] pixels) {
  /** Refuses pixels of another count. */
  public Frame {
    if ((channels != 1 && channels != 3) || pixels.length != (long) width * height * channels) {
      throw new IllegalArgumentException(
          "%d bytes make no %dx%dx%d frame".formatted(pixels.length, height, width, channels));
    }
  }

  /** A view as rows, columns and, unless it is grey, channels. */
  public Tensor tensor() {
    Shape shape = PictureShapes.shape(height, width, channels);
    return Tensor.wrap(
        MemorySegment.ofArray(pixels), ElementType.UINT8, ByteOrder.nativeOrder(), shape);
  }
}
