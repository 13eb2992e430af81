package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.WhiteLevel;
import dev.thresh.io.picture.Exif;
import dev.thresh.io.picture.ImageDecoder;
import dev.thresh.io.picture.Netpbm;
import dev.thresh.io.picture.Preview;
import dev.thresh.io.picture.Rasters;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads PNG, JPEG, BMP, GIF, PGM, PPM and TIFF files, whatever their extension, reusing its
 * decoders and buffers. Keep one for each thread. A file that is damaged or is no picture is a
 * {@link BadInputException} that names it.
 */
public final class PictureReader {
  private @Nullable ImageDecoder decoder;

  /** A reader that loads nothing until it is used. */
  public PictureReader() {}

  /**
   * A new tensor of rows, columns and, unless it is grey, channels, in the file's own type. A
   * palette is expanded, alpha is the last channel, and a photograph is turned upright.
   */
  public Tensor tensor(Path file) throws IOException {
    return read(file).tensor();
  }

  /**
   * The picture in 8-bit grey or RGB, without alpha; other depths are scaled to that. Its pixels
   * are valid until the next call.
   */
  public Frame frame(Path file) throws IOException {
    return Reading.of(
        file,
        () -> {
          byte[] bytes = load(file);
          if (isPlain(bytes) || !Exif.orientation(bytes).isUpright()) {
            TensorFile picture = read(file, bytes);
            return narrow(picture.tensor(), picture.metadata());
          }
          BufferedImage image = decode(bytes);
          Frame view = Rasters.view(image);
          return view != null ? view : narrow(Rasters.tensor(image), Metadata.NONE);
        });
  }

  private static byte[] load(Path file) throws IOException {
    long size = Files.size(file);
    if (size > Buffer.MAX_LENGTH) {
      throw new BadInputException("a picture is limited to 2 GB; convert it to .npy");
    }
    if (size < Integer.BYTES) {
      throw Reading.damaged("it is truncated");
    }
    Memory.require((double) size, "reading it");
    return Files.readAllBytes(file);
  }

  /** Whether it is read without ImageIO: Netpbm starts with "P", and TIFF with "II" or "MM". */
  private static boolean isPlain(byte[] bytes) {
    return bytes[0] == 'P' || bytes[0] == 'I' || bytes[0] == 'M';
  }

  /** The same as {@link #tensor}, with what the file says about its samples. */
  public TensorFile read(Path file) throws IOException {
    return Reading.of(file, () -> read(file, load(file)));
  }

  private TensorFile read(Path file, byte[] bytes) throws IOException {
    if (!isPlain(bytes)) {
      Tensor upright = Exif.orientation(bytes).apply(Rasters.tensor(decode(bytes)));
      return new TensorFile(upright, Metadata.NONE.withLayout(Layout.PICTURE));
    }
    if (bytes[0] == 'P') {
      return Netpbm.decode(bytes);
    }
    var options = ReadOptions.defaults().withWorkers(new Workers(1));
    TensorFile tiff = Formats.of(".tif").read(file, options);
    if (tiff.metadata().layout() != Layout.PICTURE) {
      throw new BadInputException("it is a stack, not one picture; read it on its own");
    }
    return tiff;
  }

  private BufferedImage decode(byte[] bytes) throws IOException {
    if (decoder == null) {
      decoder = new ImageDecoder();
    }
    return decoder.decode(bytes);
  }

  private static Frame narrow(Tensor picture, Metadata metadata) {
    Shape shape = picture.shape();
    ElementType type = picture.type();
    double white = WhiteLevel.of(metadata);
    if (Double.isNaN(white) && (type.min() != 0 || type.bytes() > Short.BYTES)) {
      throw new BadInputException(
          "frames must have 8 or 16 unsigned bits, not " + type + "; convert them to PNG");
    }
    int channelMode = PictureShapes.channels(shape) >= 3 ? 2 : -1;
    return Preview.frame(
        picture,
        0,
        1,
        channelMode,
        new int[shape.order()],
        0,
        Double.isNaN(white) ? type.max() : white);
  }
}
