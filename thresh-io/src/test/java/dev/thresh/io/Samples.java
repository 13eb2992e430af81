package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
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

  static TensorFile read(String name, String variable) throws IOException {
    return Tensors.read(file(name), ReadOptions.defaults().withVariable(variable));
  }

  /** Writes what was read to another file, and reads that. */
  static TensorFile through(Path file, TensorFile read) throws IOException {
    Tensors.write(file, read.tensor(), WriteOptions.like(read.metadata()));
    return Tensors.read(file, ReadOptions.defaults());
  }

  static void assertRamp(Tensor tensor, String shape) {
    assertThat(tensor.shape()).hasToString(shape);
    assertThat(tensor.toArray()).isEqualTo(ramp(tensor.shape(), ElementType.FLOAT64).toArray());
  }
}
