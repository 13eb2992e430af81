package dev.thresh.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.SliceAdder;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SummariesTest {
  @Property(seed = "1", tries = 40)
  void sliceSumsOverAnyBlocksAndTilesAreThePlainSums(
      @ForAll @Size(min = 1, max = 4) List<@IntRange(min = 1, max = 19) Integer> lengths,
      @ForAll @IntRange(min = 1, max = 9) int blocks) {
    Shape shape = Shape.of(lengths.stream().mapToInt(Integer::intValue).toArray());
    Tensor data =
        Tensor.wrap(
            Matrix.gaussian(1, (int) shape.size(), new SplittableRandom(1)).buffer(), shape);
    ModeSums sums =
        Blocks.cut(Box.whole(shape), blocks).stream()
            .map(block -> sum(data, block))
            .reduce(ModeSums::plus)
            .orElseThrow();
    for (int mode = 0; mode < shape.order(); mode++) {
      Matrix unfolded = Algebra.parallel().unfold(data, mode);
      for (int index = 0; index < shape.length(mode); index++) {
        double expected =
            Arrays.stream(unfolded.rows(index, index + 1).copy().buffer().doubles()).sum();
        assertThat(sums.total(mode, shape).get(index, 0)).isCloseTo(expected, within(1e-10));
      }
    }
  }

  @Test
  void aHugeLastModeIsSharedOutAmongTheBlocks() {
    assertThat(Blocks.of(Shape.of(60, 200_000))).allMatch(block -> block.length(1) <= 25_000);
  }

  private static ModeSums sum(Tensor data, Box block) {
    var adder = new SliceAdder(block, 1, Precision.DOUBLE);
    Buffer values = Buffer.zeros(Precision.DOUBLE, 100);
    for (Box tile : block.tiles(block.rowTile(100))) {
      data.read(tile, values);
      adder.add(0, tile, values);
    }
    return adder.sums();
  }

  @Test
  void theDeviationOfInliersSurvivesNearlyHalfOutliers() {
    var random = new SplittableRandom(1);
    var magnitudes = new Magnitudes();
    for (int i = 0; i < 50_000; i++) {
      magnitudes.add(
          random.nextDouble() < 0.45 ? random.nextDouble(1000) : 2 * random.nextGaussian());
    }
    assertThat(magnitudes.inlierDeviation()).isCloseTo(2, withinPercentage(4));
    assertThat(magnitudes.shareBelow(500)).isCloseTo(0.775, within(0.01));
    assertThat(magnitudes.quantile(0.775)).isCloseTo(500, withinPercentage(3));
  }

  @Property(seed = "2", tries = 100)
  void theSurveyOfASmallTensorIsExact(
      @ForAll @Size(min = 1, max = 40) List<@IntRange(min = -5, max = 5) Integer> numbers) {
    double[] finite = numbers.stream().mapToDouble(Integer::doubleValue).toArray();
    double[] all = Arrays.copyOf(finite, finite.length + 2);
    all[finite.length] = Double.NaN;
    all[finite.length + 1] = Double.NEGATIVE_INFINITY;
    double[] sizes =
        Arrays.stream(finite).map(Math::abs).filter(size -> size > 0).sorted().toArray();
    Arrays.sort(finite);

    Survey survey = Survey.of(Sweeper.of(Tensor.wrap(all, all.length), Workers.all()));

    assertThat(survey.observed()).isEqualTo(finite.length + 1L);
    assertThat(survey.finite()).isEqualTo(finite.length);
    assertThat(survey.median()).isEqualTo(finite[finite.length / 2]);
    assertThat(survey.unit()).isEqualTo(sizes.length == 0 ? 1 : sizes[sizes.length / 2]);
  }
}
