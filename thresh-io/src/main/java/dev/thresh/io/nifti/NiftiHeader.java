package dev.thresh.io.nifti;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.BadInputException;
import dev.thresh.io.Metadata;
import dev.thresh.io.NiftiGeometry;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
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
import java.util.Objects;

/** The header of NIfTI-1, NIfTI-2 or their forerunner, Analyze 7.5. */
public final class NiftiHeader {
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

  private static final int MAGIC_1 = 344;
  private static final int MAGIC_2 = 4;

  /** After the header, to say whether extensions follow. */
  static final int EXTENDER = 4;

  /** Voxels of unit size at no particular place. */
  private static final NiftiGeometry NOWHERE =
      new NiftiGeometry(
          1,
          Collections.nCopies(MAX_ORDER + 1, 1.0),
          0,
          0,
          0,
          0,
          Collections.nCopies(NiftiField.TRANSFORMS.count, 0.0));

  private final ByteBuffer bytes;
  private final boolean wide;

  private NiftiHeader(ByteBuffer bytes) {
    this.bytes = bytes;
    wide = bytes.getInt(0) == NiftiField.SIZE_2;
  }

  static NiftiHeader read(InputStream in) throws IOException {
    byte[] start = Streams.take(in, Integer.BYTES);
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      int size = ByteBuffer.wrap(start).order(order).getInt();
      if (size == NiftiField.SIZE_1 || size == NiftiField.SIZE_2) {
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
  public static ByteBuffer encode(RawArray array, Metadata like, boolean pair) throws IOException {
    NiftiGeometry geometry = Objects.requireNonNullElse(like.geometry(), NOWHERE);
    int[] lengths = array.shape().lengths();
    boolean wide =
        geometry.version() == 2 || Arrays.stream(lengths).anyMatch(n -> n > Short.MAX_VALUE);
    int size = wide ? NiftiField.SIZE_2 : NiftiField.SIZE_1;
    ByteBuffer bytes = ByteBuffer.allocate(size + EXTENDER).order(array.byteOrder()).putInt(size);
    String magic = (pair ? "ni" : "n+") + (wide ? "2\0\r\n\032\n" : "1\0");
    var header = new NiftiHeader(bytes.put(wide ? MAGIC_2 : MAGIC_1, magic.getBytes(ISO_8859_1)));
    header.set(NiftiField.DIM, 0, lengths.length);
    for (int mode = 0; mode < MAX_ORDER; mode++) {
      header.set(NiftiField.DIM, mode + 1, mode < lengths.length ? lengths[mode] : 1);
    }
    header.set(NiftiField.DATATYPE, 0, TYPE_CODES.getOrDefault(array.type(), 0));
    header.set(NiftiField.BITPIX, 0, array.type().bytes() * Byte.SIZE);

    header.set(NiftiField.SLOPE, 0, 1);
    header.set(geometry);
    ByteBuffer all =
        NiftiNotes.of(like, array.shape()).map(notes -> notes.addTo(bytes)).orElse(bytes.clear());
    NiftiField.VOX_OFFSET.set(all, 0, pair ? 0 : all.limit());
    return all;
  }

  ByteBuffer bytes() {
    return bytes;
  }

  boolean isAnalyze() {
    return !wide && bytes.get(MAGIC_1) != 'n';
  }

  int size() {
    return wide ? NiftiField.SIZE_2 : NiftiField.SIZE_1;
  }

  public RawArray array() {
    int order = (int) get(NiftiField.DIM, 0);
    if (order < 1 || order > MAX_ORDER) {
      throw Reading.damaged("it claims " + order + " modes");
    }
    long[] lengths = new long[order];
    Arrays.setAll(lengths, mode -> (long) get(NiftiField.DIM, mode + 1));
    return new RawArray(Shape.of(lengths), type(), bytes.order(), true);
  }

  /** Where the entries start: in a single file, never inside the header. */
  long dataOffset(boolean pair) {
    return Math.max((long) get(NiftiField.VOX_OFFSET, 0), pair ? 0 : size() + EXTENDER);
  }

  /** What stored values are multiplied by. A slope of 0 or NaN means that there is no scaling. */
  double slope() {
    return isScaled() ? get(NiftiField.SLOPE, 0) : 1;
  }

  /** What is then added to them. */
  double intercept() {
    double intercept = get(NiftiField.INTERCEPT, 0);
    return isScaled() && Double.isFinite(intercept) ? intercept : 0;
  }

  NiftiGeometry geometry() {
    List<Double> pixdim = list(NiftiField.PIXDIM);
    if (isAnalyze()) {
      // Analyze has the spacing, and other things where NIfTI has the rest.
      return new NiftiGeometry(1, pixdim, 0, 0, 0, 0, NOWHERE.transforms());
    }
    return new NiftiGeometry(
        wide ? 2 : 1,
        pixdim,
        (int) get(NiftiField.UNITS, 0),
        get(NiftiField.TIME_OFFSET, 0),
        (int) get(NiftiField.QFORM_CODE, 0),
        (int) get(NiftiField.SFORM_CODE, 0),
        list(NiftiField.TRANSFORMS));
  }

  private boolean isScaled() {
    return get(NiftiField.SLOPE, 0) != 0 && Double.isFinite(get(NiftiField.SLOPE, 0));
  }

  private ElementType type() {
    int code = (int) get(NiftiField.DATATYPE, 0);
    if (COMPLEX_CODES.contains(code)) {
      throw Unsupported.complex("fslcomplex -realabs");
    }
    String message =
        "NIfTI data type " + code + " is not supported; save it as float32 with nibabel";
    return Format.typeOf(TYPE_CODES, code).orElseThrow(() -> new BadInputException(message));
  }

  private List<Double> list(NiftiField field) {
    List<Double> values = new ArrayList<>();
    for (int i = 0; i < field.count; i++) {
      values.add(get(field, i));
    }
    return values;
  }

  private double get(NiftiField field, int index) {
    return field.get(bytes, index);
  }

  private void set(NiftiGeometry geometry) {
    for (int i = 0; i <= MAX_ORDER; i++) {
      set(NiftiField.PIXDIM, i, geometry.pixdim().get(i));
    }
    set(NiftiField.UNITS, 0, geometry.units());
    set(NiftiField.TIME_OFFSET, 0, geometry.timeOffset());
    set(NiftiField.QFORM_CODE, 0, geometry.qformCode());
    set(NiftiField.SFORM_CODE, 0, geometry.sformCode());
    for (int i = 0; i < NiftiField.TRANSFORMS.count; i++) {
      set(NiftiField.TRANSFORMS, i, geometry.transforms().get(i));
    }
  }

  private void set(NiftiField field, int index, double value) {
    field.set(bytes, index, value);
  }
}
