package dev.thresh.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.BadInputException;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The header of NIfTI-1, NIfTI-2 or their forerunner, Analyze 7.5. */
final class NiftiHeader {
  static final int MAX_ORDER = 7;

  static final Map<ElementType, Integer> TYPE_CODES =
      Map.of(
          ElementType.UINT8, 2,
          ElementType.INT16, 4,
          ElementType.INT32, 8,
          ElementType.FLOAT32, 16,
          ElementType.FLOAT64, 64,
          ElementType.INT8, 256,
          ElementType.UINT16, 512,
          ElementType.UINT32, 768,
          ElementType.INT64, 1024,
          ElementType.UINT64, 1280);

  private static final List<Integer> COMPLEX_CODES = List.of(32, 1792, 2048);
  private static final int SIZE_1 = 348;
  private static final int SIZE_2 = 540;
  private static final int MAGIC_1 = 344;
  private static final int MAGIC_2 = 4;

  /** After the header, to say that no extension follows. */
  private static final int EXTENDER = 4;

  private static final int TRANSFORM_COUNT = 18;

  /** Voxels of unit size at no particular place. */
  private static final NiftiGeometry NOWHERE =
      new NiftiGeometry(
          1,
          Collections.nCopies(MAX_ORDER + 1, 1.0),
          0,
          0,
          0,
          0,
          Collections.nCopies(TRANSFORM_COUNT, 0.0));

  /**
   * Each field's position and type in version 1, then in version 2; types as in Python's struct.
   */
  private enum Field {
    DIM(40, 'h', 16, 'q'),
    DATATYPE(70, 'h', 12, 'h'),
    BITPIX(72, 'h', 14, 'h'),
    PIXDIM(76, 'f', 104, 'd'),
    VOX_OFFSET(108, 'f', 168, 'q'),
    SLOPE(112, 'f', 176, 'd'),
    INTERCEPT(116, 'f', 184, 'd'),
    UNITS(123, 'b', 500, 'i'),
    TIME_OFFSET(136, 'f', 216, 'd'),
    QFORM_CODE(252, 'h', 344, 'i'),
    SFORM_CODE(254, 'h', 348, 'i'),
    TRANSFORMS(256, 'f', 352, 'd');

    final int at1;
    final char type1;
    final int at2;
    final char type2;

    Field(int at1, char type1, int at2, char type2) {
      this.at1 = at1;
      this.type1 = type1;
      this.at2 = at2;
      this.type2 = type2;
    }
  }

  private final ByteBuffer bytes;
  private final boolean wide;

  private NiftiHeader(ByteBuffer bytes) {
    this.bytes = bytes;
    wide = bytes.getInt(0) == SIZE_2;
  }

  static NiftiHeader read(InputStream in) throws IOException {
    byte[] start = Streams.take(in, Integer.BYTES);
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      int size = ByteBuffer.wrap(start).order(order).getInt();
      if (size == SIZE_1 || size == SIZE_2) {
        byte[] rest = Streams.take(in, size - start.length);
        return new NiftiHeader(ByteBuffer.allocate(size).order(order).put(start).put(rest));
      }
    }
    throw new BadInputException(
        Arrays.equals(start, "ENVI".getBytes(ISO_8859_1))
            ? "ENVI is not supported; convert it to TIFF with gdal_translate"
            : "not a NIfTI file; check that its extension matches its content");
  }

  /** The bytes before a tensor's entries or, for a pair, of the header's own file. */
  static byte[] encode(RawArray array, @Nullable NiftiGeometry known, boolean pair) {
    NiftiGeometry geometry = known == null ? NOWHERE : known;
    int[] lengths = array.shape().lengths();
    boolean wide =
        geometry.version() == 2 || Arrays.stream(lengths).anyMatch(n -> n > Short.MAX_VALUE);
    int size = wide ? SIZE_2 : SIZE_1;
    ByteBuffer bytes = ByteBuffer.allocate(size + EXTENDER).order(array.byteOrder()).putInt(size);
    String magic = (pair ? "ni" : "n+") + (wide ? "2\0\r\n\032\n" : "1\0");
    var header = new NiftiHeader(bytes.put(wide ? MAGIC_2 : MAGIC_1, magic.getBytes(ISO_8859_1)));
    header.set(Field.DIM, 0, lengths.length);
    for (int mode = 0; mode < MAX_ORDER; mode++) {
      header.set(Field.DIM, mode + 1, mode < lengths.length ? lengths[mode] : 1);
    }
    header.set(Field.DATATYPE, 0, TYPE_CODES.getOrDefault(array.type(), 0));
    header.set(Field.BITPIX, 0, array.type().bytes() * Byte.SIZE);
    header.set(Field.VOX_OFFSET, 0, pair ? 0 : bytes.capacity());
    header.set(Field.SLOPE, 0, 1);
    header.set(geometry);
    return bytes.array();
  }

  int size() {
    return wide ? SIZE_2 : SIZE_1;
  }

  RawArray array() {
    int order = (int) get(Field.DIM, 0);
    if (order < 1 || order > MAX_ORDER) {
      throw Reading.damaged("it claims " + order + " modes");
    }
    long[] lengths = new long[order];
    Arrays.setAll(lengths, mode -> (long) get(Field.DIM, mode + 1));
    return new RawArray(Shape.of(lengths), type(), bytes.order(), true);
  }

  /** Where the entries start: in a single file, never inside the header. */
  long dataOffset(boolean pair) {
    return Math.max((long) get(Field.VOX_OFFSET, 0), pair ? 0 : size() + EXTENDER);
  }

  /** What stored values are multiplied by. A slope of 0 or NaN means that there is no scaling. */
  double slope() {
    return isScaled() ? get(Field.SLOPE, 0) : 1;
  }

  /** What is then added to them. */
  double intercept() {
    double intercept = get(Field.INTERCEPT, 0);
    return isScaled() && Double.isFinite(intercept) ? intercept : 0;
  }

  NiftiGeometry geometry() {
    List<Double> pixdim = list(Field.PIXDIM, MAX_ORDER + 1);
    if (!wide && bytes.get(MAGIC_1) != 'n') {
      // Analyze has the spacing, and other things where NIfTI has the rest.
      return new NiftiGeometry(1, pixdim, 0, 0, 0, 0, NOWHERE.transforms());
    }
    return new NiftiGeometry(
        wide ? 2 : 1,
        pixdim,
        (int) get(Field.UNITS, 0),
        get(Field.TIME_OFFSET, 0),
        (int) get(Field.QFORM_CODE, 0),
        (int) get(Field.SFORM_CODE, 0),
        list(Field.TRANSFORMS, TRANSFORM_COUNT));
  }

  private boolean isScaled() {
    return get(Field.SLOPE, 0) != 0 && Double.isFinite(get(Field.SLOPE, 0));
  }

  private ElementType type() {
    int code = (int) get(Field.DATATYPE, 0);
    if (COMPLEX_CODES.contains(code)) {
      throw Unsupported.complex("fslcomplex -realabs");
    }
    String message =
        "NIfTI data type " + code + " is not supported; save it as float32 with nibabel";
    return Format.typeOf(TYPE_CODES, code).orElseThrow(() -> new BadInputException(message));
  }

  private List<Double> list(Field field, int count) {
    List<Double> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      values.add(get(field, i));
    }
    return values;
  }

  private double get(Field field, int index) {
    int at = wide ? field.at2 : field.at1;
    return switch (wide ? field.type2 : field.type1) {
      case 'b' -> bytes.get(at + index);
      case 'h' -> bytes.getShort(at + index * Short.BYTES);
      case 'i' -> bytes.getInt(at + index * Integer.BYTES);
      case 'q' -> (double) bytes.getLong(at + index * Long.BYTES);
      case 'f' -> (double) bytes.getFloat(at + index * Float.BYTES);
      default -> bytes.getDouble(at + index * Double.BYTES);
    };
  }

  private void set(NiftiGeometry geometry) {
    for (int i = 0; i <= MAX_ORDER; i++) {
      set(Field.PIXDIM, i, geometry.pixdim().get(i));
    }
    set(Field.UNITS, 0, geometry.units());
    set(Field.TIME_OFFSET, 0, geometry.timeOffset());
    set(Field.QFORM_CODE, 0, geometry.qformCode());
    set(Field.SFORM_CODE, 0, geometry.sformCode());
    for (int i = 0; i < TRANSFORM_COUNT; i++) {
      set(Field.TRANSFORMS, i, geometry.transforms().get(i));
    }
  }

  private void set(Field field, int index, double value) {
    int at = wide ? field.at2 : field.at1;
    switch (wide ? field.type2 : field.type1) {
      case 'b' -> bytes.put(at + index, (byte) value);
      case 'h' -> bytes.putShort(at + index * Short.BYTES, (short) value);
      case 'i' -> bytes.putInt(at + index * Integer.BYTES, (int) value);
      case 'q' -> bytes.putLong(at + index * Long.BYTES, (long) value);
      case 'f' -> bytes.putFloat(at + index * Float.BYTES, (float) value);
      default -> bytes.putDouble(at + index * Double.BYTES, value);
    }
  }
}
