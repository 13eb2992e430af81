package dev.thresh.apps.repair;

import static dev.thresh.apps.repair.Scenes.assertLeftAlone;
import static dev.thresh.apps.repair.Scenes.assertRepaired;
import static dev.thresh.apps.repair.Scenes.overwrite;
import static dev.thresh.apps.repair.Scenes.tabulate;
import static dev.thresh.apps.repair.Scenes.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.model.Doubt;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lines, blocks and slices that hold noise or one value, and nothing of the data. */
class LostRegionsTest {
  private static final int SIDE = 96;
  private static final int COLUMNS = 12;

  private final SplittableRandom random = new SplittableRandom(13);

  @ParameterizedTest
  @ValueSource(strings = {"row", "column", "block"})
  void noiseLeavesAPicture(String where) {
    IntPredicate lost =
        switch (where) {
          case "row" -> i -> i / SIDE == 40;
          case "column" -> i -> i % SIDE == 17;
          default -> i -> i / SIDE / 10 == 3 && i % SIDE / 10 == 6;
        };
    Tensor picture = waves(SIDE, SIDE);
    assertRepaired(picture, overwrite(picture, lost, _ -> random.nextInt(256)), 10);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFrameOfNoiseOrOfOneValueIsFilled(boolean noise) {
    Tensor stack = waves(20, 40, 40);
    assertRepaired(
        stack, overwrite(stack, i -> i / 1600 == 9, _ -> noise ? random.nextInt(256) : 0), 8);
  }

  @Test
  void aRowOfZerosInSeriesIsFilled() {
    Tensor table = sensors();
    assertRepaired(table, overwrite(table, i -> i / COLUMNS == 211, _ -> 0), 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSensorThatFreezesOrGivesACodeIsFilled(boolean frozen) {
    Tensor table = sensors();
    double value = frozen ? table.get(299, 4) : -999;
    IntPredicate run = i -> i % COLUMNS == 4 && i / COLUMNS / 30 == 10;
    assertRepaired(table, overwrite(table, run, _ -> value), 1);
  }

  @Test
  void aRowOfNonsenseIsDoubted() {
    Tensor damaged = overwrite(samples(), i -> i / 30 == 77, _ -> random.nextDouble(-3, 3));
    assertThat(Repair.defaults().repair(damaged).doubts())
        .extracting(Doubt::kind)
        .contains(Doubt.Kind.TOO_MANY_OUTLIERS);
  }

  @Test
  void missingRowsMakeNoOtherRowOdd() {
    assertLeftAlone(overwrite(sensors(), i -> i / COLUMNS % 97 == 50, _ -> Double.NaN));
  }

  private static Tensor samples() {
    return new Planted(2).noise(new Planted(1).tucker(Shape.of(200, 30), 3, 3), 0.05);
  }

  private Tensor sensors() {
    return tabulate(
        Shape.of(600, COLUMNS),
        i -> {
          int hour = i / COLUMNS;
          int sensor = i % COLUMNS;
          double daily = (4 + sensor) * Math.sin(hour / 3.8 + sensor / 5.0);
          return random.nextGaussian(50 + daily + 6 * Math.sin(hour / 41.0), 0.3);
        });
  }
}
