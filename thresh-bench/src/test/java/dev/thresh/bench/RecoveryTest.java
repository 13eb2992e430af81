package dev.thresh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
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
}
