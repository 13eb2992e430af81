package dev.thresh.apps.repair;

import static dev.thresh.apps.repair.Scenes.assertLeftAlone;
import static dev.thresh.apps.repair.Scenes.assertRepaired;
import static dev.thresh.apps.repair.Scenes.overwrite;
import static dev.thresh.apps.repair.Scenes.tabulate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.model.Doubt;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Series that rest, saturate or wrap, which a smooth model predicts badly. */
class SeriesTest {
  private static final int HOURS = 1500;

  private final SplittableRandom random = new SplittableRandom(17);

  @ParameterizedTest
  @CsvSource({
    "rain, 1",
    "rain, 6",
    "solar, 1",
    "solar, 6",
    "wind, 1",
    "wind, 6",
    "direction, 1",
    "direction, 6"
  })
  void weatherStays(String kind, int stations) {
    double[] weather = drift(0.95);
    double[][] local = new double[stations][];
    for (int station = 0; station < stations; station++) {
      local[station] = drift(0.7);
    }
    Tensor clean =
        tabulate(
            Shape.of(HOURS, stations),
            i -> {
              int hour = i / stations;
              return reading(kind, hour, 0.9 * weather[hour] + 0.4 * local[i % stations][hour]);
            });
    assertThat(Repair.defaults().repair(clean).replaced())
        .isLessThan(kind.equals("rain") ? 1 : HOURS * stations / 500);
  }

  @ParameterizedTest
  @CsvSource({"bursts, 1", "bursts, 3", "delays, 1", "delays, 3", "steps, 40", "floods, 6"})
  void skewedSeriesStay(String kind, int stations) {
    double[] state = drift(0.95);
    double[] flow = new double[stations];
    Tensor clean =
        tabulate(
            Shape.of(HOURS, stations),
            i -> {
              double now = state[i / stations];
              flow[i % stations] = 0.85 * flow[i % stations] + reading("rain", 0, now);
              return switch (kind) {
                case "bursts" -> Math.rint(10 * Math.exp(now) * random.nextExponential());
                case "delays" -> 20 + 3 * now + 5 / Math.sqrt(random.nextDouble());
                case "steps" ->
                    random.nextDouble() < 0.6 && now > 0.3
                        ? Math.rint(60 * random.nextExponential())
                        : 0;
                default -> 2 + i % stations + flow[i % stations];
              };
            });
    assertThat(Repair.defaults().repair(clean).replaced()).isLessThan(HOURS * stations / 1000 + 2);
  }

  private double reading(String kind, int hour, double state) {
    return switch (kind) {
      case "rain" -> state > 0.8 ? Math.rint(20 * (state - 0.8) * random.nextExponential()) : 0;
      case "solar" -> Math.max(0, -Math.cos(hour * Math.PI / 12)) * 800 / (1 + Math.exp(-state));
      case "wind" -> Math.clamp(Math.pow(1 + state / 2, 3) - 0.1, 0, 2);
      default -> Math.floorMod(Math.round(340 + 50 * state), 360);
    };
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 12})
  void spikesLeaveALoneSeries(int count) {
    double[] level = drift(0.99);
    Tensor clean = tabulate(Shape.of(HOURS), i -> random.nextGaussian(20 + 3 * level[i], 0.2));
    assertRepaired(
        clean, overwrite(clean, i -> i % (HOURS / count) == 61, i -> 35 + 3 * level[i]), 1.5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void machinesThatSwitchOffStay(int machines) {
    boolean[] off = new boolean[machines];
    double[] load = drift(0.9);
    Tensor power =
        tabulate(
            Shape.of(HOURS, machines),
            i -> {
              off[i % machines] ^= random.nextDouble() < (off[i % machines] ? 0.15 : 0.015);
              return off[i % machines] ? 0 : random.nextGaussian(50 + 3 * load[i / machines], 1);
            });
    assertThat(Repair.defaults().repair(power).replaced()).isZero();
  }

  @Test
  void spikesLeaveSeriesThatAreZeroForJustUnderHalfOfTheTime() {
    double[] weather = drift(0.95);
    Tensor clean =
        tabulate(
            Shape.of(HOURS, 15),
            i -> reading("solar", i / 15, random.nextGaussian(weather[i / 15], 0.2)));
    assertRepaired(
        clean,
        overwrite(clean, _ -> random.nextDouble() < 0.01, _ -> random.nextDouble(1500, 3000)),
        60);
  }

  @ParameterizedTest
  @CsvSource({"-999, 1, 0.3", "-99, 40, 0.25", "9999, 5, 0.6"})
  void aCommonCodeIsFilled(double code, int length, double share) {
    double[] level = drift(0.99);
    Tensor clean =
        tabulate(Shape.of(HOURS, 6), i -> random.nextGaussian(20 + i % 6 + 3 * level[i / 6], 0.2));
    double[] draws = random.doubles(6L * HOURS).toArray();
    Tensor coded =
        overwrite(clean, i -> i % 6 < 2 && draws[i / 6 / length * 6 + i % 6] < share, _ -> code);
    assertRepaired(clean, coded, 1);
  }

  @Test
  void aCommonTimeOutIsKeptAndDoubted() {
    Tensor latency =
        tabulate(Shape.of(HOURS, 1), i -> i / 50 % 3 == 0 ? 60 : random.nextDouble(1, 10));
    Repaired repaired = Repair.defaults().repair(latency);
    assertThat(repaired.replaced()).isZero();
    assertThat(repaired.doubts()).extracting(Doubt::kind).contains(Doubt.Kind.TOO_MANY_OUTLIERS);
  }

  @Test
  void heartbeatsStay() {
    Tensor leads =
        tabulate(
            Shape.of(HOURS, 3),
            i -> random.nextGaussian((1 + i % 3) * Math.exp(-Math.pow(i / 3 % 71 - 30, 2)), 0.02));
    assertThat(Repair.defaults().repair(leads).replaced()).isZero();
  }

  @Test
  void aMarketThatClosesStays() {
    double[] price = drift(0.99);
    assertLeftAlone(tabulate(Shape.of(HOURS), i -> 90 + price[i - Math.max(0, i % 24 - 8)]));
  }

  /** An autoregression of unit variance. */
  private double[] drift(double memory) {
    double[] values = new double[HOURS];
    for (int i = 1; i < HOURS; i++) {
      values[i] = random.nextGaussian(memory * values[i - 1], Math.sqrt(1 - memory * memory));
    }
    return values;
  }
}
