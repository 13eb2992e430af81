package dev.thresh.io.format;

import dev.thresh.linalg.Precision;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Numbers as the labels of a mode. */
public final class Labels {
  /** A longer mode gets no labels from a binary file: they would outweigh its entries. */
  public static final int MAX_COUNT = 1 << 20;

  private Labels() {}

  /** The shortest text that reads back as the same value of its type. */
  public static String of(double value, ElementType type) {
    long whole = (long) value;
    double exact = type.isFloating() ? 0x1p53 : 0x1p63;
    if (Double.compare((double) whole, value) == 0 && Math.abs(value) < exact) {
      return Long.toString(whole);
    }
    boolean single = type.precision() == Precision.SINGLE;
    return single ? Float.toString((float) value) : Double.toString(value);
  }

  /** The same for every entry of a tensor, with no sign on zero. */
  public static List<String> of(Tensor values) {
    return Arrays.stream(values.toArray())
        .mapToObj(value -> of(value + 0.0, values.type()))
        .toList();
  }

  /** 0, 1, 2 and so on, for a mode that has only a name. */
  public static List<String> indices(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** Whether there is a label for each index, and no two are the same. */
  public static boolean identify(List<String> labels, int length) {
    return labels.size() == length && new HashSet<>(labels).size() == length;
  }

  /** The number that a text spells, if it is one. */
  public static OptionalDouble number(String text) {
    // Not BigDecimal, whose class takes 10 ms to initialise. Java would also accept "1f" and "NaN".
    try {
      return text.isEmpty() || text.charAt(text.length() - 1) > '9' || !text.equals(text.trim())
          ? OptionalDouble.empty()
          : OptionalDouble.of(Double.parseDouble(text));
    } catch (NumberFormatException _) {
      return OptionalDouble.empty();
    }
  }
}
