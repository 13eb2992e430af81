package dev.thresh.solve.cp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RtdTest {
  private static final int N = 48;
  private static final double[] SIGMAS = {3, 2, 1.5, 1};

  /** About the size of the planted entries. */
  private static final double ERROR_SIZE = 0.02;

  private final PlantedCp planted = new PlantedCp(1);
  private final Cp model = planted.orthogonal(N, SIGMAS);
  private final Tensor truth = model.toTensor();

  @Property(tries = 6, seed = "1")
  void theTheoremsConclusionsHold(
      @ForAll long seed, @ForAll @IntRange(min = 4, max = 15) int blockLength) {
    var source = new PlantedCp(seed);
    Cp expected = source.orthogonal(N, SIGMAS);
    Tensor lowRank = expected.toTensor();
    Tensor data = source.blocks(lowRank, 5, blockLength, ERROR_SIZE);

    Decomposition<Cp> result = Rtd.defaults().decompose(data);

    assertThat(result.model().weights()).containsExactly(SIGMAS, within(1e-7));
    for (int mode = 0; mode < 3; mode++) {
      assertThat(result.model().factor(mode).buffer().doubles())
          .containsExactly(expected.factor(0).buffer().doubles(), within(1e-7));
    }
    assertThat(Planted.error(lowRank, result.lowRank())).isLessThan(1e-7);
    double[] errors = data.toArray();
    Buffer.wrap(errors).add(-1, Buffer.wrap(lowRank.toArray()), errors.length);
    double[] sparse = result.sparse().toArray();
    assertThat(sparse).containsExactly(errors, within(1e-7));
    assertThat(IntStream.range(0, sparse.length).filter(i -> errors[i] == 0 && sparse[i] != 0))
        .isEmpty();
    assertThat(result.diagnostics().warnings()).isEmpty();
    assertThat(result.diagnostics().iterations()).isLessThan(100);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.05, 1e4})
  void theSizeOfTheErrorsDoesNotMatter(double factor) {
    Tensor data = planted.blocks(truth, 8, 14, factor * ERROR_SIZE);
    assertThat(Planted.error(truth, Rtd.defaults().decompose(data).lowRank())).isLessThan(1e-7);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void pastItsEdgeItIsRightOrDoubtful(int seed) {
    Tensor data = new PlantedCp(seed).blocks(truth, 5, 29, ERROR_SIZE);
    Decomposition<Cp> result = Rtd.defaults().decompose(data);
    boolean right = Planted.error(truth, result.lowRank()) < 1e-4;
    assertThat(right || result.diagnostics().doubtful()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-3})
  void aRankThatIsTooHighIsNotSpentOnBlocks(double noise) {
    Tensor data = planted.blocks(planted.noise(truth, noise), 3, 12, ERROR_SIZE);
    Decomposition<Cp> result = Rtd.defaults().withRank(6).decompose(data);
    assertThat(result.model().weights())
        .containsExactly(new double[] {3, 2, 1.5, 1, 0, 0}, within(1e-7 + 20 * noise));
    assertThat(result.diagnostics().doubtful()).isFalse();
    assertThat(result.diagnostics().noiseLevel()).isCloseTo(noise, within(1e-7 + noise / 10));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void theMeanOfManyOneSignedErrorsIsNoComponent(int seed) {
    Tensor data = new PlantedCp(seed).scattered(truth, 0.45, 2 * ERROR_SIZE);
    assertThat(Planted.error(truth, Rtd.defaults().decompose(data).lowRank())).isLessThan(1e-7);
  }

  @Test
  void aMajorityOfOneSignedErrorsIsNotTakenForAnOffsetAndNoise() {
    Tensor data = planted.scattered(truth, 0.72, ERROR_SIZE);
    Decomposition<Cp> result = Rtd.defaults().decompose(data);
    boolean right = Planted.error(truth, result.lowRank()) < 1e-4;
    assertThat(right || result.diagnostics().doubtful()).isTrue();
  }

  @Test
  void aComponentThatIsZeroInMostPlacesIsNotLeftInTheSparsePart() {
    Matrix factor = model.factor(0).copy();
    for (int i = 0; i < N; i++) {
      factor.set(i, 3, i % 3 == 0 ? 2 * factor.get(i, 3) : 0);
    }
    Tensor lowRank = new Cp(SIGMAS, List.of(factor, factor, factor)).toTensor();
    Tensor data = planted.scattered(lowRank, 0.02, ERROR_SIZE);
    assertThat(Planted.error(lowRank, Rtd.defaults().decompose(data).lowRank())).isLessThan(1e-7);
  }

  @Test
  void nonnegativeComponentsAreFoundAndStaySymmetric() {
    Matrix factor = planted.nonnegative(Shape.of(30, 30, 30), 3, 0.5).factor(0);
    Tensor lowRank = new Cp(new double[] {1, 1, 1}, List.of(factor, factor, factor)).toTensor();

    Decomposition<Cp> result = Rtd.defaults().decompose(planted.scattered(lowRank, 0.05, 0.5));

    assertThat(Planted.error(lowRank, result.lowRank())).isLessThan(1e-6);
    assertThat(result.model().factor(2).buffer().doubles())
        .isEqualTo(result.model().factor(0).buffer().doubles());
    assertThat(result.diagnostics().doubtful()).isFalse();
  }

  @Test
  void aRankThatIsTooLowIsDoubtful() {
    assertThat(Rtd.defaults().withRank(2).decompose(truth).diagnostics().doubtful()).isTrue();
  }

  @Test
  void symmetryUpToRoundingIsEnough() {
    Tensor rounded = Tensor.copyOf(new Planted(1).noise(truth, 1e-9), ElementType.FLOAT32);
    assertThat(Planted.error(truth, Rtd.defaults().decompose(rounded).lowRank())).isLessThan(2e-6);
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 2", "2, 1, 1", "1, 2, 3"})
  void oneAsymmetricEntryIsRefusedWithAPointerToCp(int i, int j, int k) {
    truth.set(truth.get(i, j, k) + ERROR_SIZE, i, j, k);
    assertThatThrownBy(() -> Rtd.defaults().decompose(truth))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("symmetric")
        .hasMessageContaining("--method cp");
  }

  @Test
  void takesGapsAnywhere() {
    Tensor data = new Planted(3).hide(new PlantedCp(4).scattered(truth, 0.1, ERROR_SIZE), 0.4);

    Decomposition<Cp> result = Rtd.defaults().decompose(data);

    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
    assertThat(result.diagnostics().doubtful()).isFalse();
  }

  @Test
  void takesEachDistinctEntryGivenOnce() {
    Tensor data = Tensor.copyOf(truth, truth.type());
    int n = truth.shape().length(0);
    for (int at = 0; at < n * n * n; at++) {
      int[] index = {at / n / n, at / n % n, at % n};
      data.set(index[0] <= index[1] && index[1] <= index[2] ? truth.get(index) : Double.NaN, index);
    }

    assertThat(Planted.error(truth, Rtd.defaults().decompose(data).lowRank())).isLessThan(1e-6);
  }

  @Test
  void gapsDoNotHideThatValuesAreAsymmetric() {
    Tensor data = new Planted(3).hide(new Planted(4).spikes(truth, 0.1), 0.4);

    assertThatThrownBy(() -> Rtd.defaults().decompose(data)).hasMessageContaining("symmetric");
  }

  @Test
  void otherShapesAreRefusedWithAPointerToCp() {
    for (Shape shape : List.of(Shape.of(4, 4), Shape.of(4, 4, 5), Shape.of(4, 4, 4, 4))) {
      assertThatThrownBy(() -> Rtd.defaults().decompose(Tensor.zeros(shape, Precision.DOUBLE)))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("--method cp");
    }
  }
}
