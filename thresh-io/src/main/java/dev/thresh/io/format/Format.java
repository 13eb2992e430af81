package dev.thresh.io.format;

import dev.thresh.BadInputException;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** One kind of file. Refusals leave out the file's name, which {@link Tensors} adds. */
public interface Format {
  /** Reads a file that exists. */
  TensorFile read(Path file, ReadOptions options) throws IOException;

  /** The types that it stores, narrowest first; none if it is only read. */
  default List<ElementType> types() {
    return List.of(ElementType.values());
  }

  /** Whether its compression alters even the types that it stores. */
  default boolean isLossy() {
    return false;
  }

  /** The value that it will show as white if it keeps an input's own; otherwise NaN. */
  default double white(Metadata like) {
    return Double.NaN;
  }

  /** Throws {@link BadInputException} if it has no room for a tensor, whatever the values. */
  default void checkRoom(Shape shape, ElementType type, Metadata metadata) {}

  /** Writes a tensor of one of its types, for which it has room, to a new file. */
  void write(Path file, Tensor tensor, WriteOptions options) throws IOException;

  /** The type that a format gives a code. */
  static Optional<ElementType> typeOf(Map<ElementType, Integer> codes, int code) {
    return codes.keySet().stream().filter(type -> codes.getOrDefault(type, 0) == code).findAny();
  }

  /** The types that pass a test, narrowest first. */
  static List<ElementType> typesWhere(Predicate<ElementType> stored) {
    return Arrays.stream(ElementType.values()).filter(stored).toList();
  }
}
