package dev.thresh.io.picture;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.memory.Memory;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import org.jspecify.annotations.Nullable;

/** Decodes PNG, JPEG, BMP and GIF with ImageIO, keeping its readers and its last image. */
public final class ImageDecoder {
  /** The first byte of each format. */
  private static final Map<Integer, String> FORMATS =
      Map.of(0x89, "png", 0xff, "jpeg", (int) 'B', "bmp", (int) 'G', "gif");

  /** The warnings after which libjpeg makes up the rest of a picture. */
  private static final List<String> FATAL_WARNINGS =
      List.of("Truncated", "remature end", "bad Huffman", "instead of RST");

  /** A 1-bit PNG of one colour; no picture has more pixels for each byte of its file. */
  private static final int MAX_PIXELS_PER_BYTE = RawArray.MAX_DEFLATION * Byte.SIZE;

  /** Four channels of 16 bits, in the image and in a copy of it. */
  private static final int MAX_BYTES_PER_PIXEL = 16;

  private final Map<String, ImageReader> readers = new HashMap<>();
  private @Nullable BufferedImage last;
  private boolean incomplete;

  /** The image, which the next call may overwrite. */
  public BufferedImage decode(byte[] bytes) throws IOException {
    String format = FORMATS.get(Byte.toUnsignedInt(bytes[0]));
    if (format == null) {
      throw new BadInputException(
          "not a PNG, JPEG, BMP, GIF, PGM, PPM or TIFF image; convert it with ImageMagick");
    }
    ImageReader reader = readers.computeIfAbsent(format, name -> create(name, true));
    if (format.equals("png")) {
      Png.verify(bytes);
    }
    if (!format.equals("jpeg")) {
      return read(reader, bytes, false);
    }
    try {
      BufferedImage image = read(reader, bytes, true);
      if (image.getColorModel().getColorSpace().getType() != ColorSpace.TYPE_CMYK) {
        return image;
      }
    } catch (IIOException unusual) {
      // TwelveMonkeys is slower, but reads the colour spaces and markers that the JDK does not.
    }
    ImageReader tolerant = create(format, false);
    try {
      return read(tolerant, bytes, false);
    } finally {
      tolerant.dispose();
    }
  }

  private BufferedImage read(ImageReader reader, byte[] bytes, boolean reuse) throws IOException {
    reader.setInput(new ByteArrayImageInputStream(bytes), true, true);
    int width = Reading.byLibrary(() -> reader.getWidth(0));
    int height = Reading.byLibrary(() -> reader.getHeight(0));
    double pixels = (double) width * height;
    if (pixels > (double) bytes.length * MAX_PIXELS_PER_BYTE) {
      throw Reading.damaged("it is too short for its " + height + "x" + width + " pixels");
    }
    Memory.require(pixels * MAX_BYTES_PER_PIXEL, "reading it");
    ImageReadParam parameters = reader.getDefaultReadParam();
    if (reuse) {
      parameters.setDestination(
          Reading.byLibrary(() -> Optional.ofNullable(destination(reader, width, height)))
              .orElse(null));
    }
    incomplete = false;
    BufferedImage image = Reading.byLibrary(() -> reader.read(0, parameters));
    if (incomplete) {
      throw Reading.damaged("part of the picture is missing");
    }
    return image;
  }

  /** A new image for each frame would cost half as much again, in page faults. */
  private @Nullable BufferedImage destination(ImageReader reader, int width, int height)
      throws IOException {
    for (Iterator<ImageTypeSpecifier> types = reader.getImageTypes(0); types.hasNext(); ) {
      ImageTypeSpecifier type = types.next();
      ColorSpace space = type.getColorModel().getColorSpace();
      if (space.getType() == ColorSpace.TYPE_RGB && !space.isCS_sRGB()) {
        // In the colour space of an embedded profile, the samples stay as they are stored.
        return type.createBufferedImage(width, height);
      }
    }
    ImageTypeSpecifier raw = reader.getRawImageType(0);
    int channels = raw == null ? 0 : raw.getNumBands();
    if (channels != 1 && channels != 3) {
      return null;
    }
    if (last == null
        || last.getWidth() != width
        || last.getHeight() != height
        || last.getRaster().getNumBands() != channels) {
      last = Rasters.image(new Frame(width, height, channels, new byte[width * height * channels]));
    }
    return last;
  }

  private ImageReader create(String format, boolean ofTheJdk) {
    for (Iterator<ImageReader> all = ImageIO.getImageReadersByFormatName(format); all.hasNext(); ) {
      ImageReader reader = all.next();
      if ((reader.getClass().getModule() == ImageIO.class.getModule()) == ofTheJdk) {
        reader.addIIOReadWarningListener(
            (_, warning) -> incomplete |= FATAL_WARNINGS.stream().anyMatch(warning::contains));
        return reader;
      }
    }
    throw new BadInputException("no " + format + " reader can decode it; convert it to PNG");
  }
}
