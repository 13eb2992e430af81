package dev.thresh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.tensor.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A quick part of the recovery benchmark: every kind of measurement, and a few planted problems.
 */
class RecoveryTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noAnswerIsSilentlyWrongAndNearlyAllAreRight(boolean cp) {
    List<Problem.Outcome> outcomes = Recovery.solve(100, 40, cp);
    assertThat(outcomes).filteredOn(outcome -> !outcome.right() && !outcome.doubted()).isEmpty();
    assertThat(outcomes)
        .filteredOn(outcome -> outcome.right() && !outcome.doubted())
        .hasSizeGreaterThanOrEqualTo(35);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "200575, sparse factors whose largest entries are rejected at first",
    "120355, a curve that the slices' factors would undo",
    "200823, true extremes under spikes",
    "130379, a component that the slices' variances would hide",
    "150818, the same under rounding",
    "200183, rounding errors that follow the signal",
    "203651, spikes in a short row, which is not noisy",
    "90460, an exact fit with a direction left over",
    "570186, a tall table whose columns have their own levels",
    "570085, sparse terms of a few entries among spikes",
    "571481, three spikes in a row of nine",
    "583631, a spike at the highest level of a small table",
    "600841, counts with a spike that a restart would give a direction",
    "700735, sparse factors whose background sets the first noise",
    "900517, a faint direction that lives on spikes",
    "900119, directions that flicker among gaps",
    "900076, a last direction that is far below the quietest slices' tolerance",
    "701188, short modes whose directions stay at the edge",
    "520580, slices that outliers of one sign have captured"
  })
  void hardProblemsAreSolved(long seed, String kind) {
    Problem.Outcome outcome = Recovery.solve(seed, 1, false).getFirst();
    assertThat(outcome.right() && !outcome.doubted()).as(outcome.description()).isTrue();
  }

  @Test
  void aSliceThatStaysCapturedIsDoubted() {
    var problem =
        new RecoveryProblem(9_000_136, Shape.of(190, 97), Shape.of(5, 5), 1, 0.01, 0.28, 0.5, 1, 0);
    Problem.Outcome outcome = problem.solve(RobustTucker.defaults());
    assertThat(outcome.right() || outcome.doubted()).as(outcome.description()).isTrue();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "120468, most entries raised a little",
    "120184, most entries moved a little either way",
    "130200, too few entries to show two components",
    "1101014, a component that too few entries show",
    "701320, a large residual beside many outliers",
    "210325, a component that is zero almost everywhere"
  })
  void hopelessProblemsAreDoubted(long seed, String kind) {
    Problem.Outcome outcome = Recovery.solve(seed, 1, false).getFirst();
    assertThat(outcome.right() || outcome.doubted()).as(outcome.description()).isTrue();
  }
}
