package dev.thresh.io.picture;

import dev.thresh.io.Frame;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.IndexColorModel;
import java.awt.image.PixelInterleavedSampleModel;
import java.awt.image.Raster;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Moves samples between ImageIO's images and Thresh's frames and tensors, with no gamma applied.
 */
public final class Rasters {
  /** Where red, green, blue and alpha lie in a packed pixel. */
  private static final int[] SHIFTS = {16, 8, 0, 24};

  private Rasters() {}

  /** An image that shares a frame's pixels. */
  static BufferedImage image(Frame frame) {
    int channels = frame.channels();
    var space = ColorSpace.getInstance(channels == 1 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB);
    var colours =
        new ComponentColorModel(space, false, false, Transparency.OPAQUE, DataBuffer.TYPE_BYTE);
    var raster =
        Raster.createInterleavedRaster(
            new DataBufferByte(frame.pixels(), frame.pixels().length),
            frame.width(),
            frame.height(),
            frame.width() * channels,
            channels,
            inOrder(channels),
            null);
    return new BufferedImage(colours, raster, false, null);
  }

  /** A frame of an image's own 8-bit samples, shared if they lie as a frame's do. */
  public static @Nullable Frame view(BufferedImage image) {
    if (image.getType() == BufferedImage.TYPE_3BYTE_BGR) {
      // Colour PNG and BMP: the raster copies its samples out as red, green and blue.
      Object rgb =
          image.getRaster().getDataElements(0, 0, image.getWidth(), image.getHeight(), null);
      return new Frame(image.getWidth(), image.getHeight(), 3, (byte[]) rgb);
    }
    int channels = image.getRaster().getNumBands();
    if (image.getColorModel() instanceof ComponentColorModel
        && (channels == 1 || channels == 3)
        && image.getSampleModel() instanceof PixelInterleavedSampleModel samples
        && Arrays.equals(samples.getBandOffsets(), inOrder(channels))
        && image.getRaster().getDataBuffer() instanceof DataBufferByte bytes
        && bytes.getData().length == image.getWidth() * image.getHeight() * channels) {
      return new Frame(image.getWidth(), image.getHeight(), channels, bytes.getData());
    }
    return null;
  }

  /** A copy of an image's samples, or of its colours if it has a palette or packed pixels. */
  public static Tensor tensor(BufferedImage image) {
    return image.getColorModel() instanceof ComponentColorModel
        ? samples(image.getRaster())
        : colours(image);
  }

  /** A copy of a raster's samples, which are of 8 or 16 bits. */
  public static Tensor samples(Raster raster) {
    Shape shape = PictureShapes.shape(raster.getHeight(), raster.getWidth(), raster.getNumBands());
    Object samples = raster.getDataElements(0, 0, raster.getWidth(), raster.getHeight(), null);
    return samples instanceof short[] wide
        ? Tensor.wrap(
            MemorySegment.ofArray(wide), ElementType.UINT16, ByteOrder.nativeOrder(), shape)
        : bytes((byte[]) samples, shape);
  }

  private static Tensor colours(BufferedImage image) {
    ColorModel model = image.getColorModel();
    int channels = model.hasAlpha() ? 4 : isGreyPalette(model) ? 1 : 3;
    int width = image.getWidth();
    Shape shape = PictureShapes.shape(image.getHeight(), width, channels);
    byte[] samples = new byte[Math.toIntExact(shape.size())];
    int[] row = new int[width];
    for (int y = 0, at = 0; y < image.getHeight(); y++) {
      for (int pixel : image.getRGB(0, y, width, 1, row, 0, width)) {
        for (int channel = 0; channel < channels; channel++) {
          samples[at++] = (byte) (pixel >> SHIFTS[channel]);
        }
      }
    }
    return bytes(samples, shape);
  }

  private static boolean isGreyPalette(ColorModel model) {
    if (!(model instanceof IndexColorModel palette)) {
      return false;
    }
    for (int i = 0; i < palette.getMapSize(); i++) {
      if (palette.getRed(i) != palette.getGreen(i) || palette.getRed(i) != palette.getBlue(i)) {
        return false;
      }
    }
    return true;
  }

  private static Tensor bytes(byte[] samples, Shape shape) {
    return Tensor.wrap(
        MemorySegment.ofArray(samples), ElementType.UINT8, ByteOrder.nativeOrder(), shape);
  }

  private static int[] inOrder(int channels) {
    return channels == 1 ? new int[] {0} : new int[] {0, 1, 2};
  }
}
