package dev.thresh.sweep.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.Workers;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ModeProfileTest {
  @Test
  void statisticsSkipGapsAndDoNotOverflow() {
    double[] values = new double[40_000];
    Arrays.fill(values, 0, 20_000, Double.NaN);
    Arrays.fill(values, 20_000, 30_000, 1e308);
    values[39_999] = Double.NEGATIVE_INFINITY;
    Statistics found = Statistics.of(Tensor.wrap(values, 200, 200), new Workers(3));
    assertThat(found).isEqualTo(new Statistics(0, 1e308, found.mean(), 19_999, 20_000, 1));
    assertThat(found.mean() / 1e308).isCloseTo(10_000.0 / 19_999, within(1e-12));
    assertThat(found.missingShare()).isEqualTo(0.5);
  }

  @Test
  void aLongModeIsSampledAlongItsWholeLength() {
    // The two halves of mode 1 are orthogonal, and the second is half as strong.
    Tensor tensor = Tensor.zeros(Shape.of(2, 4096, 3), ElementType.FLOAT64);
    for (int i = 0; i < 2048; i++) {
      tensor.set(2e200, 0, i, 1);
      tensor.set(1e200, 1, 2048 + i, 2);
    }
    Workers workers = new Workers(2);
    ModeProfile profile = ModeProfile.of(tensor, 1, Statistics.of(tensor, workers), workers);
    assertThat(profile.slices()).isEqualTo(ModeProfile.MAX_SLICES);
    assertThat(profile.values().get(1)).isCloseTo(0.5, within(1e-12));
    assertThat(profile.rankFor(0.79)).isEqualTo(1);
    assertThat(profile.rankFor(0.99)).isEqualTo(2);
  }
}
