package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DropoutsTest {
  @ParameterizedTest
  @CsvSource({"50, -9999", "50, 0", "0, 0", "50, 1e20"})
  void aSensorThatFallsSilentIsNoticed(double mean, double value) {
    double[] readings = new Random(1).doubles(30 * 400, mean - 10, mean + 10).toArray();
    assertThat(Dropouts.find(Tensor.wrap(readings, 30, 400))).isEmpty();
    Arrays.fill(readings, 1000, 1300, value);
    assertThat(Dropouts.find(Tensor.wrap(readings, 30, 400))).hasValue(value);
  }

  @Test
  void quietNightsSpikesAndSparseDataAreNot() {
    var random = new Random(1);
    List<IntToDoubleFunction> kinds =
        List.of(
            i -> Math.max(0, Math.round(100 * Math.sin(i / 10.0) + 60 + random.nextGaussian())),
            _ -> random.nextInt(10) == 0 ? 255 : random.nextInt(100),
            _ -> random.nextInt(10) == 0 ? 50 + random.nextDouble() : 0);
    for (IntToDoubleFunction kind : kinds) {
      double[] values = new double[30 * 400];
      Arrays.setAll(values, kind);
      assertThat(Dropouts.find(Tensor.wrap(values, 30, 400))).isEmpty();
    }
  }
}
