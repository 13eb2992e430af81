package dev.thresh.io.format;

import dev.thresh.BadInputException;
import dev.thresh.tensor.Shape;

/** The shapes of pictures (rows, columns and, unless grey, channels) and of stacks of them. */
public final class PictureShapes {
  private PictureShapes() {}

  public static Shape shape(int rows, int columns, int channels) {
    return channels == 1 ? Shape.of(rows, columns) : Shape.of(rows, columns, channels);
  }

  public static int channels(Shape picture) {
    return picture.order() > 2 ? picture.length(2) : 1;
  }

  /** The shape of so many pictures, frames first. */
  public static Shape stack(long count, Shape picture) {
    long[] lengths = new long[picture.order() + 1];
    lengths[0] = count;
    for (int mode = 0; mode < picture.order(); mode++) {
      lengths[mode + 1] = picture.length(mode);
    }
    return Shape.of(lengths);
  }

  /** The shape of one picture of a stack. */
  public static Shape frameOf(Shape stack) {
    if (stack.order() != 3 && stack.order() != 4) {
      throw new BadInputException(
          "a " + stack + " tensor is not frames x rows x columns [x channels]; write .npy instead");
    }
    return shape(stack.length(1), stack.length(2), stack.order() == 4 ? stack.length(3) : 1);
  }
}
