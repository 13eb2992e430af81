package dev.thresh.io.numpy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
import dev.thresh.tensor.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/**
 * The Python dictionary that heads a {@code .npy}, of any type of array. It is read without regular
 * expressions, which would cost a small job 10 ms to start.
 *
 * @param text the dictionary with single quotes and no spaces
 */
public record NpyDictionary(String text, int dataOffset) {
  private static final byte[] MAGIC = "\u0093NUMPY".getBytes(ISO_8859_1);

  /** The magic, two bytes of version and, in version 1, two of length. */
  private static final int PREFIX = MAGIC.length + 4;

  /** NumPy's own limit is 10000; that of a real array is below 1000. */
  private static final int MAX_LENGTH = 1 << 16;

  private static final int ALIGNMENT = 64;

  static NpyDictionary read(InputStream in) throws IOException {
    byte[] start = in.readNBytes(MAGIC.length + 2);
    if (start.length < MAGIC.length + 2 || Arrays.mismatch(start, MAGIC) != MAGIC.length) {
      throw new BadInputException("not a NumPy array; save it with numpy.save");
    }
    int width = start[MAGIC.length] == 1 ? Short.BYTES : Integer.BYTES;
    byte[] field = Arrays.copyOf(Streams.take(in, width), Integer.BYTES);
    int length = ByteBuffer.wrap(field).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length < 0 || length > MAX_LENGTH) {
      throw Reading.damaged("its header is too long");
    }
    String text = new String(Streams.take(in, length), ISO_8859_1);
    return new NpyDictionary(
        text.replace('"', '\'').replace(" ", ""), start.length + width + length);
  }

  public static byte[] encode(String descr, boolean fortranOrder, int... lengths) {
    var text = new StringBuilder("{'descr': '").append(descr).append("', 'fortran_order': ");
    text.append(fortranOrder ? "True" : "False").append(", 'shape': (");
    for (int mode = 0; mode < lengths.length; mode++) {
      text.append(mode > 0 ? ", " : "").append(lengths[mode]);
    }
    text.append(lengths.length == 1 ? ",), }" : "), }");
    text.repeat(' ', Math.floorMod(-PREFIX - text.length() - 1, ALIGNMENT)).append('\n');
    ByteBuffer bytes = ByteBuffer.allocate(PREFIX + text.length()).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(MAGIC).put((byte) 1).put((byte) 0).putShort((short) text.length());
    return bytes.put(text.toString().getBytes(ISO_8859_1)).array();
  }

  /** NumPy's letter and size for a type, such as "f8". */
  public static String code(ElementType type) {
    String kind = type.isFloating() ? "f" : type.min() < 0 ? "i" : "u";
    return type == ElementType.BOOL ? "b1" : kind.concat(Integer.toString(type.bytes()));
  }

  /** The type that has one of NumPy's letters and a size. */
  public static Optional<ElementType> find(char kind, int bytes) {
    for (ElementType type : ElementType.values()) {
      if (type.bytes() == bytes && code(type).charAt(0) == kind) {
        return Optional.of(type);
      }
    }
    return Optional.empty();
  }

  /** The byte order, letter and size, such as "&lt;f8"; "|V" for an array of records. */
  String descr() {
    return text.contains("'descr':[") ? "|V" : between("'descr':'", '\'');
  }

  boolean fortranOrder() {
    if (!text.contains("'fortran_order':False") && !text.contains("'fortran_order':True")) {
      throw malformed();
    }
    return text.contains("'fortran_order':True");
  }

  long[] lengths() {
    // Python 2 wrote long integers with an L.
    String tuple = between("'shape':(", ')').replace("L", "");
    String[] items = tuple.isEmpty() ? new String[0] : tuple.split(",", 0);
    long[] lengths = new long[items.length];
    try {
      for (int mode = 0; mode < items.length; mode++) {
        lengths[mode] = Long.parseLong(items[mode]);
      }
    } catch (NumberFormatException e) {
      throw malformed();
    }
    return lengths;
  }

  public boolean isReal() {
    String descr = descr();
    return descr.length() == 3 && "biuf".indexOf(descr.charAt(1)) >= 0;
  }

  public ElementType type() {
    String descr = descr();
    Optional<ElementType> real =
        isReal() ? find(descr.charAt(1), descr.charAt(2) - '0') : Optional.empty();
    if (real.isPresent()) {
      return real.get();
    }
    throw switch (descr.length() < 2 ? '?' : descr.charAt(1)) {
      case 'c' -> Unsupported.complex("numpy.abs");
      case 'U', 'S' -> new BadInputException("the array holds text; save an array of numbers");
      case 'O' ->
          new BadInputException(
              "the array holds Python objects; save numpy.asarray(x, dtype=float) instead");
      case 'V' -> new BadInputException("the array holds records; save one numeric field of it");
      default ->
          new BadInputException(
              "the type '" + descr + "' is not supported; save x.astype('float64') instead");
    };
  }

  private String between(String opening, char closing) {
    int from = text.indexOf(opening) + opening.length();
    int to = text.indexOf(closing, from);
    if (from < opening.length() || to < 0) {
      throw malformed();
    }
    return text.substring(from, to);
  }

  private static BadInputException malformed() {
    return Reading.damaged("its header is malformed");
  }
}
