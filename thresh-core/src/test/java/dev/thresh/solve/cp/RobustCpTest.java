package dev.thresh.solve.cp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RobustCpTest {
  private static final Shape SHAPE = Shape.of(20, 25, 30);
  private static final int RANK = 4;

  private final Planted damage = new Planted(1);
  private final PlantedCp planted = new PlantedCp(2);
  private final Cp model = planted.correlated(SHAPE, RANK, 0.5);
  private final Tensor truth = model.toTensor();

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 5, 7})
  void aComponentThatWasPrunedLeavesNoDoubt(long seed) {
    Tensor lowRank = new PlantedCp(seed).correlated(SHAPE, 8, 0.5).toTensor();
    assertRecovers(RobustCp.defaults().decompose(damage.spikes(lowRank, 0.1)), lowRank, 8);
  }

  @ParameterizedTest
  @CsvSource({
    "20 25 30, 8",
    "8 9 10 11, 3",
    "6 6 7 7 8, 2",
    "80 60, 4",
    "60 50 3, 4",
    "60 1 70, 2"
  })
  void findsTheRankAndTheTensorAtAnyShape(String lengths, int rank) {
    Shape shape = Shape.of(Arrays.stream(lengths.split(" ")).mapToInt(Integer::parseInt).toArray());
    Tensor lowRank = planted.correlated(shape, rank, 0.5).toTensor();
    assertRecovers(RobustCp.defaults().decompose(damage.spikes(lowRank, 0.1)), lowRank, rank);
  }

  @Property(tries = 30, seed = "1")
  void smallTensorsSpendNoComponentOnOutliers(@ForAll @IntRange(max = 1000) int seed) {
    Tensor lowRank = new PlantedCp(seed).correlated(Shape.of(9, 10, 11), 2, 0.5).toTensor();
    Tensor data = new Planted(seed + 1).spikes(lowRank, 0.1);
    assertRecovers(RobustCp.defaults().decompose(data), lowRank, 2);
  }

  @Test
  void recoversTheFactorsThemselves() {
    Cp found = RobustCp.defaults().decompose(damage.spikes(truth, 0.3)).model();
    Cp expected = model.canonical();
    assertThat(found.weights()).containsExactly(expected.weights(), within(1e-4));
    for (int mode = 0; mode < SHAPE.order(); mode++) {
      assertThat(found.factor(mode).add(-1, expected.factor(mode)).norm()).isLessThan(1e-6);
    }
  }

  @Test
  void fillsMissingEntriesAndSetsAsideInfinities() {
    Tensor data = damage.hide(damage.spikes(truth, 0.1), 0.7);
    data.set(Double.POSITIVE_INFINITY, 1, 2, 3);
    Decomposition<Cp> result = RobustCp.defaults().decompose(data);
    assertRecovers(result, truth, RANK);
    assertThat(result.sparse().get(1, 2, 3)).isInfinite();
    assertThat(result.diagnostics().outlierFraction())
        .isCloseTo(result.scores().outlierFraction(), within(0.01));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-200, 1e200})
  void unitsAndHugeOutliersDoNotMatter(double unit) {
    Tensor data = damage.spikes(truth, 0.2, -1e6, 1e6);
    Tensor lowRank = Tensor.copyOf(truth.scaled(unit), ElementType.FLOAT64);
    assertRecovers(RobustCp.defaults().decompose(data.scaled(unit)), lowRank, RANK);
  }

  @Test
  void blocksGoToTheSparsePart() {
    Tensor cube = planted.correlated(Shape.of(30, 30, 30), 3, 0.5).toTensor();
    assertRecovers(RobustCp.defaults().decompose(planted.blocks(cube, 3, 9, 10)), cube, 3);
  }

  @Test
  void measuresDenseNoise() {
    var result = RobustCp.defaults().decompose(damage.spikes(damage.noise(truth, 0.1), 0.2));
    assertThat(result.model().rank()).isEqualTo(RANK);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(0.01);
    assertThat(result.diagnostics().noiseLevel()).isCloseTo(0.1, within(0.01));
    assertThat(result.diagnostics().warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.4, 1})
  void nonnegativeFactorsAreFoundEvenIfMostlyZero(double density) {
    Tensor lowRank = planted.nonnegative(Shape.of(30, 35, 40), RANK, density).toTensor();
    var result = RobustCp.defaults().withNonnegative(true).decompose(damage.impulses(lowRank, 0.1));
    assertRecovers(result, lowRank, RANK);
  }

  @Test
  void nonnegativityBindsWhereTheDataDisagrees() {
    Cp found = RobustCp.defaults().withNonnegative(true).withRank(3).decompose(truth).model();
    for (int mode = 0; mode < SHAPE.order(); mode++) {
      double[] entries = found.factor(mode).buffer().doubles();
      assertThat(Arrays.stream(entries).min().orElseThrow()).isZero();
    }
    assertThat(Planted.error(truth, found.toTensor())).isLessThan(0.95);
  }

  @Test
  void aMatrixGetsItsSingularValues() {
    Cp matrix = planted.correlated(Shape.of(40, 50), 3, 0.5);
    double[] singular = Lapack.svd(matrix.factor(0).times(matrix.factor(1).transpose())).values();
    assertThat(RobustCp.defaults().decompose(matrix.toTensor()).model().weights())
        .containsExactly(Arrays.copyOf(singular, 3), within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 20})
  void constantsOfAnySizeHaveRankOne(int n) {
    double[] values = new double[n * n * n];
    Arrays.fill(values, -2);
    Tensor constant = Tensor.wrap(values, n, n, n);
    assertRecovers(RobustCp.defaults().decompose(constant), constant, 1);
  }

  @Test
  void divergingComponentsAreReported() {
    // aab + aba + baa has rank 3, and is a limit of tensors of rank 2.
    Matrix pair = planted.correlated(SHAPE, 2, 0).factor(0);
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < 3; mode++) {
      Matrix choice = Matrix.zeros(Precision.DOUBLE, 2, 3);
      for (int j = 0; j < 3; j++) {
        choice.set(j == mode ? 1 : 0, j, 1);
      }
      factors.add(pair.times(choice));
    }
    double[] values = new Cp(new double[] {1, 1, 1}, factors).toTensor().toArray();
    var random = new SplittableRandom(1);
    double noise = 0.02 * Arrays.stream(values).map(Math::abs).average().orElseThrow();
    Arrays.setAll(values, i -> values[i] + noise * random.nextGaussian());
    Tensor border = Tensor.wrap(values, pair.rows(), pair.rows(), pair.rows());
    assertDoubts(RobustCp.defaults().withRank(2).decompose(border), "degenerate");
  }

  @Test
  void failuresAreDoubtful() {
    Tensor noise = damage.noise(Tensor.zeros(SHAPE, Precision.DOUBLE), 1);
    assertDoubts(RobustCp.defaults().decompose(noise), "no structure");
    assertDoubts(RobustCp.defaults().withRank(2).decompose(truth), "residual");
    assertDoubts(RobustCp.defaults().decompose(damage.spikes(truth, 0.85)), "");
    double[] values = truth.toArray();
    Arrays.fill(values, 0, (int) SHAPE.stride(0), Double.NaN);
    assertDoubts(
        RobustCp.defaults().decompose(Tensor.wrap(values, SHAPE.lengths())), "slice 0 of mode 0");
  }

  @Test
  void stopsAtTheIterationLimitWithTheRankAskedFor() {
    var result = RobustCp.defaults().withRank(RANK).withMaxIterations(10).decompose(truth);
    assertThat(result.diagnostics().iterations()).isEqualTo(10);
    assertThat(result.diagnostics().converged()).isFalse();
    assertThat(result.model().rank()).isEqualTo(RANK);
    assertDoubts(result, "cut short");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 501, 1001})
  void impossibleRanksAreRefused(int rank) {
    assertThatThrownBy(() -> RobustCp.defaults().withRank(rank).decompose(truth))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(Integer.toString(rank));
  }

  private static void assertRecovers(Decomposition<Cp> result, Tensor lowRank, int rank) {
    assertThat(result.model().rank()).isEqualTo(rank);
    assertThat(Planted.error(lowRank, result.lowRank())).isLessThan(1e-6);
    assertThat(result.diagnostics().warnings()).isEmpty();
  }

  private static void assertDoubts(Decomposition<Cp> result, String reason) {
    assertThat(result.diagnostics().doubtful()).isTrue();
    assertThat(result.diagnostics().warnings()).anyMatch(warning -> warning.contains(reason));
  }

  @Test
  void fitsAnObjectOnAnEmptyBackground() {
    Tensor object = Tensor.zeros(SHAPE, Precision.DOUBLE);
    for (int at = 0; at < 15 * 18 * 22; at++) {
      int[] index = {at % 15, at / 15 % 18, at / 15 / 18};
      object.set((20.0 + index[0]) * (30 + index[1]) * (40 + index[2]), index);
    }

    Decomposition<Cp> result = RobustCp.defaults().decompose(damage.impulses(object, 0.1));

    assertThat(Planted.error(object, result.lowRank())).isLessThan(1e-6);
  }

  @ParameterizedTest
  @CsvSource({
    "23 17 24, 6, 0.45, -10, 0",
    "4 10 4 8 7, 4, 0.4, -10, 0",
    "14 14 27, 7, 0.44, 5, 0.88"
  })
  void isRightOrDoubtfulPastItsEdge(
      String lengths, int rank, double share, double least, double gaps) {
    Shape shape = Shape.of(Arrays.stream(lengths.split(" ")).mapToInt(Integer::parseInt).toArray());
    for (int seed : new int[] {29, 61, 115}) {
      Tensor clean = new PlantedCp(seed).correlated(shape, rank, 0).toTensor();
      var harm = new Planted(seed);
      Tensor data = harm.hide(harm.spikes(clean, share, least, 10), gaps);

      Decomposition<Cp> result = RobustCp.defaults().decompose(data);

      boolean right = Planted.error(clean, result.lowRank()) < 1e-6;
      assertThat(right || result.diagnostics().doubtful()).as("seed %d", seed).isTrue();
    }
  }

  @Test
  void addsNoComponentForOutliersAmongNoise() {
    Tensor clean = new PlantedCp(3021).correlated(Shape.of(32, 29, 41), 4, 0).toTensor();
    var harm = new Planted(3021);
    double deviation = 0.007 * Algebra.parallel().norm(clean) / Math.sqrt(32 * 29 * 41);
    Tensor data = harm.spikes(harm.noise(clean, deviation), 0.01, 0.5, 1);

    Decomposition<Cp> result = RobustCp.defaults().decompose(data);

    assertThat(result.model().ranks()).containsExactly(4);
    assertThat(result.diagnostics().iterations()).isLessThan(300);
  }

  @Test
  void doubtsAModelHalfwayToOutliersOfOneSign() {
    Decomposition<Cp> result = RobustCp.defaults().decompose(damage.spikes(truth, 0.55, 0.05, 0.1));

    assertThat(result.diagnostics().warnings())
        .anyMatch(warning -> warning.contains("not one kind of noise"));
  }

  @Test
  void givesNoRowAComponentToItself() {
    Tensor clean = new PlantedCp(2138).correlated(Shape.of(226, 74), 4, 0).toTensor();

    Decomposition<Cp> result =
        RobustCp.defaults().decompose(new Planted(2138).spikes(clean, 0.332670327, -10, 10));

    assertRecovers(result, clean, 4);
  }
}
