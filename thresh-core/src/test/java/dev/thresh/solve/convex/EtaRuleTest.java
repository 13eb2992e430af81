package dev.thresh.solve.convex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.LaneBuffers;
import dev.thresh.memory.Pool;
import dev.thresh.solve.Settings;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

final class EtaRuleTest {
  private final Planted planted = new Planted(17);

  /** The eta chosen for a matrix, over its break-even weight. */
  private static double multiple(Tensor matrix) {
    double eta =
        ConvexOracle.parameter(Snn.defaults().withMaxIterations(1).decompose(matrix), "eta");
    return eta * Math.sqrt(matrix.shape().length(0) + matrix.shape().length(1));
  }

  @Test
  void suitsShortModesLongModesAndManyModes() {
    int[][][] problems = {
      {{60, 60, 3}, {3, 3, 3}},
      {{1500, 30}, {2, 2}},
      {{80, 70}, {4, 4}},
      {{12, 13, 14, 15}, {2, 2, 2, 2}}
    };
    for (int[][] problem : problems) {
      Tensor truth = planted.tucker(Shape.of(problem[0]), problem[1]);

      var result = Snn.defaults().decompose(planted.spikes(truth, 0.05));

      assertThat(Planted.error(truth, result.lowRank())).as("%s", truth).isLessThan(1e-6);
      assertThat(result.model().ranks()).isEqualTo(problem[1]);
    }
  }

  @Test
  void fallsAsOutliersMultiply() {
    Tensor truth = planted.tucker(Shape.of(80, 90), 3, 3);

    assertThat(multiple(truth)).isGreaterThan(1.9);
    assertThat(multiple(planted.spikes(truth, 0.05))).isBetween(1.9, 2.3);
    assertThat(multiple(planted.spikes(truth, 0.3))).isBetween(1.05, 1.3);
  }

  @Test
  void leavesCleanDataWhole() {
    for (int seed = 0; seed < 8; seed++) {
      Tensor clean = new Planted(seed).tucker(Shape.of(60, 50), 8, 8);

      assertThat(Planted.error(clean, Snn.defaults().decompose(clean).lowRank())).isLessThan(1e-6);
    }
  }

  @Test
  void isLowForOutliersThatCluster() {
    Tensor data = planted.tucker(Shape.of(90, 90), 2, 2);
    for (int entry = 0; entry < 4 * 100; entry++) {
      int corner = 20 * (entry / 100);
      data.set(20, corner + entry / 10 % 10, corner + entry % 10);
    }

    assertThat(multiple(data)).isLessThan(1.3);
  }

  @Test
  void doesNotTakeTheMeanOfImpulsesForClustersInFourierSlices() {
    double[] values = new double[40 * 40 * 24];
    Arrays.setAll(values, i -> i % 24 < 12 ? 0.1 : 1);
    Tensor data = planted.impulses(Tensor.wrap(values, 40, 40, 24), 0.1);

    var result = Tsvd.defaults().withMaxIterations(1).decompose(data);

    assertThat(ConvexOracle.parameter(result, "eta") * Math.sqrt(80 * 24)).isGreaterThan(1.5);
  }

  @Test
  void isNotFooledWhenTheTrialTakesInAllTheNoise() {
    Tensor data = planted.noise(planted.tucker(Shape.of(30, 30, 30), 2, 2, 2), 0.3);

    double eta = ConvexOracle.parameter(Snn.defaults().withMaxIterations(1).decompose(data), "eta");

    assertThat(eta * Math.sqrt(30 + 900)).isLessThan(1.3);
  }

  @Test
  void samplesLargeDataEvenlyInEveryMode() {
    double[] positions = new double[500 * 450];
    Arrays.setAll(positions, i -> i);
    Tensor data = Tensor.wrap(positions, 500, 450);
    var problem =
        new ConvexProblem(
            data, 1, 1, 1, Precision.DOUBLE, Settings.defaults(), new Pool<>(LaneBuffers::new));

    Tensor sample = (Tensor) EtaSample.of(problem, 2).data();

    assertThat(sample.shape().size()).isBetween(300L * 300, 400L * 410);
    assertThat(sample.toArray()).isSorted().doesNotHaveDuplicates();
    assertThat(Arrays.stream(sample.toArray()).average().orElseThrow())
        .isCloseTo(positions.length / 2.0, withinPercentage(1));
  }
}
