package dev.thresh.io;

import dev.thresh.io.format.Coding;
import dev.thresh.io.format.Format;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.summary.Statistics;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.List;
import java.util.Optional;

/** Brings a tensor to one of the types that a format stores. */
final class Narrowing {
  private static final int CHUNK = 1 << 12;

  /** The low-rank part of a picture overshoots black and white by less than this share. */
  private static final double OVERSHOOT = 0.25;

  /** Values that all stay below this share of white would make a black picture. */
  private static final double DARKEST = 1.0 / 32;

  private Narrowing() {}

  /** The type itself, or else the first of the choices that holds all of its values. */
  static Optional<ElementType> holdingAll(ElementType type, List<ElementType> choices) {
    return choices.contains(type)
        ? Optional.of(type)
        : choices.stream().filter(choice -> includes(choice, type)).findFirst();
  }

  /** The tensor in one of the types; empty if that alters it and the options do not allow it. */
  static Optional<Tensor> convert(Tensor tensor, Format format, WriteOptions options) {
    List<ElementType> choices = format.types();
    if (choices.contains(tensor.type())) {
      return Optional.of(tensor);
    }
    Optional<ElementType> exact =
        holdingAll(tensor.type(), choices)
            .or(() -> choices.stream().filter(choice -> holdsValues(choice, tensor)).findFirst());
    if (exact.isEmpty() && !options.lossy()) {
      return Optional.empty();
    }
    ElementType type = exact.orElse(choices.getLast());
    boolean asItIs = exact.isPresent() || type.isFloating();
    return Optional.of(
        asItIs
            ? copy(tensor, type, options)
            : toPixels(tensor, choices, format.white(options.metadata()), options));
  }

  /**
   * Rounds and clamps values that are pixels already, scales those from 0 to 1, and stretches any
   * others over the whole range, so that the picture shows something.
   */
  private static Tensor toPixels(
      Tensor tensor, List<ElementType> choices, double white, WriteOptions options) {
    Statistics values = Statistics.of(tensor, options.workers());

    for (ElementType type : choices) {
      if (isOnScale(values, type.max()) || (white <= type.max() && isOnScale(values, white))) {
        return copy(tensor, type, options);
      }
    }
    ElementType type = choices.getFirst();
    boolean unit = isOnScale(values, 1);
    double slope = type.max() / (unit ? 1 : values.max() - values.min());
    Coding stretch =
        Coding.missing(List.of())
            .scaled(slope, unit ? 0 : -values.min() * slope, tensor.type().precision());
    return copy(stretch.decode(tensor, options.allocator(), options.workers()), type, options);
  }

  private static boolean isOnScale(Statistics values, double white) {
    return values.min() >= -OVERSHOOT * white
        && values.max() <= (1 + OVERSHOOT) * white
        && values.max() >= DARKEST * white;
  }

  private static Tensor copy(TensorSource source, ElementType type, WriteOptions options) {
    Tensor copy = options.allocator().zeros(source.shape(), type);
    Tensor.copy(source, copy, options.workers());
    return copy;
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
