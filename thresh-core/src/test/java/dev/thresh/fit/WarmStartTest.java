package dev.thresh.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarmStartTest {
  private static final Shape SHAPE = Shape.of(20, 22, 24);

  private final Planted planted = new Planted(1);
  private final Tucker tucker = planted.tuckerModel(SHAPE, new int[] {2, 3, 4}, 10);
  private final Tensor data = planted.spikes(tucker.toTensor(), 0.1);

  @Test
  void theTrueTuckerModelIsKeptFromTheFirstSweeps() {
    Decomposition<Tucker> warm =
        RobustTucker.defaults().withStart(tucker).withMaxIterations(3).decompose(data);
    assertThat(Planted.error(tucker.toTensor(), warm.lowRank())).isLessThan(1e-7);
  }

  @Test
  void theTrueCpModelIsKeptFromTheFirstSweeps() {
    Cp truth = new PlantedCp(1).nonnegative(SHAPE, 3, 1);
    Tensor spiked = planted.spikes(truth.toTensor(), 0.1);
    Decomposition<Cp> warm =
        RobustCp.defaults()
            .withNonnegative(true)
            .withStart(truth)
            .withMaxIterations(3)
            .decompose(spiked);
    assertThat(Planted.error(truth.toTensor(), warm.lowRank())).isLessThan(1e-7);
  }

  @Test
  void theComponentsOfAMatrixStartItsTuckerModel() {
    Cp truth = new PlantedCp(1).correlated(Shape.of(40, 1, 50), 3, 0);
    Decomposition<Cp> warm =
        RobustCp.defaults().withStart(truth).withMaxIterations(2).decompose(truth.toTensor());
    assertThat(Planted.error(truth.toTensor(), warm.lowRank())).isLessThan(1e-7);
  }

  @Test
  void aWrongStartIsLeftBehind() {
    Tucker wrong = planted.tuckerModel(SHAPE, new int[] {5, 2, 6}, 1);
    RobustTucker solver = RobustTucker.defaults().withStart(wrong);
    for (RobustTucker each : List.of(solver, solver.withRanks(2, 3, 4))) {
      Decomposition<Tucker> result = each.decompose(data);
      assertThat(result.model().ranks()).containsExactly(2, 3, 4);
      assertThat(Planted.error(tucker.toTensor(), result.lowRank())).isLessThan(1e-6);
    }
  }

  @Test
  void aStartOfAnotherShapeOrWithNanIsRefused() {
    assertThatThrownBy(() -> RobustTucker.defaults().withStart(tucker).decompose(data.slices(0, 9)))
        .hasMessageContaining("start from is 20x22x24 but the data is 9x22x24");
    var broken =
        new Tucker(
            planted.hide(tucker.core(), 1),
            List.of(tucker.factor(0), tucker.factor(1), tucker.factor(2)));
    assertThatThrownBy(() -> RobustTucker.defaults().withStart(broken).decompose(data))
        .hasMessageContaining("not finite");
  }
}
