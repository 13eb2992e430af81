package dev.thresh.io;

import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;

/** Files that Python's libraries wrote, and the values that they all hold. */
final class Samples {
  private Samples() {}

  static Path file(String name) {
    try {
      return Path.of(Samples.class.getResource("samples/" + name).toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  static Shape shape(String lengths) {
    return Shape.of(Arrays.stream(lengths.split("x")).mapToInt(Integer::parseInt).toArray());
  }

  static Tensor ramp(Shape shape, ElementType type) {
    double[] values = new double[(int) shape.size()];
    Arrays.setAll(values, n -> 7 * n % 101);
    return Tensor.copyOf(Tensor.wrap(values, shape.lengths()), type);
  }
}
