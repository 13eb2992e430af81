package dev.thresh.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.linalg.kernel.NoiseKernels;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The tuned loops against their formulas, at lengths around the vector widths. */
class NoiseKernelsTest {
  private final SplittableRandom random = new SplittableRandom(1);

  private Buffer drawn(Precision precision, int count, double low, double high) {
    Buffer buffer = Buffer.zeros(precision, count + 1);
    for (int i = 0; i <= count; i++) {
      buffer.set(i, random.nextDouble(low, high));
    }
    return buffer;
  }

  private static Buffer copy(Buffer buffer) {
    return Matrix.of(buffer, 1, buffer.length()).copy().buffer();
  }

  @ParameterizedTest
  @CsvSource({
    "SINGLE, 1, false",
    "SINGLE, 17, true",
    "SINGLE, 4099, false",
    "DOUBLE, 7, true",
    "DOUBLE, 4099, false"
  })
  void weighsAsTheFormulasSay(Precision precision, int count, boolean steep) {
    NoiseKernels kernels = NoiseKernels.in(precision);
    Buffer data = drawn(precision, count, 20, 40);
    Buffer levels = drawn(precision, count, -3, 3);
    Buffer factors = drawn(precision, count, 0.5, 2);
    Buffer variances = copy(factors);
    Buffer residuals = copy(levels);
    Buffer weights = Buffer.zeros(precision, count + 1);
    Buffer pull = Buffer.zeros(precision, count + 1);
    kernels.variances(variances, levels, new NoiseKernels.Curve(1, 2, 3, 4), 0.5, 0.1, count);
    kernels.subtract(data, 0.5, residuals, count);
    kernels.weights(residuals, variances, new NoiseKernels.Cutoff(2, 1, 3, steep), weights, count);
    kernels.bound(residuals, 1, weights, variances, count);
    kernels.pull(residuals, weights, pull, residuals, count);
    for (int i = 0; i < count; i++) {
      double x = Math.abs(levels.get(i) - 1);
      double v = factors.get(i) * (2 + 3 * x + 4 * x * x) + 0.5 + Math.pow(0.1 * levels.get(i), 2);
      double r = data.get(i) / 2 - levels.get(i);
      double q = (r - 1) * (r - 1) / (4 * v + 9);
      double w = Math.pow((2 + q) / (2 + q + q * q), steep ? 2 : 1);
      assertThat(weights.get(i)).isCloseTo(w, withinPercentage(0.01));
      assertThat(variances.get(i))
          .isCloseTo(w / (1 + v / (r - 1) / (r - 1)), withinPercentage(0.01));
      assertThat(pull.get(i)).isCloseTo(w * r, withinPercentage(0.01));
      assertThat(residuals.get(i)).isCloseTo(w * r * w * r, withinPercentage(0.02));
    }
    assertThat(residuals.get(count)).as("past the count").isEqualTo(levels.get(count));
  }

  @ParameterizedTest
  @EnumSource(Precision.class)
  void whatIsMissingOrInfiniteHasNoPullUnderAnyCutoff(Precision precision) {
    NoiseKernels kernels = NoiseKernels.in(precision);
    Buffer data = Buffer.zeros(precision, 3);
    data.set(0, Double.NaN);
    data.set(1, Double.NEGATIVE_INFINITY);
    data.set(2, 1e35);
    for (double cutoff : new double[] {1e-6, 3, 1e6}) {
      Buffer residuals = Buffer.zeros(precision, 3);
      Buffer variances = drawn(precision, 3, 1, 2);
      Buffer weights = Buffer.zeros(precision, 3);
      kernels.subtract(data, 1, residuals, 3);
      kernels.weights(
          residuals, variances, new NoiseKernels.Cutoff(cutoff, 0, 0, false), weights, 3);
      kernels.bound(residuals, 0, weights, variances, 3);
      kernels.pull(residuals, weights, weights, residuals, 3);
      assertThat(
              weights.dot(weights, 3) + variances.dot(variances, 3) + residuals.dot(residuals, 3))
          .isZero();
    }
  }
}
