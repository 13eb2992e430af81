package dev.thresh.io.format;

import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;

/** The content of an attribute, or of a small array that describes a tensor. */
public sealed interface Values {
  /** At least one number. */
  record Numbers(Tensor tensor) implements Values {}

  /** Strings, in row-major order. */
  record Texts(List<String> items) implements Values {
    /** The rows of an array of characters, which is how netCDF 3 keeps strings. */
    public static Texts split(Cursor characters, long width) {
      List<String> rows = new ArrayList<>();
      do {
        rows.add(characters.text(width));
      } while (width > 0 && characters.remaining() > 0);
      return new Texts(rows);
    }
  }

  /** One string. */
  static Values of(String text) {
    return new Texts(List.of(text));
  }

  /** A vector of a type. */
  static Values of(ElementType type, double... numbers) {
    return new Numbers(Tensor.copyOf(Tensor.wrap(numbers, numbers.length), type));
  }

  /** The strings, a line each; empty for numbers. */
  default String text() {
    return this instanceof Texts(var items) ? String.join("\n", items) : "";
  }
}
