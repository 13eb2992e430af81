package dev.thresh.tensor;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Copies between tensors and Java's arrays of arrays. */
final class NestedArrays {
  private static final Map<Class<?>, ElementType> TYPES =
      Map.of(
          double.class,
          ElementType.FLOAT64,
          float.class,
          ElementType.FLOAT32,
          long.class,
          ElementType.INT64,
          int.class,
          ElementType.INT32,
          short.class,
          ElementType.INT16,
          byte.class,
          ElementType.INT8);

  /** An array's header and the reference to it. */
  private static final int ROW_BYTES = 24;

  private NestedArrays() {}

  static Tensor read(Object[] nested) {
    ElementType type = typeOf(nested.getClass());
    int[] lengths = new int[depthOf(nested.getClass())];
    Object first = nested;
    for (int mode = 0; mode < lengths.length; mode++) {
      // A null is refused below, with its mode.
      lengths[mode] = first == null ? 1 : Array.getLength(first);
      first = first instanceof Object[] parts && parts.length > 0 ? parts[0] : null;
    }
    Shape shape = Shape.of(lengths);
    Tensor tensor = Tensor.zeros(shape, type);
    forEachRow(
        nested,
        shape,
        0,
        0,
        (row, offset) -> tensor.memory().asSlice(offset * type.bytes()).copyFrom(row));
    return tensor;
  }

  static Object write(Tensor tensor, Class<?> nested) {
    ElementType type = typeOf(nested);
    Shape shape = tensor.shape();
    if (depthOf(nested) != shape.order()) {
      throw new BadInputException(
          "a " + shape + " tensor does not fit a " + nested.getSimpleName());
    }
    int length = shape.length(shape.order() - 1);
    Memory.require(
        (double) shape.size() * (type.bytes() + (double) ROW_BYTES / length),
        "the arrays of a " + tensor);
    Object arrays = Array.newInstance(elementOf(nested), shape.lengths());
    if (type == tensor.type() && tensor.byteOrder() == ByteOrder.nativeOrder()) {
      // A double would not carry every long.
      forEachRow(
          arrays,
          shape,
          0,
          0,
          (row, offset) ->
              row.copyFrom(tensor.memory().asSlice(offset * type.bytes(), row.byteSize())));
      return arrays;
    }
    Buffer values = Buffer.zeros(tensor.type().precision(), length);
    forEachRow(
        arrays,
        shape,
        0,
        0,
        (row, offset) -> {
          tensor.read(offset, values, 0, length);
          Tensor.wrap(row, type, ByteOrder.nativeOrder(), Shape.of(length))
              .write(0, values, 0, length);
        });
    return arrays;
  }

  /** Visits each innermost array with the row-major offset of its first entry. */
  private static void forEachRow(
      @Nullable Object array,
      Shape shape,
      int mode,
      long offset,
      ObjLongConsumer<MemorySegment> visitor) {
    if (array == null || Array.getLength(array) != shape.length(mode)) {
      throw new BadInputException(
          "the arrays of mode "
              + mode
              + " differ in length, or one is null; fill the gaps with NaN");
    }
    switch (array) {
      case double[] row -> visitor.accept(MemorySegment.ofArray(row), offset);
      case float[] row -> visitor.accept(MemorySegment.ofArray(row), offset);
      case long[] row -> visitor.accept(MemorySegment.ofArray(row), offset);
      case int[] row -> visitor.accept(MemorySegment.ofArray(row), offset);
      case short[] row -> visitor.accept(MemorySegment.ofArray(row), offset);
      case byte[] row -> visitor.accept(MemorySegment.ofArray(row), offset);
      default -> {
        for (int i = 0; i < shape.length(mode); i++) {
          forEachRow(
              Array.get(array, i), shape, mode + 1, offset + i * shape.stride(mode), visitor);
        }
      }
    }
  }

  private static ElementType typeOf(Class<?> nested) {
    ElementType type = TYPES.get(elementOf(nested));
    if (type == null) {
      throw new BadInputException(
          "a "
              + nested.getSimpleName()
              + " holds no primitive numbers; use double, float, long, int, short or byte");
    }
    return type;
  }

  private static int depthOf(Class<?> nested) {
    return nested.isArray() ? 1 + depthOf(nested.getComponentType()) : 0;
  }

  private static Class<?> elementOf(Class<?> nested) {
    return nested.isArray() ? elementOf(nested.getComponentType()) : nested;
  }
}
