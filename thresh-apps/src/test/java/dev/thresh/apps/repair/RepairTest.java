package dev.thresh.apps.repair;

import static dev.thresh.apps.repair.Scenes.overwrite;
import static dev.thresh.apps.repair.Scenes.tabulate;
import static dev.thresh.apps.repair.Scenes.waves;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What callers are promised, whatever the data. */
class RepairTest {
  private static final Tensor CLEAN = waves(40, 50, 3);
  private static final int SPIKE = 3001;

  @ParameterizedTest
  @EnumSource(names = {"UINT8", "INT16", "UINT32", "INT64", "FLOAT16", "FLOAT32", "FLOAT64"})
  void onlyTheBytesOfTheBadEntryChange(ElementType type) {
    MemorySegment memory = MemorySegment.ofArray(new byte[40 * 50 * 3 * type.bytes()]);
    Tensor data = Tensor.wrap(memory, type, ByteOrder.BIG_ENDIAN, CLEAN.shape());
    Tensor.copy(overwrite(CLEAN, i -> i == SPIKE, _ -> 0), data, Workers.all());
    Repaired repaired = Repair.defaults().repair(data);
    Tensor result = repaired.tensor();
    assertThat(result.type()).isEqualTo(type);
    assertThat(result.toArray()[SPIKE]).isCloseTo(CLEAN.toArray()[SPIKE], within(5.0));
    assertThat(data.toArray()[SPIKE]).isZero();
    assertThat(repaired.replaced()).isOne();
    result.memory().asSlice((long) SPIKE * type.bytes(), type.bytes()).fill((byte) 0);
    assertThat(result.memory().mismatch(memory)).isEqualTo(-1);
  }

  @Test
  void theResultDoesNotDependOnTheThreads() {
    var planted = new Planted(1);
    Tensor data = planted.hide(planted.impulses(waves(40, 41, 42), 0.2), 0.1);
    assertThat(Repair.defaults().withThreads(5).repair(data).tensor().toArray())
        .isEqualTo(Repair.defaults().withThreads(1).repair(data).tensor().toArray());
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-200, 1e200})
  void theUnitsAndTheOriginDoNotMatter(double unit) {
    double[] values = overwrite(CLEAN, i -> i % 97 == 0, _ -> 400).toArray();
    Tensor data = tabulate(CLEAN.shape(), i -> (values[i] - 1e9) * unit);
    double[] result = Repair.defaults().repair(data).tensor().toArray();
    Arrays.setAll(result, i -> result[i] / unit + 1e9);
    assertThat(result).containsExactly(CLEAN.toArray(), within(6.0));
  }

  @Test
  void outliersBetweenTheLevelsDoNotHideTheStep() {
    assertThat(Levels.of(new Planted(1).impulses(CLEAN, 0.2), 4096).step()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"6, 10", "8, 5"})
  void theWindowsOfManyShortModesHardlyOverlap(int order, int length) {
    var grid = new Grid(Shape.of(IntStream.range(0, order).map(_ -> length).toArray()));
    double cover = 1;
    for (int stretch : Cuts.lengths(grid)) {
      cover *= (double) Math.ceilDiv(length, stretch) * stretch / length;
    }
    assertThat(cover).isLessThan(2);
  }

  @Test
  void aLoneSpikeOnAConstantIsRemoved() {
    Tensor data = tabulate(Shape.of(20, 20, 20), i -> i == SPIKE ? 1000 : 1);
    assertThat(Repair.defaults().repair(data).tensor().toArray()).containsOnly(1);
  }

  @Property(tries = 40, seed = "1")
  void anyShapeComesBackFinite(
      @ForAll @Size(min = 1, max = 5) List<@IntRange(min = 1, max = 6) Integer> lengths,
      @ForAll long seed) {
    Tensor clean = waves(lengths.stream().mapToInt(Integer::intValue).toArray());
    Tensor data = overwrite(new Planted(seed).hide(clean, 0.3), i -> i == 0, _ -> 100);
    Repaired repaired = Repair.defaults().repair(data);
    assertThat(Arrays.stream(repaired.tensor().toArray())).allMatch(v -> v >= 0 && v < 300);
    assertThat(repaired.filled())
        .isEqualTo(Arrays.stream(data.toArray()).filter(Double::isNaN).count());
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "7", "300", "2x2", "40x3", "3x40x40", "30x1x30", "9x10x11x2"})
  void anyShapeIsDenoisedToFiniteValuesAndAConstantStays(String shape) {
    int[] lengths = Arrays.stream(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    Repair repair = Repair.defaults().withDenoising(true).withUncertainty(true);
    Repaired repaired = repair.repair(overwrite(waves(lengths), i -> i % 5 == 3, _ -> Double.NaN));
    assertThat(Arrays.stream(repaired.tensor().toArray())).allMatch(v -> v >= 0 && v < 300);
    assertThat(Arrays.stream(Objects.requireNonNull(repaired.uncertainty()).toArray()))
        .allMatch(Double::isFinite);
    Tensor constant = tabulate(Shape.of(lengths), i -> i == 3 ? Double.NaN : 7);
    assertThat(repair.repair(constant).tensor().toArray()).containsOnly(7);
  }

  @Test
  void knownDamageIsReplacedEvenIfItLooksSoundAndMayOmitTheColours() {
    double[] clean = CLEAN.toArray();
    Tensor stained = overwrite(CLEAN, i -> i / 3 / 50 == 20, i -> clean[i] + 6);
    Tensor marks = tabulate(Shape.of(40, 50), i -> i / 50 == 20 ? 1 : 0);
    Tensor result = Repair.defaults().repair(stained, marks).tensor();
    assertThat(Scenes.errorPerDamagedEntry(CLEAN, stained, result)).isLessThan(2);
  }

  @Test
  void theChangesAreTheInputLessTheResult() {
    Tensor data = overwrite(CLEAN, i -> i == 7 || i == SPIKE, i -> i == 7 ? Double.NaN : 5000);
    Repaired repaired = Repair.defaults().repair(data);
    double[] expected = new double[data.toArray().length];
    expected[7] = Double.NaN;
    expected[SPIKE] = 5000 - repaired.tensor().toArray()[SPIKE];
    assertThat(Tensor.copyOf(repaired.outliers(), ElementType.FLOAT64).toArray())
        .isEqualTo(expected);
    Arrays.setAll(expected, i -> i == 7 || i == SPIKE ? 255 : 0);
    assertThat(Tensor.copyOf(repaired.changed(), ElementType.UINT8).toArray()).isEqualTo(expected);
  }

  @Test
  void refusesDataWithNothingToGoOnAndMarksThatDoNotFit() {
    Repair repair = Repair.defaults();
    assertThatThrownBy(() -> repair.repair(tabulate(Shape.of(5, 6), _ -> Double.NaN)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("every entry");
    assertThatThrownBy(() -> repair.repair(CLEAN, waves(50, 40))).hasMessageContaining("no way");
    assertThatThrownBy(() -> repair.repair(waves(6, 6, 6), waves(6, 6)))
        .hasMessageContaining("several ways");
  }

  @Test
  void piecesRepairAsTheWholeDoesAndCountEachEntryOnce() {
    Tensor clean = waves(150, 170);
    var planted = new Planted(2);
    Tensor data = planted.hide(planted.impulses(clean, 0.05), 0.05);
    List<Double> shares = new ArrayList<>();
    Repaired repaired =
        Repair.defaults()
            .withMemory(2_500_000, Allocator.memory())
            .withListener(shares::add)
            .repair(data);
    assertThat(Scenes.errorPerDamagedEntry(clean, data, repaired.tensor())).isLessThan(3);
    assertThat(repaired.filled())
        .isEqualTo(Arrays.stream(data.toArray()).filter(Double::isNaN).count());
    assertThat(shares).isSorted().hasSizeGreaterThan(40).endsWith(1.0);
  }

  @Test
  void aPieceOfBackgroundIsRepairedAsPartOfThePicture() {
    Tensor clean = overwrite(waves(200, 200), i -> i / 200 < 70, _ -> 0);
    Tensor data = new Planted(2).impulses(clean, 0.1);
    Tensor result =
        Repair.defaults().withMemory(1_500_000, Allocator.memory()).repair(data).tensor();
    assertThat(Scenes.errorPerDamagedEntry(clean, data, result)).isLessThan(20);
  }

  @Test
  void reportsProgressAndCanBeCancelled() {
    List<Double> shares = new ArrayList<>();
    Repair.defaults().withListener(shares::add).repair(CLEAN);
    assertThat(shares).isSorted().endsWith(1.0);
    Repair interrupted = Repair.defaults().withListener(_ -> Thread.currentThread().interrupt());
    assertThatThrownBy(() -> interrupted.repair(CLEAN)).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
