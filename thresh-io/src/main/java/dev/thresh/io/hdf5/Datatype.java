package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Values;
import dev.thresh.io.numpy.NpyDictionary;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the entries of an array are.
 *
 * @param size the bytes of each in the array itself
 * @param number their type, if they are numbers of a kind that a tensor holds
 */
record Datatype(Kind kind, long size, @Nullable ElementType number, ByteOrder order) {
  static final int INTEGER = 0;
  static final int FLOAT = 1;
  static final int STRING = 3;
  static final int COMPOUND = 6;
  static final int REFERENCE = 7;
  static final int VARIABLE = 9;
  static final int SIGNED = 0x08;
  private static final int BIT_FIELD = 4;
  private static final int ENUMERATION = 8;
  private static final int COMPLEX = 11;
  private static final int VAX_ORDER = 0x40;

  enum Kind {
    /** Perhaps of a width or layout that no tensor has. */
    NUMBER,
    COMPLEX,
    TEXT,
    VARIABLE_TEXT,
    REFERENCE,
    /** As attach a dataset to its dimension scales. */
    REFERENCE_LIST,
    OTHER
  }

  static Datatype read(Cursor message) {
    int code = message.u8() % 16;
    int bits = (int) message.unsigned(3);
    long size = message.u32();
    if (code == ENUMERATION && message.fork().u8() % 16 == INTEGER) {
      Datatype base = read(message);
      // h5py stores booleans as an enumeration.
      boolean truths = size == 1 && bits == 2 && message.text(message.remaining()).equals("FALSE");
      return truths ? new Datatype(Kind.NUMBER, size, ElementType.BOOL, base.order) : base;
    }
    Kind kind =
        switch (code) {
          case INTEGER, FLOAT, BIT_FIELD -> Kind.NUMBER;
          case COMPLEX -> Kind.COMPLEX;
          case COMPOUND -> isComplex(bits, message) ? Kind.COMPLEX : Kind.OTHER;
          case STRING -> Kind.TEXT;
          case REFERENCE -> bits == 0 ? Kind.REFERENCE : Kind.OTHER;
          case VARIABLE -> variable(bits, message);
          default -> Kind.OTHER;
        };
    ElementType number = kind == Kind.NUMBER ? number(code, bits, (int) size, message) : null;
    return new Datatype(
        kind, size, number, bits % 2 == 1 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
  }

  private static boolean isComplex(int members, Cursor first) {
    return members == 2 && List.of("r", "real").contains(first.text(first.remaining()));
  }

  private static Kind variable(int bits, Cursor base) {
    Kind sequence = base.u8() % 16 == REFERENCE ? Kind.REFERENCE_LIST : Kind.OTHER;
    return bits % 16 == 1 ? Kind.VARIABLE_TEXT : sequence;
  }

  private static @Nullable ElementType number(int code, int bits, int size, Cursor properties) {
    int offset = properties.u16();
    boolean full = properties.u16() == size * Byte.SIZE;
    if (code == FLOAT) {
      properties.skip(1);
      boolean ieee = full && (bits & VAX_ORDER) == 0 && properties.u8() == exponentBits(size);
      return ieee ? NpyDictionary.find('f', size).orElse(null) : null;
    }
    boolean signed = code == INTEGER && (bits & SIGNED) != 0;
    boolean plain = offset == 0 && (full || !signed);
    return plain ? NpyDictionary.find(signed ? 'i' : 'u', size).orElse(null) : null;
  }

  /** Those of the IEEE 754 type of a size. */
  static int exponentBits(int size) {
    return size == Double.BYTES ? 11 : size == Float.BYTES ? 8 : 5;
  }

  /** So many entries, with a reference as its address; null if they are of no use. */
  @Nullable Values decode(Hdf5File file, Cursor entries, long count) {
    if (count == 0 || size == 0 || count > entries.remaining() / size) {
      return null;
    }
    return switch (kind) {
      case NUMBER -> {
        var bytes = MemorySegment.ofArray(entries.bytes(count * size));
        yield number == null
            ? null
            : new Values.Numbers(Tensor.wrap(bytes, number, order, Shape.of((int) count)));
      }
      case TEXT, VARIABLE_TEXT -> {
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
          Cursor text = kind == Kind.TEXT ? entries.take(size) : file.variable(entries);
          texts.add(text.text(text.remaining()));
        }
        yield new Values.Texts(texts);
      }
      case REFERENCE, REFERENCE_LIST -> {
        double[] addresses = new double[(int) count];
        for (int i = 0; i < count; i++) {
          Cursor first = kind == Kind.REFERENCE ? entries.take(size) : file.variable(entries);
          addresses[i] = (double) (first.remaining() > 0 ? file.address(first) : 0);
        }
        yield Values.of(ElementType.INT64, addresses);
      }
      case COMPLEX, OTHER -> null;
    };
  }
}
