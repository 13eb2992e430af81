package dev.thresh.solve.tucker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import org.junit.jupiter.api.Test;

class LoneSlicesTest {
  private final Planted planted = new Planted(1);

  @Test
  void aColumnWithADirectionOfItsOwnIsCleared() {
    Tensor table = planted.tucker(Shape.of(60, 40), 3, 3);
    Box column = Box.whole(table.shape()).with(1, 7, 8);
    table.write(column, planted.noise(table.crop(column), 1).toBuffer(Precision.DOUBLE));

    LoneSlices lone = LoneSlices.of(Tucker.hosvd(table));

    table.write(column, Buffer.zeros(Precision.DOUBLE, column.count()));
    assertThat(lone.ranks().lengths()).containsExactly(4, 3);
    assertThat(Planted.error(table, lone.cleared().toTensor())).isLessThan(1e-7);
  }

  @Test
  void aModeAtFullRankHasNone() {
    Tucker model = planted.tuckerModel(Shape.of(5, 30, 30), new int[] {5, 4, 4}, 1);
    assertThat(LoneSlices.of(model).share()).isZero();
  }

  @Test
  void aSliceThatTrulyDiffersKeepsItsDirection() {
    Tensor truth = planted.tucker(Shape.of(30, 40, 50), 3, 3, 3);
    Box slice = Box.whole(truth.shape()).with(0, 4, 5);
    truth.write(slice, planted.tucker(slice.shape(), 1, 2, 2).toBuffer(Precision.DOUBLE));
    Decomposition<Tucker> result =
        RobustTucker.defaults().decompose(planted.spikes(planted.noise(truth, 0.01), 0.1));
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(0.003);
  }
}
