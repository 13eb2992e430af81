package dev.thresh.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.solve.convex.Snn;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecompositionTest {
  private final Planted planted = new Planted(1);
  private final Tucker truth = planted.tuckerModel(Shape.of(24, 25, 26), new int[] {2, 2, 2}, 1);
  private final Tensor clean = truth.toTensor();
  private final Tensor data = planted.spikes(clean, 0.1, 0.1, 1);

  @Test
  void changedDataIsRefusedWhereItWouldChangeAResult() {
    for (Decomposition<?> result :
        List.of(
            RobustTucker.defaults().decompose(data),
            Snn.defaults().withEta(0.1).withMaxIterations(3).decompose(data),
            truth.project(data, 0).decomposition())) {
      Tensor lowRank = result.lowRank();
      Tensor sparse = result.sparse();
      double before = data.get(23, 24, 25);
      data.set(Math.nextUp(before), 23, 24, 25);
      assertThatThrownBy(result::sparse).hasMessageContaining("has changed");
      assertThatThrownBy(result::scores).hasMessageContaining("has changed");
      assertThat(Planted.error(lowRank, result.lowRank())).isZero();
      data.set(before, 23, 24, 25);
      assertThat(Planted.error(sparse, result.sparse())).isZero();
    }
  }

  @Test
  void theLowRankPartMayBeWrittenOverTheData() {
    RobustTucker.defaults().decompose(data).writeTo(data, null);
    assertThat(Planted.error(clean, data)).isLessThan(1e-6);
  }

  @Test
  void everyOutlierIsListedLargestFirst() {
    double[] values = data.toArray();
    double[] expected = clean.toArray();
    List<Outlier> outliers = RobustTucker.defaults().decompose(data).outliers();
    assertThat(outliers)
        .hasSizeGreaterThan(Scores.LARGEST)
        .isSortedAccordingTo(Comparator.comparingDouble(each -> -Math.abs(each.deviation())));
    assertThat(
            outliers.stream()
                .map(Outlier::index)
                .map(at -> (at.get(0) * 25 + at.get(1)) * 26 + at.get(2))
                .sorted()
                .toList())
        .isEqualTo(
            IntStream.range(0, values.length)
                .filter(i -> values[i] != expected[i])
                .boxed()
                .toList());
  }
}
