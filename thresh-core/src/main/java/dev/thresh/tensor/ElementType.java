package dev.thresh.tensor;

import dev.thresh.linalg.Precision;
import java.util.Locale;

/** How a tensor stores its entries. The names are NumPy's. */
public enum ElementType {
  BOOL(1, 0, 1),
  INT8(1, Byte.MIN_VALUE, Byte.MAX_VALUE),
  UINT8(1, 0, 0xff),
  INT16(2, Short.MIN_VALUE, Short.MAX_VALUE),
  UINT16(2, 0, 0xffff),
  INT32(4, Integer.MIN_VALUE, Integer.MAX_VALUE),
  UINT32(4, 0, 0x1p32 - 1),
  INT64(8, -0x1p63, 0x1p63),
  UINT64(8, 0, 0x1p64),
  FLOAT16(2, -65504, 65504),
  FLOAT32(4, -Float.MAX_VALUE, Float.MAX_VALUE),
  FLOAT64(8, -Double.MAX_VALUE, Double.MAX_VALUE);

  private final int bytes;
  private final double min;
  private final double max;

  ElementType(int bytes, double min, double max) {
    this.bytes = bytes;
    this.min = min;
    this.max = max;
  }

  /** The floating-point type of a precision. */
  public static ElementType of(Precision precision) {
    return precision == Precision.SINGLE ? FLOAT32 : FLOAT64;
  }

  /** The size of one entry. */
  public int bytes() {
    return bytes;
  }

  /** The least finite value. */
  public double min() {
    return min;
  }

  /** The greatest finite value, rounded to a double. */
  public double max() {
    return max;
  }

  /** Whether it holds fractions, infinities and NaN. */
  public boolean isFloating() {
    return this == FLOAT16 || this == FLOAT32 || this == FLOAT64;
  }

  /** Single precision if that holds every value of this type exactly, otherwise double. */
  public Precision precision() {
    return bytes <= 2 || this == FLOAT32 ? Precision.SINGLE : Precision.DOUBLE;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
