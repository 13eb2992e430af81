package dev.thresh.io.numpy;

import dev.thresh.BadInputException;
import dev.thresh.io.format.RawArray;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;

/**
 * The start of a {@code .npy} file, for those who read or write its entries themselves.
 *
 * @param shape NumPy's, except that a single number has the shape (1)
 * @param fortranOrder whether the first index varies fastest
 * @param dataOffset the position in the file of the first entry
 */
public record NpyHeader(
    Shape shape, ElementType type, ByteOrder byteOrder, boolean fortranOrder, int dataOffset) {

  /** The header of a row-major, little-endian array. */
  public static NpyHeader of(Shape shape, ElementType type) {
    return of(shape, type, ByteOrder.LITTLE_ENDIAN);
  }

  static NpyHeader of(Shape shape, ElementType type, ByteOrder order) {
    int offset = new NpyHeader(shape, type, order, false, 0).toBytes().length;
    return new NpyHeader(shape, type, order, false, offset);
  }

  /**
   * Reads a header, and leaves the stream at the first entry.
   *
   * @throws BadInputException if it is not that of a real array with entries
   */
  public static NpyHeader read(InputStream in) throws IOException {
    return of(NpyDictionary.read(in));
  }

  static NpyHeader of(NpyDictionary dictionary) {
    String descr = dictionary.descr();
    ByteOrder order = descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    long[] lengths = dictionary.lengths();
    Shape shape = Shape.of(lengths.length == 0 ? new long[] {1} : lengths);
    return new NpyHeader(
        shape, dictionary.type(), order, dictionary.fortranOrder(), dictionary.dataOffset());
  }

  /** The bytes that NumPy would write before such an array's entries. */
  public byte[] toBytes() {
    char order = type.bytes() == 1 ? '|' : byteOrder == ByteOrder.BIG_ENDIAN ? '>' : '<';
    String descr = String.valueOf(order).concat(NpyDictionary.code(type));
    return NpyDictionary.encode(descr, fortranOrder, shape.lengths());
  }

  RawArray array() {
    return new RawArray(shape, type, byteOrder, fortranOrder);
  }
}
