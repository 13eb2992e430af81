package dev.thresh.solve.tucker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HooiTest {
  private final Algebra algebra = Algebra.parallel();
  private final Planted planted = new Planted(1);
  private final Tensor graded =
      planted.noise(
          planted.tuckerModel(Shape.of(30, 35, 40), new int[] {20, 20, 20}, 30).toTensor(), 0.01);

  /** The textbook iteration, one mode at a time with full decompositions. */
  private double textbookError(Tensor data, int[] ranks) {
    Tucker start = Tucker.hosvd(data, ranks, algebra);
    Matrix[] factors = {start.factor(0), start.factor(1), start.factor(2)};
    Tensor core = start.core();
    for (int step = 0; step < 90; step++) {
      int mode = step % 3;
      Tensor rest = algebra.multiply(data, factors[(mode + 1) % 3].transpose(), (mode + 1) % 3);
      rest = algebra.multiply(rest, factors[(mode + 2) % 3].transpose(), (mode + 2) % 3);
      factors[mode] = Lapack.svd(algebra.unfold(rest, mode)).left().columns(0, ranks[mode]);
      core = algebra.multiply(rest, factors[mode].transpose(), mode);
    }
    return Planted.error(data, new Tucker(core, Arrays.asList(factors)).toTensor());
  }

  @Test
  void fitsAsWellAsTheTextbookIteration() {
    int[] ranks = {4, 6, 5};
    Decomposition<Tucker> result = Hooi.defaults().withRanks(ranks).decompose(graded);
    assertThat(result.model().ranks()).isEqualTo(ranks);
    assertThat(Planted.error(graded, result.lowRank()))
        .isLessThan(1.0001 * textbookError(graded, ranks));
    assertThat(result.sparse().toArray()).containsOnly(0);
  }

  @Test
  void onAMatrixItIsTheTruncatedSvd() {
    Tensor matrix = graded.reshape(Shape.of(1050, 40));
    double[] values = Lapack.svd(algebra.unfold(matrix, 0)).values();
    double tail = Math.sqrt(Arrays.stream(values).skip(7).map(value -> value * value).sum());
    Tensor lowRank = Hooi.defaults().withRanks(7, 7).decompose(matrix).lowRank();
    assertThat(Planted.error(matrix, lowRank)).isCloseTo(tail / algebra.norm(matrix), within(1e-5));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 0.1, 0.03, 0.005})
  void anErrorBoundIsMetWithLittleToSpare(double bound) {
    Decomposition<Tucker> result = Hooi.defaults().withErrorBound(bound).decompose(graded);
    assertThat(result.diagnostics().converged()).isTrue();
    assertThat(Planted.error(graded, result.lowRank())).isBetween(0.6 * bound, bound);
  }

  @Test
  void leftAloneItFindsTheRanksThroughNoiseAndGaps() {
    Tensor truth = planted.tucker(Shape.of(40, 45, 50), 3, 4, 5);
    Decomposition<Tucker> result =
        Hooi.defaults().decompose(planted.hide(planted.noise(truth, 0.1), 0.3));
    assertThat(result.model().ranks()).containsExactly(3, 4, 5);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(0.012);
  }
}
