package dev.thresh.io.netcdf;

import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Values;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.util.List;

/** The types of netCDF 3, by their codes. Only its variant CDF-5 has those after the doubles. */
final class ClassicType {
  static final int CHARACTER = 2;
  static final int LAST_BEFORE_CDF5 = 6;

  /** From code 1 on, with characters as the bytes that they are. */
  private static final List<ElementType> TYPES =
      List.of(
          ElementType.INT8,
          ElementType.UINT8,
          ElementType.INT16,
          ElementType.INT32,
          ElementType.FLOAT32,
          ElementType.FLOAT64,
          ElementType.UINT8,
          ElementType.UINT16,
          ElementType.UINT32,
          ElementType.INT64,
          ElementType.UINT64);

  private ClassicType() {}

  static boolean exists(ElementType type) {
    return TYPES.contains(type);
  }

  static ElementType of(long code) {
    if (code < 1 || code > TYPES.size()) {
      throw Reading.damaged("it has the unknown type " + code);
    }
    return TYPES.get((int) code - 1);
  }

  static int codeOf(Values values) {
    return values instanceof Values.Numbers(Tensor tensor)
        ? TYPES.lastIndexOf(tensor.type()) + 1
        : CHARACTER;
  }
}
