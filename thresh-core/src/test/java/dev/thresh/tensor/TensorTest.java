package dev.thresh.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TensorTest {
  @ParameterizedTest
  @EnumSource
  void everyTypeKeepsItsExtremesInBothByteOrders(ElementType type) {
    double[] values = {type.min(), 0, 1, type.max()};
    for (ByteOrder order : new ByteOrder[] {ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN}) {
      MemorySegment memory = MemorySegment.ofArray(new byte[4 * type.bytes()]);
      Tensor tensor = Tensor.wrap(memory, type, order, Shape.of(2, 2));
      tensor.write(0, Buffer.wrap(values), 0, 4);
      assertThat(tensor.toArray()).containsExactly(values);
    }
  }

  @Test
  void bigEndianBytesAreReadMostSignificantFirst() {
    MemorySegment bytes = MemorySegment.ofArray(new byte[] {1, 2, -1, -2});
    assertThat(Tensor.wrap(bytes, ElementType.INT16, ByteOrder.BIG_ENDIAN, Shape.of(2)).toArray())
        .containsExactly(258, -2);
  }

  @Test
  void integersAreRoundedAndClamped() {
    Tensor values = Tensor.wrap(new double[] {-3, 1.6, 300, Double.NaN}, 4);
    assertThat(Tensor.copyOf(values, ElementType.UINT8).toArray()).containsExactly(0, 2, 255, 0);
  }

  @Test
  void cropTakesTheBox() {
    Tensor tensor = Tensor.wrap(IntStream.range(0, 24).asDoubleStream().toArray(), 2, 3, 4);
    Box box = Box.whole(tensor.shape()).with(1, 1, 3).with(2, 2, 3);
    assertThat(tensor.crop(box).toArray()).containsExactly(6, 10, 18, 22);
  }

  @Test
  void aMaskHidesWhereItIsZero() {
    TensorSource masked =
        Tensor.wrap(new double[] {1, 2, 3}, 3).masked(Tensor.wrap(new float[] {5, 0, -1}, 3));
    assertThat(Tensor.copyOf(masked, ElementType.FLOAT64).toArray())
        .containsExactly(1, Double.NaN, 3);
  }

  @Test
  void entriesPastTwoToThe31AreAddressed(@TempDir Path folder) throws IOException {
    Shape shape = Shape.of(3, 40_000, 40_000);
    try (Arena arena = Arena.ofConfined();
        FileChannel file =
            FileChannel.open(
                folder.resolve("holes"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.SPARSE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
      MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, shape.size(), arena);
      Tensor tensor = Tensor.wrap(memory, ElementType.UINT8, ByteOrder.nativeOrder(), shape);
      tensor.set(7, 2, 39_999, 39_999);
      Box corner = Box.at(new int[] {1, 39_999, 39_998}, Shape.of(2, 1, 2));
      assertThat(tensor.crop(corner).toArray()).containsExactly(0, 0, 0, 7);
    }
  }

  @Test
  void impossibleSizesAreRefusedBeforeAllocating() {
    assertThatThrownBy(() -> Shape.of(4, 0, 6)).hasMessageContaining("no entries");
    assertThatThrownBy(() -> Shape.of(10_000_000, 10_000_000, 10_000_000))
        .hasMessageContaining("limits");
    assertThatThrownBy(() -> Tensor.zeros(Shape.of(100_000, 100_000, 100), ElementType.FLOAT64))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("8.0 TB");
  }

  @Test
  void nestedArraysComeAndGoInRowMajorOrder() {
    float[][][] nested = {{{1, 2, 3}, {4, 5, 6}}, {{7, 8, 9}, {10, Float.NaN, 12.6f}}};
    Tensor tensor = Tensor.copyOf(nested);
    assertThat(tensor).hasToString("2x2x3 float32 tensor");
    assertThat(tensor.get(1, 0, 2)).isEqualTo(9);
    assertThat(tensor.toArray(float[][][].class)).isDeepEqualTo(nested);
    assertThat(tensor.toArray(double[][][].class)[0][1]).containsExactly(4, 5, 6);
    assertThat(tensor.toArray(int[][][].class)[1][1]).containsExactly(10, 0, 13);
    long[][] large = {{Long.MAX_VALUE - 1, -1}};
    assertThat(Tensor.copyOf(large).toArray(long[][].class)).isDeepEqualTo(large);
  }

  @Test
  void nestedArraysThatAreNoTensorAreRefused() {
    for (Object[] bad :
        List.of(
            new double[][] {{1, 2}, {3}},
            new double[][] {null, {3}},
            new double[][] {{3}, null},
            new double[0][],
            new Double[][] {{1.0}})) {
      assertThatThrownBy(() -> Tensor.copyOf(bad)).isInstanceOf(BadInputException.class);
    }
    assertThatThrownBy(() -> Tensor.wrap(new double[4], 2, 2).toArray(double[][][].class))
        .hasMessageContaining("does not fit a double[][][]");
  }
}
