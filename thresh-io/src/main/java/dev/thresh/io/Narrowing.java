package dev.thresh.io;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.List;
import java.util.Optional;

/** Brings a tensor to one of the types that a format stores. */
final class Narrowing {
  private static final int CHUNK = 1 << 12;

  private Narrowing() {}

  /** The type itself, or else the first of the choices that holds all of its values. */
  static Optional<ElementType> holdingAll(ElementType type, List<ElementType> choices) {
    return choices.contains(type)
        ? Optional.of(type)
        : choices.stream().filter(choice -> includes(choice, type)).findFirst();
  }

  /** The tensor in one of the types; empty if that alters it and the options do not allow it. */
  static Optional<Tensor> convert(Tensor tensor, List<ElementType> choices, WriteOptions options) {
    if (choices.contains(tensor.type())) {
      return Optional.of(tensor);
    }
    Optional<ElementType> exact =
        holdingAll(tensor.type(), choices)
            .or(() -> choices.stream().filter(choice -> holdsValues(choice, tensor)).findFirst());
    if (exact.isEmpty() && !options.lossy()) {
      return Optional.empty();
    }
    Tensor converted = options.allocator().zeros(tensor.shape(), exact.orElse(choices.getLast()));
    Tensor.copy(tensor, converted, options.workers());
    return Optional.of(converted);
  }

  private static boolean includes(ElementType wide, ElementType narrow) {
    return wide.isFloating()
        ? wide.bytes() > narrow.bytes()
        : !narrow.isFloating() && wide.min() <= narrow.min() && wide.max() >= narrow.max();
  }

  private static boolean holdsValues(ElementType type, Tensor tensor) {
    Buffer values = Buffer.zeros(Precision.DOUBLE, CHUNK);
    Buffer back = Buffer.zeros(Precision.DOUBLE, CHUNK);
    Tensor trial = Tensor.zeros(Shape.of(CHUNK), type);
    long size = tensor.shape().size();
    for (long offset = 0; offset < size; offset += CHUNK) {
      int count = (int) Math.min(CHUNK, size - offset);
      tensor.read(offset, values, 0, count);
      trial.write(0, values, 0, count);
      trial.read(0, back, 0, count);
      for (int i = 0; i < count; i++) {
        double value = values.get(i);
        boolean same = value == back.get(i) || (Double.isNaN(value) && type.isFloating());
        // A 64-bit integer this large may have been rounded on its way to a double.
        if (!same || (!tensor.type().isFloating() && Math.abs(value) >= 0x1p53)) {
          return false;
        }
      }
    }
    return true;
  }
}
