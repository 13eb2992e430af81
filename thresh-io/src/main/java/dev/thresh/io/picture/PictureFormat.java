package dev.thresh.io.picture;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Frame;
import dev.thresh.io.Metadata;
import dev.thresh.io.PictureReader;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.WhiteLevel;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** The formats of one picture: rows, columns and, unless it is grey, channels. */
public enum PictureFormat implements Format {
  PNG,
  NETPBM,
  BMP,
  JPEG;

  /** The encoders work on one array; this leaves room for their overhead. */
  private static final long MAX_BYTES = 1L << 30;

  private static final int MAX_JPEG_SIDE = 65500;

  /** Where the artefacts stop being visible. */
  private static final float JPEG_QUALITY = 0.95f;

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    return new PictureReader().read(file);
  }

  @Override
  public List<ElementType> types() {
    return this == PNG || this == NETPBM
        ? List.of(ElementType.UINT8, ElementType.UINT16)
        : List.of(ElementType.UINT8);
  }

  @Override
  public boolean isLossy() {
    return this == JPEG;
  }

  @Override
  public double white(Metadata like) {
    return this == NETPBM ? WhiteLevel.of(like) : Double.NaN;
  }

  @Override
  public void checkRoom(Shape shape, ElementType type, Metadata metadata) {
    int channels = PictureShapes.channels(shape);
    boolean fits = this == PNG ? channels <= 4 : channels == 1 || channels == 3;
    if (shape.order() < 2 || shape.order() > 3 || !fits) {
      throw new BadInputException(
          "a %s tensor is not rows x columns x %s channels; write .npy or .tif instead"
              .formatted(shape, this == PNG ? "1 to 4" : "1 or 3"));
    }
    int side = Math.max(shape.length(0), shape.length(1));
    if (shape.size() * Short.BYTES > MAX_BYTES || (this == JPEG && side > MAX_JPEG_SIDE)) {
      throw new BadInputException("a " + shape + " picture is too large; write .tif instead");
    }
  }

  @Override
  public void write(Path file, Tensor picture, WriteOptions options) throws IOException {
    Shape shape = picture.shape();
    int height = shape.length(0);
    int width = shape.length(1);
    int channels = PictureShapes.channels(shape);
    byte[] samples = bigEndian(picture);
    try (OutputStream out = Files.newOutputStream(file)) {
      switch (this) {
        case PNG ->
            out.write(
                Png.encode(samples, width, height, channels, picture.type().bytes() * Byte.SIZE));
        case NETPBM -> Netpbm.write(picture, samples, options.metadata(), out);
        case BMP, JPEG -> encode(new Frame(width, height, channels, samples)).writeTo(out);
      }
    }
  }

  private ByteArrayOutputStream encode(Frame frame) throws IOException {
    int layout =
        frame.channels() == 1 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_3BYTE_BGR;
    var image = new BufferedImage(frame.width(), frame.height(), layout);
    image.getRaster().setDataElements(0, 0, frame.width(), frame.height(), frame.pixels());
    ImageWriter writer = ImageIO.getImageWritersByFormatName(name()).next();
    ImageWriteParam parameters = writer.getDefaultWriteParam();
    if (this == JPEG) {
      parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
      parameters.setCompressionQuality(JPEG_QUALITY);
    }
    var bytes = new ByteArrayOutputStream();
    try (var out = new MemoryCacheImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(image, null, null), parameters);
    } finally {
      writer.dispose();
    }
    return bytes;
  }

  static byte[] bigEndian(Tensor picture) {
    if (picture.type() == ElementType.UINT8) {
      return picture.memory().toArray(JAVA_BYTE);
    }
    byte[] samples = new byte[(int) picture.memory().byteSize()];
    Tensor swapped =
        Tensor.wrap(
            MemorySegment.ofArray(samples), picture.type(), ByteOrder.BIG_ENDIAN, picture.shape());
    Tensor.copy(picture, swapped, new Workers(1));
    return samples;
  }
}
