package dev.thresh.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.Workers;
import dev.thresh.io.Axis;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Scores;
import dev.thresh.model.Tucker;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a page is given of a tensor. */
class ViewerTest {
  private final Planted planted = new Planted(3);

  @Test
  void aSampleHoldsExactlyTheEntriesOfItsLattice() {
    Tucker model = planted.tuckerModel(Shape.of(37, 50, 9, 23), new int[] {2, 3, 2, 2}, 1);
    Tensor data = planted.spikes(model.toTensor(), 0.1);
    Lattice lattice = Lattice.sample(data.shape(), 1, 11, 200);
    Specimen specimen = gather(data, model, 1e-9, lattice);
    int[][] at = lattice.starts();
    int place = 0;
    for (int i : at[0]) {
      for (int j : at[1]) {
        for (int k : at[2]) {
          for (int l : at[3]) {
            assertThat(specimen.input().get(place++)).isEqualTo(data.get(i, j, k, l));
          }
        }
      }
    }
    assertThat(place).isGreaterThan(1500);
  }

  /** The cells straddle the blocks of the sweep. */
  @Test
  void aCellKeepsItsLargestOutlierOrElseAGapOrElseItsFirstEntry() {
    Tucker model = planted.tuckerModel(Shape.of(700, 900), new int[] {2, 2}, 1);
    Tensor clean = model.toTensor();
    Tensor data = planted.spikes(clean, 0.01);
    var random = new SplittableRandom(1);
    for (int i = 0; i < 5000; i++) {
      data.set(Double.NaN, random.nextInt(700), random.nextInt(900));
    }
    Specimen specimen =
        gather(data, model, 1e-9, Lattice.over(Box.whole(data.shape()), new int[] {11, 13}));
    double[] expected = new double[64 * 70];
    double[] claims = new double[expected.length];
    for (int y = 0; y < 700; y++) {
      for (int x = 0; x < 900; x++) {
        double value = data.get(y, x);
        double claim = Double.isNaN(value) ? 1e-20 : Math.abs(value - clean.get(y, x)) + 1e-30;
        int cell = y / 11 * 70 + x / 13;
        if (claim > claims[cell]) {
          claims[cell] = claim;
          expected[cell] = value;
        }
      }
    }
    assertThat(Arrays.equals(specimen.input().doubles(), expected)).isTrue();
    assertThat(IntStream.range(0, expected.length).map(specimen::state).distinct()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e-200, 1e200})
  void aSampledSpectrumIsNearTheTrueOneAndFallsAtTheRank(double unit) {
    Tucker model = planted.tuckerModel(Shape.of(200, 60, 70), new int[] {4, 5, 6}, 1);
    double largest = Algebra.parallel().spectrum(model.toTensor(), 0).values()[0];
    Tensor core = Tensor.copyOf(model.core().scaled(unit), model.core().type());
    var scaled = new Tucker(core, List.of(model.factor(0), model.factor(1), model.factor(2)));
    Tensor data = planted.spikes(scaled.toTensor(), 0.1);
    Lattice lattice = ModeCharts.lattice(data.shape(), 0, scaled);
    Specimen specimen = gather(data, scaled, 1e-9 * unit, lattice);
    var names = new Names(data.shape(), Metadata.NONE);
    ModeCharts charts = ModeCharts.of(0, lattice, specimen, names, scaled);
    assertThat(charts.factors().title()).isEqualTo("mode 0: the first 3 of 4");
    Chart chart = charts.spectrum();
    DoubleBuffer cleaned = chart.lines().getFirst().values();
    assertThat(chart.marks()).containsExactly(new Chart.Mark(4, 4, "rank 4"));
    assertThat(cleaned.get(0) / unit).isCloseTo(largest, withinPercentage(25));
    assertThat(cleaned.get(3)).isGreaterThan(1e5 * cleaned.get(4));
  }

  /** Outliers everywhere, and on an array's first mode the labels that take most room. */
  @ParameterizedTest
  @CsvSource({
    "ARRAY, 1",
    "ARRAY, 5000",
    "ARRAY, 30000x1x7",
    "ARRAY, 2x3x2x3x2x3x2x3x2x3",
    "ARRAY, 7x6x7x6x7x6x7",
    "ARRAY, 2000x55x55",
    "PICTURE, 1100x1400x4",
    "PICTURE, 1x1x3",
    "FRAMES, 1x40x50x3",
    "FRAMES, 9x1x50"
  })
  void anyShapeFitsTheLimitWithAPictureOfEveryPlace(
      Layout layout, String lengths, @TempDir Path folder) throws IOException {
    Shape shape =
        Shape.of(Arrays.stream(lengths.split("x", -1)).mapToInt(Integer::parseInt).toArray());
    float[] values = new float[(int) shape.size()];
    var random = new SplittableRandom(1);
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
    Tensor noise = Tensor.wrap(values, shape.lengths());
    Metadata metadata = Metadata.NONE.withLayout(layout);
    if (layout == Layout.ARRAY) {
      List<String> labels =
          IntStream.range(0, shape.length(0)).mapToObj(i -> "<".repeat(130) + i).toList();
      metadata = metadata.withAxis(0, new Axis("first", labels));
    }
    var split = new Split.Stored(noise, noise, Precision.SINGLE);
    Sweeper data = Sweeper.of(noise, Workers.all());
    Scores scores = Scores.of(data, split);
    var sightings = new Sightings(scores, metadata);
    sightings.clumps(scores, 0, _ -> List.of());
    for (int mode = 0; mode < shape.order(); mode++) {
      sightings.slice(mode, shape.length(mode) - 1);
    }
    var terms = new Viewer.Terms(List.of(), "", "", "", false);
    Viewer viewer = Viewer.gather(terms, data, split, sightings, List.of(), Workers.all()).viewer();
    assertThat(sightings.places())
        .isNotEmpty()
        .allMatch(place -> viewer.excerpts().stream().anyMatch(each -> holds(each, place)));

    Path page = folder.resolve("report.html");
    new Report("", Map.of(), List.of(), viewer, List.of())
        .write(page, new Origin(page, "", "", new Warnings()), sightings.names());
    // The rest is for charts and tables.
    assertThat(Files.size(page)).isLessThan(8_800_000);
  }

  @Test
  void aLongLineKeepsItsPeakAndItsTrough() {
    var names = new Names(Shape.of(1_000_000), Metadata.NONE);
    var axis = Chart.Axis.along(names, 0, 400, i -> i == 654_321 ? 9 : i == 654_400 ? -9 : i % 7);
    assertThat(axis.positions()).hasSize(400).contains(654_321, 654_400).isSorted();
  }

  @ParameterizedTest
  @CsvSource({
    "1043, 140.237, 1043, 140",
    "1000000.9, 1000000.1, 1000000.9, 1000000.1",
    "3e-200, 1.23456e-200, 3e-200, 1.23e-200",
    "Infinity, -2, ∞, -2"
  })
  void twoValuesGetTheDigitsThatTellThemApart(double a, double b, String first, String second) {
    assertThat(Phrasing.beside(a, b)).isEqualTo(first);
    assertThat(Phrasing.beside(b, a)).isEqualTo(second);
  }

  private static boolean holds(Excerpt excerpt, Place place) {
    return (excerpt.view() == View.NONE || excerpt.view() == place.view())
        && IntStream.range(0, place.at().size())
            .allMatch(mode -> {
              int past = place.at().get(mode) - excerpt.from()[mode];
              return past >= 0 && past / excerpt.widths()[mode] < excerpt.counts()[mode];
            });
  }

  private static Specimen gather(Tensor data, Tucker model, double threshold, Lattice lattice) {
    var split = Split.byThreshold(model, threshold, Precision.DOUBLE);
    return Specimen.gather(Sweeper.of(data, Workers.all()), split, List.of(lattice)).getFirst();
  }
}
