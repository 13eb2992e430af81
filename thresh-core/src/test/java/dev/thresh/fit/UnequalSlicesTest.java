package dev.thresh.fit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.model.Decomposition;
import dev.thresh.model.Doubt;
import dev.thresh.solve.Solver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One slice of the last mode is many orders of magnitude larger than the others. */
class UnequalSlicesTest {
  private static final int LENGTH = 30;
  private static final double NOISE = 0.03;
  private static final List<Solver<?, ?>> SOLVERS =
      List.of(RobustTucker.defaults(), RobustCp.defaults());

  @ParameterizedTest
  @CsvSource({"2, 1e6", "2, 1e10", "2, 1e12", "3, 1e6", "3, 1e10", "3, 1e12"})
  void itsUnitDoesNotMatter(int order, double unit) {
    Tensor truth = truth(order);
    Tensor data = changeSlice(new Planted(2).noise(truth, NOISE), value -> value * unit);
    for (Solver<?, ?> solver : SOLVERS) {
      Tensor fitted = changeSlice(solver.decompose(data).lowRank(), value -> value / unit);
      assertThat(Planted.error(truth, fitted)).isLessThan(NOISE / 2);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 1e20", "2, 9.97e36", "3, 1e12", "3, 1e20", "3, -9.97e36"})
  void aFillValueSpoilsNoOtherSliceAndIsDoubted(int order, double fill) {
    Tensor truth = truth(order);
    Tensor data = changeSlice(new Planted(2).noise(truth, NOISE), _ -> fill);
    for (Solver<?, ?> solver : SOLVERS) {
      Decomposition<?> result = solver.decompose(data);
      assertThat(Planted.error(changeSlice(truth, _ -> 0), changeSlice(result.lowRank(), _ -> 0)))
          .isLessThan(NOISE / 2);
      assertThat(result.diagnostics().doubts())
          .extracting(Doubt::kind)
          .contains(Doubt.Kind.UNSUPPORTED_FILL);
    }
  }

  @ParameterizedTest
  @CsvSource({"0.55, 1e9", "0.7, 1e4", "0.85, 1", "0.85, 1e6"})
  void emptySamplesHideNeitherItNorAWeakComponent(double empty, double unit) {
    var random = new SplittableRandom(3);
    int samples = 600;
    int size = 4 * LENGTH;
    double[] sides = random.doubles(2 * (4 + LENGTH), 0.3, 1.5).toArray();
    double[] clean = new double[samples * size];
    for (int sample = 0; sample < samples; sample++) {
      for (int term = random.nextDouble() < empty ? 2 : 0; term < 2; term++) {
        double score = random.nextDouble(0.2, 1);
        for (int i = 0; i < size; i++) {
          clean[sample * size + i] +=
              score * sides[2 * (i / LENGTH) + term] * sides[2 * (4 + i % LENGTH) + term];
        }
      }
    }
    double[] noisy =
        Arrays.stream(clean).map(value -> value * random.nextGaussian(1, NOISE)).toArray();
    Tensor data = changeSlice(Tensor.wrap(noisy, samples, 4, LENGTH), value -> value * unit);
    for (Solver<?, ?> solver : SOLVERS) {
      Tensor fitted = changeSlice(solver.decompose(data).lowRank(), value -> value / unit);
      assertThat(Planted.error(Tensor.wrap(clean, samples, 4, LENGTH), fitted))
          .isLessThan(NOISE / 2);
    }
  }

  @ParameterizedTest
  @CsvSource({"0.7, 90", "0.88, 90", "0.88, 91"})
  void spikesInTheOtherSlicesCostNoComponent(double empty, long seed) {
    var random = new SplittableRandom(seed);
    double[] columns = random.doubles(2 * 6, 0.3, 1.5).toArray();
    double[] rows = random.doubles(2 * 4, 0.3, 1.5).toArray();
    double[] clean = new double[300 * 4 * 6];
    double[] data = new double[clean.length];
    for (int i = 0; i < clean.length; ) {
      double[] scores = random.doubles(2, 0.2, 1).toArray();
      boolean off = random.nextDouble() < empty;
      for (int end = i + 4 * 6; i < end; i++) {
        for (int term = off ? 2 : 0; term < 2; term++) {
          clean[i] += scores[term] * columns[2 * (i % 6) + term] * rows[2 * (i / 6 % 4) + term];
        }
        data[i] = clean[i] * random.nextGaussian(1, 0.05) + (random.nextDouble() < 0.01 ? 5 : 0);
        data[i] *= i % 6 == 3 ? 1e6 : 1;
      }
    }
    double[] fitted =
        SOLVERS.getFirst().decompose(Tensor.wrap(data, 300, 4, 6)).lowRank().toArray();
    Arrays.setAll(fitted, i -> i % 6 == 3 ? fitted[i] / 1e6 : fitted[i]);
    assertThat(Planted.error(Tensor.wrap(clean, 300, 4, 6), Tensor.wrap(fitted, 300, 4, 6)))
        .isLessThan(NOISE);
  }

  private static Tensor truth(int order) {
    var planted = new Planted(1);
    return order == 2
        ? planted.tucker(Shape.of(200, LENGTH), 3, 3)
        : planted.tucker(Shape.of(25, 20, LENGTH), 2, 2, 1);
  }

  /** In single precision, which has the least room. */
  private static Tensor changeSlice(Tensor tensor, DoubleUnaryOperator change) {
    double[] values = tensor.toArray();
    Arrays.setAll(values, i -> i % LENGTH == 7 ? change.applyAsDouble(values[i]) : values[i]);
    return Tensor.copyOf(Tensor.wrap(values, tensor.shape().lengths()), ElementType.FLOAT32);
  }
}
