package dev.thresh.solve.cp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three fluorophores in 16 samples, with something else on top. */
class CpSelectionTest {
  private static final int SAMPLES = 16;
  private static final int ROWS = 60;
  private static final int COLUMNS = 20;

  private final SplittableRandom random = new SplittableRandom(3);
  private final double[] amounts = random.doubles(3 * SAMPLES, 0.2, 3).toArray();
  private final Tensor truth = landscapes((_, _, _) -> 0, 0);

  private interface Addition {
    double at(int sample, int row, int column);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRidgeGoesToTheSparsePart(boolean nonnegative) {
    assertFindsThree(RobustCp.defaults().withNonnegative(nonnegative), withRidge());
  }

  @Test
  void aBlockGoesToTheSparsePart() {
    Addition block = (i, j, k) -> i >= 4 && i < 8 && j >= 10 && j < 20 && k >= 12 ? 3 : 0;
    assertFindsThree(RobustCp.defaults(), landscapes(block, 0.01));
  }

  @Test
  void aSampleWithAPeakOfItsOwnGetsNoComponent() {
    Addition peak = (i, j, k) -> i == 5 ? 2 * peak(j, 8, 3) * peak(k, 17, 1.5) : 0;
    assertFindsThree(RobustCp.defaults(), landscapes(peak, 0.01));
  }

  @Test
  void aLargeLevelInOneColumnIsNoBlock() {
    Tensor data = landscapes((_, _, k) -> k == 3 ? 1e4 : 1 + k % 3, 0.01);

    Cp model = RobustCp.defaults().decompose(data).model();

    assertThat(model.rank()).isEqualTo(4);
  }

  @Test
  void theEvidenceIsStrongAtTheTrueRankAndFailsPastIt() {
    List<RankEvidence> table = RobustCp.defaults().compareRanks(withRidge(), 2, 6);

    assertThat(table).extracting(RankEvidence::rank).containsExactly(2, 3, 4, 5, 6);
    RankEvidence right = table.get(1);
    assertThat(right.coreConsistency()).isGreaterThan(99);
    assertThat(right.splitHalf()).isGreaterThan(0.99);
    assertThat(right.explained()).isBetween(0.99, 1.0).isGreaterThan(table.get(0).explained());
    // The median magnitude of normal noise is 0.67 deviations, and the ridge adds a little.
    assertThat(right.heldOutError()).isCloseTo(0.0075, within(0.0015));
    assertThat(table.getLast().coreConsistency()).isLessThan(80);
    assertThat(table.getLast().splitHalf()).isLessThan(0.95);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void piecesOfARidgeAreNotConsistentByLuck(long seed) {
    RankEvidence past =
        RobustCp.defaults().withSeed(seed).compareRanks(withRidge(), 5, 5).getFirst();

    assertThat(past.coreConsistency()).isLessThan(90);
  }

  @Test
  void ranksThatDoNotRiseAreRefused() {
    assertThatThrownBy(() -> RobustCp.defaults().compareRanks(truth, 4, 2))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("rising range");
  }

  @Test
  void leveragesAddUpToTheRank() {
    double[] leverages = RobustCp.defaults().decompose(truth).model().leverages(0);

    assertThat(Arrays.stream(leverages).sum()).isCloseTo(3, within(1e-9));
    assertThat(Arrays.stream(leverages)).hasSize(SAMPLES).allMatch(h -> h > 0 && h < 1);
  }

  private void assertFindsThree(RobustCp solver, Tensor data) {
    Decomposition<Cp> result = solver.decompose(data);

    assertThat(result.model().rank()).isEqualTo(3);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(0.02);
  }

  private Tensor withRidge() {
    return landscapes((i, j, k) -> (5 + i % 3) * peak(j, 2 * k, 0.7), 0.01);
  }

  private Tensor landscapes(Addition addition, double noise) {
    double[] values = new double[SAMPLES * ROWS * COLUMNS];
    for (int at = 0; at < values.length; at++) {
      int i = at / (ROWS * COLUMNS);
      int j = at / COLUMNS % ROWS;
      int k = at % COLUMNS;
      values[at] = addition.at(i, j, k) + noise * random.nextGaussian();
      for (int r = 0; r < 3; r++) {
        values[at] += amounts[3 * i + r] * peak(j, 20 + 13 * r, 7) * peak(k, 4 + 5 * r, 2.5);
      }
    }
    return Tensor.wrap(values, SAMPLES, ROWS, COLUMNS);
  }

  private static double peak(double x, double centre, double width) {
    return Math.exp(-Math.pow((x - centre) / width, 2) / 2);
  }
}
