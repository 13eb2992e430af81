package dev.thresh.apps.repair;

import static dev.thresh.apps.repair.Scenes.overwrite;
import static dev.thresh.apps.repair.Scenes.tabulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.model.Doubt;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data with unordered modes: its damage, its gaps, and what is said of the fills. */
class TableTest {
  private static final Shape SHAPE = Shape.of(20, 25, 30);

  private final SplittableRandom random = new SplittableRandom(5);
  private final Tensor truth = new Planted(1).tucker(SHAPE, 3, 3, 3);
  private final Tensor noisy = new Planted(2).noise(truth, 0.1);

  @ParameterizedTest
  @ValueSource(strings = {"exponential", "log-normal", "Cauchy", "uniform"})
  void whereNothingPredictsNothingChanges(String law) {
    Tensor table = tabulate(Shape.of(500, 12), _ -> draw(law));
    assertThat(Repair.defaults().repair(table).tensor().toArray()).isEqualTo(table.toArray());
  }

  private double draw(String law) {
    return switch (law) {
      case "exponential" -> random.nextExponential();
      case "log-normal" -> Math.exp(2 * random.nextGaussian());
      case "Cauchy" -> Math.tan(Math.PI * random.nextDouble());
      default -> random.nextInt(256);
    };
  }

  @Test
  void largeFlowsBothWaysStayAndAreDoubted() {
    double[] sizes = random.doubles(60, 1, 10).toArray();
    double[] near = random.doubles(60 * 60).toArray();
    Tensor flows =
        tabulate(
            Shape.of(60, 60),
            i ->
                sizes[i / 60] * sizes[i % 60] * random.nextGaussian(1, 0.05)
                    + (near[Math.min(i / 60, i % 60) * 60 + Math.max(i / 60, i % 60)] < 0.02
                        ? 900
                        : 0));
    Repaired repaired = Repair.defaults().repair(flows);
    assertThat(repaired.replaced()).isZero();
    assertThat(repaired.doubts()).isNotEmpty();
  }

  @Test
  void theDiagonalOfCorrelationsStays() {
    double[] loadings = random.doubles(2 * 60, -0.6, 0.6).toArray();
    Tensor correlations =
        tabulate(
            Shape.of(60, 60),
            i ->
                i / 60 == i % 60
                    ? 1
                    : loadings[i / 60] * loadings[i % 60]
                        + loadings[60 + i / 60] * loadings[60 + i % 60]
                        + 0.01 * Math.sin(Math.multiplyExact(i / 60, i % 60)));
    assertThat(Repair.defaults().repair(correlations).replaced()).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {4, 5, 10, 24})
  void sparseComponentsAreNotTakenForDamage(long seed) {
    var own = new SplittableRandom(seed);
    double[] loadings =
        own.doubles(5 * 75).map(draw -> draw < 0.3 ? own.nextExponential() : 0).toArray();
    Tensor table =
        tabulate(
            SHAPE,
            i ->
                IntStream.range(0, 5)
                    .map(r -> 75 * r)
                    .mapToDouble(r ->
                        loadings[r + i / 750]
                            * loadings[r + 20 + i / 30 % 25]
                            * loadings[r + 45 + i % 30])
                    .sum());
    assertThat(Repair.defaults().repair(table).replaced()).isLessThan(15);
  }

  @Test
  void fillsOfNoiseAreDoubted() {
    Tensor table = tabulate(Shape.of(300, 12), i -> i % 7 == 0 ? Double.NaN : draw("uniform"));
    assertThat(Repair.defaults().repair(table).doubts())
        .extracting(Doubt::kind)
        .contains(Doubt.Kind.NO_STRUCTURE, Doubt.Kind.UNSUPPORTED_FILL);
  }

  @Test
  void runsOfTenAreFound() {
    double[] values = noisy.toArray();
    IntPredicate hit = i -> i / 10 % 53 == 7;
    Repaired repaired = Repair.defaults().repair(overwrite(noisy, hit, i -> values[i] + 8));
    assertThat(repaired.replaced()).isEqualTo(entries().filter(hit).count());
    assertThat(repaired.tensor().toArray()).containsExactly(values, within(0.5));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30})
  void gapsAreFilledWithinTheNoiseAndTheIntervalsHold(int run) {
    double[] draws = random.doubles(SHAPE.size()).toArray();
    IntPredicate gap = i -> draws[i / run] < 0.6;
    Repaired repaired =
        Repair.defaults().withUncertainty(true).repair(overwrite(noisy, gap, _ -> Double.NaN));
    double[] found = repaired.tensor().toArray();
    double[] deviations = Objects.requireNonNull(repaired.uncertainty()).toArray();
    double[] signal = truth.toArray();
    double[] hidden = noisy.toArray();
    assertThat(
            entries()
                .filter(gap)
                .mapToDouble(i -> Math.abs(found[i] - signal[i]))
                .average()
                .orElseThrow())
        .isLessThan(0.04);
    long covered =
        entries()
            .filter(gap)
            .filter(i -> Math.abs(found[i] - hidden[i]) < 1.645 * deviations[i])
            .count();
    assertThat((double) covered / (double) repaired.filled()).isBetween(0.85, 0.96);
    assertThat(entries().filter(gap.negate()))
        .allMatch(i -> deviations[i] == 0 && found[i] == hidden[i]);
    assertThat(repaired.doubts()).isEmpty();
  }

  @Test
  void impulsesSideBySideInSmoothCountsAreAllFound() {
    double[] sizes = random.doubles(600, 1, 9).toArray();
    Tensor counts =
        tabulate(
            Shape.of(30, 20, 60),
            i ->
                sizes[i / 1200] * sizes[100 + i / 60 % 20] * (2 + Math.sin(i % 60 / 6.0))
                    + random.nextGaussian());
    Tensor damaged = new Planted(1).impulses(counts, 0.2);
    Tensor result = Repair.defaults().repair(damaged).tensor();
    assertThat(result.toArray()).containsExactly(counts.toArray(), within(12.0));
  }

  @Test
  void mostOfTheErrorLeavesABusySliceThatTheFitTakesForNoise() {
    double[] draws = random.doubles(700).toArray();
    Tensor counts =
        tabulate(
            Shape.of(20, 15, 80),
            i -> {
              double day = 2 + Math.sin(i % 80 / 9.0);
              double own =
                  900
                      + 700
                          * Math.sin(
                              i % 80 * (0.05 + 0.1 * draws[i / 80]) + 9 * draws[300 + i / 80]);
              return random.nextGaussian(
                  i < 1200 ? own : (20 + 50 * draws[600 + i / 1200]) * day, 4);
            });
    Tensor damaged = new Planted(1).impulses(counts, 0.1);
    Tensor result = Repair.defaults().repair(damaged).tensor();
    assertThat(Scenes.errorPerDamagedEntry(counts, damaged, result)).isLessThan(120);
  }

  @Test
  void scatteredGapsInATallTableAreNotDoubtedForOneStarvedRow() {
    var planted = new Planted(3);
    Tensor table = planted.hide(planted.noise(planted.tucker(Shape.of(2000, 10), 2, 2), 0.05), 0.1);
    Tensor starved = overwrite(table, i -> i / 10 == 77, i -> i % 10 == 0 ? 0.1 : Double.NaN);
    assertThat(Repair.defaults().repair(starved).doubts()).isEmpty();
  }

  @Test
  void anExactTableIsFilledExactly() {
    double[] sizes = random.doubles(200, 50, 99).toArray();
    Tensor table = tabulate(Shape.of(200, 6), i -> Math.rint(sizes[i / 6] * (5 + i % 6)));
    Tensor holed = overwrite(table, i -> i / 6 % 47 == 3 && i % 6 < 3, _ -> Double.NaN);
    assertThat(Repair.defaults().repair(holed).tensor().toArray())
        .containsExactly(table.toArray(), within(1.0));
  }

  @Test
  void anEmptySliceIsDoubtedAndUncertain() {
    Tensor holed = overwrite(noisy, i -> i % 30 == 4, _ -> Double.NaN);
    Repaired repaired = Repair.defaults().withUncertainty(true).repair(holed);
    assertThat(repaired.doubts()).singleElement().asString().contains("mode 2", "index 4");
    assertThat(Objects.requireNonNull(repaired.uncertainty()).get(0, 0, 4)).isGreaterThan(0.5);
  }

  @Test
  void denoisingGivesTheLowRankPart() {
    Repaired repaired = Repair.defaults().withDenoising(true).withUncertainty(true).repair(noisy);
    assertThat(Scenes.errorPerDamagedEntry(truth, noisy, repaired.tensor())).isLessThan(0.025);
    assertThat(Scenes.covered(truth, repaired)).isBetween(0.85, 0.95);
  }

  private static IntStream entries() {
    return IntStream.range(0, (int) SHAPE.size());
  }
}
