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
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streaks, runs and blocks, whose entries predict each other, and the data that resembles them. */
class CoherentDamageTest {
  private static final int SIDE = 48;
  private static final int FRAME = SIDE * SIDE;
  private static final Shape SERIES = Shape.of(700);
  private static final Shape TABLE = Shape.of(90, 70);

  private final SplittableRandom random = new SplittableRandom(11);

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 10})
  void tracksLeaveAMovingStack(int frames) {
    Tensor stack = panned(frames);
    IntPredicate track =
        i -> {
          int row = i % FRAME / SIDE - 3 * (i / FRAME) - 4;
          return row >= 0 && row < 8 && (i % SIDE == 5 + row || i % SIDE == 36 - row / 2);
        };
    assertRepaired(stack, raise(stack, track, 150), 5);
  }

  @Test
  void hotPixelsLeaveAMovingStack() {
    Tensor stack = panned(10);
    assertRepaired(stack, raise(stack, i -> i % FRAME % 173 == 100, 120), 5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30, 900})
  void runsLeaveAVolume(int stride) {
    Tensor volume = waves(30, 30, 30);
    IntPredicate run = i -> i / stride % 30 / 10 == 1 && (i - i / stride % 30 * stride) % 67 == 5;
    assertRepaired(volume, raise(volume, run, 90), 4);
  }

  @Test
  void runsLeaveALoneSeries() {
    Tensor series = tabulate(SERIES, i -> random.nextGaussian(10 * Math.sin(i / 20.0), 0.5));
    assertRepaired(series, raise(series, CoherentDamageTest::isInRun, 8), 1.2);
  }

  @Test
  void runsThatAreAllThatASeriesShowsAreDoubtedAndKept() {
    Tensor noise = tabulate(SERIES, _ -> random.nextGaussian());
    Repaired repaired = Repair.defaults().repair(raise(noise, CoherentDamageTest::isInRun, 20));
    assertThat(repaired.replaced()).isZero();
    assertThat(repaired.doubts()).extracting(Doubt::kind).contains(Doubt.Kind.TOO_MANY_OUTLIERS);
  }

  private static boolean isInRun(int index) {
    return List.of(7, 19, 40, 58).contains(index / 10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"peaks", "schedule", "switch", "showers"})
  void aSeriesKeepsItsOwnSteps(String kind) {
    double[] heights = random.doubles(100).toArray();
    assertLeftAlone(
        tabulate(
            Shape.of(2000),
            i -> {
              double noise = random.nextGaussian(0, 0.3);
              double bump = Math.exp(-Math.pow(i % 20 - 8 - 4 * heights[i / 20], 2) / 8);
              return switch (kind) {
                case "peaks" -> (heights[i / 20] < 0.2 ? 50 * bump : 0) + noise;
                case "schedule" -> (i % 96 < 8 ? 20 : 0) + 10 * Math.sin(i / 15.0) + noise;
                case "switch" -> (heights[i / 20] < 0.5 ? 8 : 0) + noise;
                default -> heights[i / 20] < 0.5 && bump > 0.2 ? bump * Math.exp(3 * noise) : 0;
              };
            }));
  }

  @Test
  void blurredLinesThatJumpFromFrameToFrameStay() {
    assertLeftAlone(
        tabulate(
            Shape.of(8, SIDE, SIDE),
            i -> {
              double across = i / SIDE % SIDE - 5 * Math.floorDiv(i, FRAME) - 6.2;
              double along = Math.max(0, Math.abs(i % SIDE - 20) - 5);
              return random.nextGaussian(i % SIDE, 2)
                  + 300 * Math.exp(-(across * across + along * along) / 2);
            }));
  }

  @Test
  void redMarksOnAColourPictureStay() {
    double[] scene = waves(SIDE, SIDE).toArray();
    IntPredicate mark = i -> i / 3 / SIDE % 12 == 5 && i / 3 % SIDE % 16 > 5;
    assertLeftAlone(
        tabulate(
            Shape.of(SIDE, SIDE, 3),
            i ->
                mark.test(i)
                    ? (i % 3 == 0 ? 255 : 0)
                    : Math.rint(random.nextGaussian(20 + scene[i / 3] / 9, 2))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"offset", "stuck", "nonsense"})
  void blocksLeaveATable(String kind) {
    Tensor table = new Planted(2).noise(new Planted(1).tucker(TABLE, 3, 3), 0.1);
    double[] values = table.toArray();
    IntPredicate block = i -> i / 70 / 10 == 4 && i % 70 / 8 == 3;
    assertRepaired(
        table,
        overwrite(
            table,
            block,
            i ->
                switch (kind) {
                  case "offset" -> values[i] + 5;
                  case "stuck" -> 0;
                  default -> random.nextDouble(-9, 9);
                }),
        0.2);
  }

  @Test
  void theGroupsOfASortedTableStay() {
    assertLeftAlone(
        tabulate(TABLE, i -> random.nextGaussian(i / 70 / 23 == i % 70 / 18 ? 4 : 0, 0.3)));
  }

  private Tensor panned(int frames) {
    double[] scene = waves(2 * SIDE, 2 * SIDE).toArray();
    return tabulate(
        Shape.of(frames, SIDE, SIDE),
        i ->
            scene[(i / SIDE % SIDE + i / FRAME) * 2 * SIDE + i % SIDE + 2 * (i / FRAME)]
                + random.nextGaussian());
  }

  private static Tensor raise(Tensor clean, IntPredicate where, double amount) {
    double[] values = clean.toArray();
    return overwrite(clean, where, i -> values[i] + amount);
  }
}
