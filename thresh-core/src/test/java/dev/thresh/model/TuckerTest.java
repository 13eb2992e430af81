package dev.thresh.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.linalg.Matrix;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TuckerTest {
  static Stream<Arguments> problems() {
    return Stream.of(
        Arguments.of(Shape.of(1, 1), new int[] {1, 1}),
        Arguments.of(Shape.of(61, 67, 71), new int[] {30, 20, 25}),
        Arguments.of(Shape.of(211, 307, 3), new int[] {9, 8, 3}),
        Arguments.of(Shape.of(5, 50_021), new int[] {2, 2}),
        Arguments.of(Shape.of(4, 5, 1, 7, 8, 9), new int[] {2, 3, 1, 3, 2, 4}));
  }

  @ParameterizedTest
  @MethodSource("problems")
  void tilesAgreeWithPlainModeProducts(Shape shape, int[] ranks) {
    Tucker model = new Planted(1).tuckerModel(shape, ranks, 3);
    Tensor expected = model.core();
    for (int mode = 0; mode < ranks.length; mode++) {
      expected = Algebra.parallel().multiply(expected, model.factor(mode), mode);
    }
    assertThat(Planted.error(expected, model.toTensor())).isLessThan(1e-14);
  }

  @ParameterizedTest
  @MethodSource("problems")
  void hosvdRecoversAnExactModel(Shape shape, int[] ranks) {
    Tensor tensor = new Planted(2).tucker(shape, ranks);
    Tucker model = Tucker.hosvd(tensor);
    assertThat(model.ranks()).isEqualTo(ranks);
    assertThat(Planted.error(tensor, model.toTensor())).isLessThan(1e-12);
  }

  @Test
  void twoModelsOfOneTensorHaveOneCanonicalForm() {
    Tucker planted = new Planted(3).tuckerModel(Shape.of(9, 10, 11), new int[] {2, 3, 4}, 2);
    Tucker one = planted.canonical(Algebra.parallel());
    Tucker other = Tucker.hosvd(planted.toTensor());
    assertThat(Planted.error(one.core(), other.core())).isLessThan(1e-10);
    for (int mode = 0; mode < 3; mode++) {
      Matrix factor = one.factor(mode);
      assertThat(factor.transpose().gram().add(-1, Matrix.identity(mode + 2)).norm())
          .isLessThan(1e-14);
      assertThat(factor.add(-1, other.factor(mode)).norm()).isLessThan(1e-10);
    }
  }
}
