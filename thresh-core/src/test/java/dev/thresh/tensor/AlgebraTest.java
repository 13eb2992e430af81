package dev.thresh.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.Workers;
import dev.thresh.linalg.Matrix;
import dev.thresh.synthetic.Planted;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AlgebraTest {
  private final Algebra algebra = Algebra.parallel();

  /** Thin, wide and prime modes, so that every kind of panel and its remainder occurs. */
  static Stream<Shape> shapes() {
    return Stream.of(
        Shape.of(1, 1),
        Shape.of(7, 5),
        Shape.of(131, 173, 3),
        Shape.of(3, 37, 401),
        Shape.of(5, 1, 6, 7, 2),
        Shape.of(2, 20011));
  }

  private static Tensor random(Shape shape) {
    return Tensor.wrap(
        Matrix.gaussian(1, (int) shape.size(), new SplittableRandom(1)).buffer(), shape);
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void unfoldingFollowsItsDefinitionAndFoldsBack(Shape shape) {
    Tensor tensor = random(shape);
    double[] values = tensor.toArray();
    for (int mode = 0; mode < shape.order(); mode++) {
      Matrix unfolded = algebra.unfold(tensor, mode);
      int inner = (int) shape.stride(mode);
      int length = shape.length(mode);
      double[] found = new double[values.length];
      for (int i = 0; i < values.length; i++) {
        found[i] = unfolded.get(i / inner % length, i / inner / length * inner + i % inner);
      }
      assertThat(found).isEqualTo(values);
      assertThat(algebra.fold(unfolded, mode, shape).toArray()).isEqualTo(values);
    }
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void modeProductMatchesThePlainSum(Shape shape) {
    Tensor tensor = random(shape);
    double[] values = tensor.toArray();
    for (int mode = 0; mode < shape.order(); mode++) {
      int inner = (int) shape.stride(mode);
      int length = shape.length(mode);
      Matrix matrix = Matrix.gaussian(4, length, new SplittableRandom(mode));
      double[] expected = new double[values.length / length * 4];
      for (int i = 0; i < values.length; i++) {
        for (int row = 0; row < 4; row++) {
          expected[(i / inner / length * 4 + row) * inner + i % inner] +=
              matrix.get(row, i / inner % length) * values[i];
        }
      }
      Tensor oracle = Tensor.wrap(expected, shape.with(mode, 4).lengths());
      assertThat(Planted.error(oracle, algebra.multiply(tensor, matrix, mode))).isLessThan(1e-13);
    }
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void reversingTheModesMovesEveryEntry(Shape shape) {
    Tensor tensor = Tensor.copyOf(random(shape).scaled(1000), ElementType.INT16);
    int order = shape.order();
    Tensor reversed = tensor.permute(IntStream.range(0, order).map(k -> order - 1 - k).toArray());
    double[] values = tensor.toArray();
    double[] expected = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      long moved = 0;
      for (int mode = 0; mode < order; mode++) {
        moved += i / shape.stride(mode) % shape.length(mode) * shape.size(0, mode);
      }
      expected[(int) moved] = values[i];
    }
    assertThat(reversed.toArray()).isEqualTo(expected);
  }

  @Test
  void spectraHoldTheWholeNormInEveryMode() {
    Tensor tensor = random(Shape.of(40, 3, 5));
    for (int mode = 0; mode < 3; mode++) {
      double[] values = algebra.spectrum(tensor, mode).values();
      assertThat(algebra.norm(Tensor.wrap(values, values.length)))
          .isCloseTo(algebra.norm(tensor), within(1e-10));
    }
  }

  @Test
  void normsOfAKnownTensor() {
    Tensor tensor = Tensor.wrap(new float[] {3, 0, -4, 0}, 2, 2);
    assertThat(algebra.norm(tensor)).isEqualTo(5);
    assertThat(algebra.sumOfMagnitudes(tensor)).isEqualTo(7);
  }

  @Test
  void modeRanksAreThePlantedOnes() {
    Tensor tensor = new Planted(1).tucker(Shape.of(300, 9, 8), 5, 3, 4);
    assertThat(algebra.modeRanks(tensor)).containsExactly(5, 3, 4);
  }

  @Test
  void gramDoesNotDependOnTheThreads() {
    Tensor tensor = random(Shape.of(50, 60, 70));
    assertThat(new Algebra(new Workers(3)).gram(tensor, 1).buffer().doubles())
        .isEqualTo(new Algebra(new Workers(1)).gram(tensor, 1).buffer().doubles());
  }
}
