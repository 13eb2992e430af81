package dev.thresh.io.picture;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.WhiteLevel;
import dev.thresh.linalg.Buffer;
import dev.thresh.sweep.summary.Statistics;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** One PGM or PPM file, binary or plain. Samples are not scaled by the stated maximum. */
public final class Netpbm {
  private static final int MAX_DIGITS = 9;

  private final byte[] bytes;
  private int at = 2;

  private Netpbm(byte[] bytes) {
    this.bytes = bytes;
  }

  public static TensorFile decode(byte[] file) {
    return new Netpbm(file).decode();
  }

  /** Writes big-endian samples under the input's maximum, or their own if that is greater. */
  static void write(Tensor picture, byte[] samples, Metadata like, OutputStream out)
      throws IOException {
    Shape shape = picture.shape();
    double stated = WhiteLevel.of(like) > 0 ? WhiteLevel.of(like) : picture.type().max();
    int maximum = (int) Math.max(stated, Statistics.of(picture, new Workers(1)).max());
    String magic = PictureShapes.channels(shape) == 1 ? "P5\n" : "P6\n";
    out.write(
        (magic + shape.length(1) + " " + shape.length(0) + "\n" + maximum + "\n")
            .getBytes(US_ASCII));
    ElementType type = typeFor(maximum);
    if (type == picture.type()) {
      out.write(samples);
    } else {
      out.write(PictureFormat.bigEndian(Tensor.copyOf(picture, type)));
    }
  }

  private static ElementType typeFor(int maximum) {
    return maximum > ElementType.UINT8.max() ? ElementType.UINT16 : ElementType.UINT8;
  }

  private TensorFile decode() {
    int kind = bytes[1];
    if ("2356".indexOf(kind) < 0) {
      throw new BadInputException("not PGM or PPM; convert it to PNG with ImageMagick");
    }
    int width = number();
    Shape shape = PictureShapes.shape(number(), width, kind == '3' || kind == '6' ? 3 : 1);
    int maximum = number();
    if (maximum < 1 || maximum > ElementType.UINT16.max()) {
      throw Reading.damaged("its maximum is " + maximum);
    }
    ElementType type = typeFor(maximum);
    var array = new RawArray(shape, type, ByteOrder.BIG_ENDIAN, false);
    array.checkWithin(bytes.length - at - 1);
    MemorySegment samples = MemorySegment.ofArray(bytes).asSlice(at + 1, array.bytes());
    return new TensorFile(
        kind < '5'
            ? plain(shape, type, maximum)
            : Tensor.wrap(samples, type, ByteOrder.BIG_ENDIAN, shape),
        WhiteLevel.addTo(Metadata.NONE.withLayout(Layout.PICTURE), maximum));
  }

  private Tensor plain(Shape shape, ElementType type, int maximum) {
    Tensor picture = Tensor.zeros(shape, type);
    float[] row = new float[(int) shape.stride(0)];
    for (long y = 0; y < shape.length(0); y++) {
      for (int i = 0; i < row.length; i++) {
        row[i] = (float) number();
        if (row[i] > maximum) {
          throw Reading.damaged("a sample exceeds its maximum");
        }
      }
      picture.write(y * row.length, Buffer.wrap(row), 0, row.length);
    }
    return picture;
  }

  private int number() {
    boolean comment = false;
    while (at < bytes.length
        && (comment || bytes[at] == '#' || Character.isWhitespace(bytes[at]))) {
      comment = bytes[at] == '#' || (comment && bytes[at] != '\n' && bytes[at] != '\r');
      at++;
    }
    int start = at;
    while (at < bytes.length && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    if (at == start || at - start > MAX_DIGITS) {
      throw Reading.damaged("a number is missing at byte " + start);
    }
    return Integer.parseInt(new String(bytes, start, at - start, US_ASCII));
  }
}
