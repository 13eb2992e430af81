package dev.thresh.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CrossTest {
  private static final Shape SHAPE = Shape.of(20, 24, 28);

  private final Planted planted = new Planted(1);
  private final Tensor spikes = planted.spikes(planted.noise(zeros(), 1), 0.05, -8, 8);

  private static Tensor zeros() {
    return Tensor.zeros(SHAPE, Precision.DOUBLE);
  }

  private static Optional<Separable> find(Tensor data) {
    var nothing = Tucker.hosvd(zeros(), new int[] {1, 1, 1}, Algebra.parallel());
    Split split = Split.byThreshold(nothing, 5, Precision.DOUBLE);
    return Cross.find(Sweeper.of(data, Workers.all()), split, 1, Double.MAX_VALUE);
  }

  private static double loading(int index) {
    return index % 7 == 3 ? 2 + index / 10.0 : 0;
  }

  @Test
  void findsATermOfAFewDozenEntriesAmongHundredsOfSpikes() {
    double[] term = new double[(int) SHAPE.size()];
    Arrays.setAll(term, i -> loading(i / 672) * loading(i / 28 % 24) * loading(i % 28));
    double[] values = spikes.toArray();
    Arrays.setAll(values, i -> term[i] == 0 ? values[i] : term[i]);

    Separable found = find(Tensor.wrap(values, SHAPE.lengths())).orElseThrow();

    assertThat(found.over(Box.whole(SHAPE), 0, SHAPE.order(), Precision.DOUBLE).doubles())
        .containsExactly(term, within(1e-9));
  }

  @Test
  void findsNothingAmongSpikesAlone() {
    assertThat(find(spikes)).isEmpty();
  }
}
