package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "4x5, 3x4x5, 12",
    "3x4, 3x4x5, 01",
    "3x5, 3x4x5, 02",
    "4, 3x4x5, 1",
    "1x4x4, 4x4x4, 012",
    "4x1x4, 4x4x4, 012",
    "3x4, 3x4x4, 01"
  })
  void aMaskHoldsAlongTheModesThatItLacks(String lengths, String whole, String modes) {
    Shape shape = Samples.shape(lengths);
    Shape data = Samples.shape(whole);
    double[] bits = new Random(1).ints(shape.size(), 0, 2).asDoubleStream().toArray();
    Tensor mask = Tensor.wrap(bits, shape.lengths());
    TensorSource fitted = Masks.fit(mask, data);
    double[] all = Tensor.copyOf(fitted, ElementType.FLOAT64).toArray();
    for (int n = 0; n < all.length; n++) {
      int[] index = new int[shape.order()];
      for (int k = 0; k < index.length; k++) {
        int mode = modes.charAt(k) - '0';
        index[k] = (int) (n / data.stride(mode) % data.length(mode)) % shape.length(k);
      }
      double[] one = new double[1];
      fitted.read(n, Buffer.wrap(one), 0, 1);
      assertThat(all[n]).isEqualTo(one[0]).isEqualTo(mask.get(index));
    }
  }

  @ParameterizedTest
  @CsvSource({"4x4, 4x4x4, several ways", "5x4, 3x4x5, no way", "2x3x4x5, 3x4x5, no way"})
  void anUnclearFitIsRefused(String mask, String data, String cause) {
    Tensor zeros = Tensor.zeros(Samples.shape(mask), ElementType.UINT8);
    assertThatThrownBy(() -> Masks.fit(zeros, Samples.shape(data))).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "255 255 255 255  0 0 0 255, 1x2x3, 1 1 1 0 0 0",
    "255 0 0 255  0 0 0 255, 1x2x4, 1 1 1 1 0 0 0 0",
    "0 0 0 255  255 255 255 0, 1x2, 1 0",
    "0 0 0 255  0 0 0 255, 1x2, 0 0",
    "0 9 0  0 0 0, 1x2, 1 0",
    "0 0  9 255, 1x2, 0 1"
  })
  void aColourPictureIsSetWhereItIsPainted(String samples, String data, String expected)
      throws IOException {
    double[] values = numbers(samples);
    Path file = folder.resolve("mask.png");
    Tensors.write(file, Tensor.wrap(values, 1, 2, values.length / 2));
    assertThat(read(file, Samples.shape(data), Metadata.NONE)).isEqualTo(numbers(expected));
  }

  @Test
  void aPictureCoversTheFramesOfACubicVideo() throws IOException {
    Path file = folder.resolve("mask.png");
    Tensors.write(file, Tensor.wrap(numbers("1 0 0 0"), 2, 2));
    assertThat(read(file, Shape.of(2, 2, 2), Metadata.NONE.withLayout(Layout.FRAMES)))
        .isEqualTo(numbers("1 0 0 0 1 0 0 0"));
  }

  @Test
  void namesAndLabelsOverruleOrder() throws IOException {
    Path file =
        Files.writeString(folder.resolve("mask.csv"), "b,a,seen\nu,p,1\nu,q,1\nv,p,0\nv,q,0\n");
    Metadata like =
        Metadata.NONE
            .withAxis(0, new Axis("a", List.of("p", "q")))
            .withAxis(1, new Axis("b", List.of("v", "u")));
    assertThat(read(file, Shape.of(2, 2), like)).isEqualTo(numbers("0 1 0 1"));
  }

  private static double[] read(Path file, Shape data, Metadata like) throws IOException {
    TensorSource mask = Masks.read(file, data, like, ReadOptions.defaults());
    return Tensor.copyOf(mask, ElementType.FLOAT64).toArray();
  }

  private static double[] numbers(String text) {
    return Arrays.stream(text.split(" +")).mapToDouble(Double::parseDouble).toArray();
  }
}
