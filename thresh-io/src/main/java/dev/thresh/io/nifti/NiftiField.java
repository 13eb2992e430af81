package dev.thresh.io.nifti;

import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;

/**
 * The fields of a NIfTI header: how many numbers each holds, and their position and type in version
 * 1 and then in version 2. Types are as in Python's struct.
 */
enum NiftiField {
  DIM(8, 40, 'h', 16, 'q'),
  DATATYPE(1, 70, 'h', 12, 'h'),
  BITPIX(1, 72, 'h', 14, 'h'),
  PIXDIM(8, 76, 'f', 104, 'd'),
  VOX_OFFSET(1, 108, 'f', 168, 'q'),
  SLOPE(1, 112, 'f', 176, 'd'),
  INTERCEPT(1, 116, 'f', 184, 'd'),
  UNITS(1, 123, 'b', 500, 'i'),
  TIME_OFFSET(1, 136, 'f', 216, 'd'),
  QFORM_CODE(1, 252, 'h', 344, 'i'),
  SFORM_CODE(1, 254, 'h', 348, 'i'),
  TRANSFORMS(18, 256, 'f', 352, 'd'),
  DIM_INFO(1, 39, 'b', 524, 'b'),
  INTENT_PARAMETERS(3, 56, 'f', 80, 'd'),
  INTENT_CODE(1, 68, 'h', 504, 'i'),
  INTENT_NAME(16, 328, 'b', 508, 'b'),
  SLICE_START(1, 74, 'h', 224, 'q'),
  SLICE_END(1, 120, 'h', 232, 'q'),
  SLICE_CODE(1, 122, 'b', 496, 'i'),
  SLICE_DURATION(1, 132, 'f', 208, 'd'),
  DISPLAY_RANGE(2, 124, 'f', 192, 'd'),
  DESCRIPTION(80, 148, 'b', 240, 'b'),
  AUX_FILE(24, 228, 'b', 320, 'b');

  /** A header starts with its size, which tells the version. */
  static final int SIZE_1 = 348;

  static final int SIZE_2 = 540;

  final int count;
  private final int at1;
  private final char type1;
  private final int at2;
  private final char type2;

  NiftiField(int count, int at1, char type1, int at2, char type2) {
    this.count = count;
    this.at1 = at1;
    this.type1 = type1;
    this.at2 = at2;
    this.type2 = type2;
  }

  /** Those that Thresh has no use for, and only passes on. */
  static Set<NiftiField> notes() {
    return EnumSet.range(DIM_INFO, AUX_FILE);
  }

  double get(ByteBuffer header, int index) {
    boolean wide = header.getInt(0) == SIZE_2;
    int at = wide ? at2 : at1;
    return switch (wide ? type2 : type1) {
      case 'b' -> header.get(at + index);
      case 'h' -> header.getShort(at + index * Short.BYTES);
      case 'i' -> header.getInt(at + index * Integer.BYTES);
      case 'q' -> (double) header.getLong(at + index * Long.BYTES);
      case 'f' -> (double) header.getFloat(at + index * Float.BYTES);
      default -> header.getDouble(at + index * Double.BYTES);
    };
  }

  void set(ByteBuffer header, int index, double value) {
    boolean wide = header.getInt(0) == SIZE_2;
    int at = wide ? at2 : at1;
    switch (wide ? type2 : type1) {
      case 'b' -> header.put(at + index, (byte) value);
      case 'h' -> header.putShort(at + index * Short.BYTES, (short) value);
      case 'i' -> header.putInt(at + index * Integer.BYTES, (int) value);
      case 'q' -> header.putLong(at + index * Long.BYTES, (long) value);
      case 'f' -> header.putFloat(at + index * Float.BYTES, (float) value);
      default -> header.putDouble(at + index * Double.BYTES, value);
    }
  }
}
