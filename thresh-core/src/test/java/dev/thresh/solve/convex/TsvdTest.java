package dev.thresh.solve.convex;

import static dev.thresh.solve.Gaussian.gaussian;
import static dev.thresh.solve.convex.ConvexOracle.parameter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tubal;
import dev.thresh.solve.Settings;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

final class TsvdTest {
  private final Planted planted = new Planted(11);

  @Property(tries = 15, seed = "1")
  void minimisesTheTubalNuclearNorm(
      @ForAll @IntRange(min = 1, max = 9) int height,
      @ForAll @IntRange(min = 1, max = 9) int width,
      @ForAll @IntRange(min = 1, max = 6) int depth) {
    Tensor data = gaussian(1, height, width, depth);
    double eta = 1.3 / Math.sqrt(Math.max(height, width) * depth);

    Decomposition<Tubal> result = Tsvd.defaults().withEta(eta).decompose(data);

    Tensor low = result.lowRank();
    double reached = ConvexOracle.tubalNorm(low) + eta * ConvexOracle.distance(data, low);
    assertThat(parameter(result, "objective")).isCloseTo(reached, withinPercentage(1e-3));
    assertThat(parameter(result, "duality_gap")).isLessThan(1e-3);
  }

  @Property(tries = 15, seed = "2")
  void modelIsTheCircularConvolutionOfItsFactors(
      @ForAll @IntRange(min = 1, max = 5) int height,
      @ForAll @IntRange(min = 1, max = 5) int width,
      @ForAll @IntRange(min = 1, max = 6) int depth) {
    Tensor left = gaussian(1, height, 2, depth);
    Tensor tubes = gaussian(2, 2, depth);
    Tensor right = gaussian(3, width, 2, depth);
    Shape shape = Shape.of(height, width, depth);
    double[] expected = new double[(int) shape.size()];
    for (int at = 0; at < expected.length; at++) {
      for (int term = 0; term < 2 * depth * depth; term++) {
        int r = term % 2;
        int p = term / 2 % depth;
        int q = term / 2 / depth;
        expected[at] +=
            left.get(at / depth / width, r, p)
                * tubes.get(r, q)
                * right.get(at / depth % width, r, Math.floorMod(p + q - at % depth, depth));
      }
    }

    Tensor actual = new Tubal(shape, left, tubes, right).toTensor();

    assertThat(actual.toArray()).containsExactly(expected, within(1e-10));
  }

  @Test
  void rebuildsAnyBoxOfTheModel() {
    Shape shape = Shape.of(70, 90, 12);
    var model =
        new Tubal(shape, gaussian(1, 70, 2, 12), gaussian(2, 2, 12), gaussian(3, 90, 2, 12));
    Box box = Box.at(new int[] {5, 20, 3}, Shape.of(60, 65, 4));
    Tensor part = Tensor.zeros(box.shape(), Precision.DOUBLE);

    model.writeTo(box, part, Precision.DOUBLE, Settings.defaults().workers());

    assertThat(Planted.error(model.toTensor().crop(box), part)).isLessThan(1e-12);
  }

  @Test
  void recoversTubalRanksThatNoUnfoldingShows() {
    Shape shape = Shape.of(40, 44, 16);
    Tensor tubes = Tensor.zeros(Shape.of(3, 16), Precision.DOUBLE);
    for (int r = 0; r < 3; r++) {
      tubes.set(1, r, 0);
    }
    Tensor truth =
        new Tubal(shape, gaussian(1, 40, 3, 16), tubes, gaussian(2, 44, 3, 16)).toTensor();

    Decomposition<Tubal> result = Tsvd.defaults().decompose(planted.spikes(truth, 0.1));

    assertThat(result.model().ranks()).containsExactly(3);
    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-6);
    assertThat(Planted.error(truth, result.model().toTensor())).isLessThan(1e-6);
    // Each of the three lateral slices of an orthonormal factor has unit norm.
    assertThat(Arrays.stream(result.model().left().toArray()).map(x -> x * x).sum())
        .isCloseTo(3, within(1e-10));
  }

  @Test
  void isPursuitOnMatrices() {
    Tensor data = planted.noise(planted.spikes(planted.tucker(Shape.of(30, 20), 2, 2), 0.1), 0.05);

    Tensor low = Tsvd.defaults().decompose(data).lowRank();

    assertThat(Planted.error(Snn.defaults().decompose(data).lowRank(), low)).isLessThan(1e-6);
  }

  @Test
  void cutsAtTheGivenRank() {
    Tensor data = planted.tucker(Shape.of(12, 14, 5), 4, 4, 3);

    Decomposition<Tubal> result = Tsvd.defaults().withRank(2).decompose(data);

    assertThat(result.model().ranks()).containsExactly(2);
    assertThat(Planted.error(result.model().toTensor(), result.lowRank())).isLessThan(1e-12);
  }

  @Test
  void refusesTubesPastItsLimit() {
    Tensor data = Tensor.zeros(Shape.of(2, 2, 4097), Precision.SINGLE);

    assertThatThrownBy(() -> Tsvd.defaults().decompose(data))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("4096");
  }

  @Test
  void reachesTheMinimumWhileFollowingOnlyTheLeadingVectors() {
    Tensor data = planted.spikes(planted.tucker(Shape.of(64, 56, 5), 4, 4, 3), 0.1);
    double eta = 0.05;

    Decomposition<Tubal> result = Tsvd.defaults().withEta(eta).decompose(data);

    Tensor low = result.lowRank();
    double reached = ConvexOracle.tubalNorm(low) + eta * ConvexOracle.distance(data, low);
    assertThat(result.diagnostics().history().getLast().ranks().getFirst()).isLessThan(12);
    assertThat(parameter(result, "objective")).isCloseTo(reached, withinPercentage(1e-3));
    assertThat(parameter(result, "duality_gap")).isLessThan(1e-3);
  }
}
