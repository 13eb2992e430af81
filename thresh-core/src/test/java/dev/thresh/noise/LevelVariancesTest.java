package dev.thresh.noise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LevelVariancesTest {
  @Test
  void outliersOnABackgroundOfZerosLeaveTheCurveOfCounts() {
    var random = new SplittableRandom(1);
    double[] levels = new double[3000];
    double[] residuals = new double[levels.length];
    for (int i = 0; i < levels.length; i++) {
      levels[i] = i < 20 ? 1e-3 : Math.exp(random.nextDouble(6));
      residuals[i] = i < 20 ? 500 : Math.sqrt(levels[i]) * random.nextGaussian();
    }
    Curve curve =
        LevelVariances.fit(levels, residuals, IntStream.range(0, levels.length).toArray());
    assertThat(curve.at(300) / curve.at(10)).isCloseTo(30, withinPercentage(30));
  }
}
