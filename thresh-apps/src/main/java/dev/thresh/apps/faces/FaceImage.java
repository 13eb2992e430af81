package dev.thresh.apps.faces;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;

/**
 * A cropped face in shades of grey, from 0 to 255. A large one is kept at reduced size. Immutable.
 */
public final class FaceImage {
  /** More pixels than this add time and nothing to recognition. */
  static final int MOST_PIXELS = 128 * 128;

  static final double WHITE = 255;

  /** A floating-point picture no brighter than this runs from 0 to 1, give or take overshoot. */
  private static final double UNIT_RANGE = 1.5;

  /** Fewer rows or columns than this cannot show a face. */
  private static final int LEAST_SIDE = 8;

  /** The luma of ITU-R BT.601, which JPEG uses. */
  private static final float[] LUMA = {0.299f, 0.587f, 0.114f};

  private final Matrix grey;
  private final Matrix samples;
  private final Shape original;

  private FaceImage(Matrix whole) {
    original = Shape.of(whole.rows(), whole.columns());
    Shape kept = reduced(original, MOST_PIXELS);
    grey = Resampling.resize(whole, kept);
    samples = Resampling.sample(whole, kept);
  }

  /**
   * Copies a picture of rows by columns, or of rows by columns by up to four channels. Integers of
   * more than 8 bits span their type's range, and floating-point numbers run from 0 to 1 or to 255.
   *
   * @throws BadInputException if it has another shape, or a pixel is not finite
   */
  public static FaceImage of(TensorSource picture) {
    Shape shape = picture.shape();
    int order = shape.order();
    if (order < 2
        || order > 3
        || shape.stride(1) > LUMA.length + 1
        || Math.min(shape.length(0), shape.length(1)) < LEAST_SIDE) {
      throw new BadInputException(
          "a face must be one picture of at least 8x8 pixels, not " + shape + " numbers");
    }
    return new FaceImage(grey(picture));
  }

  private static Matrix grey(TensorSource picture) {
    int columns = picture.shape().length(1);
    int channels = (int) picture.shape().stride(1);
    ElementType type = picture.type();
    float brightest = 0;
    Matrix grey = Matrix.zeros(Precision.SINGLE, picture.shape().length(0), columns);
    float[] out = grey.buffer().floats();
    float[] line = new float[columns * channels];
    for (int row = 0; row < grey.rows(); row++) {
      picture.read((long) row * line.length, Buffer.wrap(line), 0, line.length);
      for (int column = 0, at = 0; column < columns; column++, at += channels) {
        float value =
            channels < LUMA.length
                ? line[at]
                : LUMA[0] * line[at] + LUMA[1] * line[at + 1] + LUMA[2] * line[at + 2];
        if (!Float.isFinite(value)) {
          throw new BadInputException("a face cannot have missing or infinite pixels");
        }
        out[row * columns + column] = Math.max(0, value);
        brightest = Math.max(brightest, value);
      }
    }
    double floatingWhite = brightest <= UNIT_RANGE ? 1 : WHITE;
    grey.buffer().scale(WHITE / (type.isFloating() ? floatingWhite : type.max()), out.length);
    return grey;
  }

  /** A size with the same proportions and at most about so many pixels. */
  static Shape reduced(Shape size, double pixels) {
    double factor = Math.min(1, Math.sqrt(pixels / (double) size.size()));
    return Shape.of(
        Math.max(LEAST_SIDE, (int) (factor * size.length(0))),
        Math.max(LEAST_SIDE, (int) (factor * size.length(1))));
  }

  /** The rows and columns of the picture as it was given. */
  public Shape size() {
    return original;
  }

  /** The pixels at a size. Not to be changed. */
  Matrix at(Shape size) {
    return Resampling.resize(grey, size);
  }

  /** The same without averaging, so that each pixel is sound or damaged. Not to be changed. */
  Matrix sampled(Shape size) {
    return Resampling.sample(samples, size);
  }
}
