package dev.thresh.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.Workers;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Scores;
import dev.thresh.model.Split;
import dev.thresh.model.Tucker;
import dev.thresh.sweep.Sweeper;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FiguresTest {
  private final Planted planted = new Planted(3);

  @Test
  void aSpecimenHoldsExactlyTheEntriesOfItsLattice() {
    Tucker model = planted.tuckerModel(Shape.of(37, 50, 9, 23), new int[] {2, 3, 2, 2}, 1);
    Tensor data = planted.spikes(model.toTensor(), 0.1);
    int[][] at = {Lattice.uneven(37, 11), Lattice.even(50, 7), {8}, Lattice.even(23, 23)};
    var split = Split.byThreshold(model, 1e-9, Precision.DOUBLE);
    Specimen specimen =
        Specimen.gather(Sweeper.of(data, Workers.all()), split, List.of(new Lattice(at)))
            .getFirst();
    int place = 0;
    for (int i : at[0]) {
      for (int j : at[1]) {
        for (int k : at[3]) {
          assertThat(specimen.input().get(place++)).isEqualTo(data.get(i, j, 8, k));
        }
      }
    }
  }

  @Test
  void anOutlierAndAGapAreDrawnWhereTheyAre() throws IOException {
    Tucker model = planted.tuckerModel(Shape.of(300, 40, 50), new int[] {2, 2, 2}, 1);
    Tensor data = model.toTensor();
    data.set(1e6, 123, 7, 31);
    data.set(Double.NaN, 123, 9, 2);
    Gallery along =
        figures(data, model).galleries().stream()
            .filter(g -> g.mode() == 0)
            .findAny()
            .orElseThrow();
    Gallery.Slice worst =
        along.slices().stream().filter(slice -> slice.index() == 123).findAny().orElseThrow();
    assertThat(decode(worst, 0).getSample(2, 9, 0)).isEqualTo(Shades.MISSING);
    assertThat(decode(worst, 2).getSample(31, 7, 0)).isEqualTo(255);
    assertThat(decode(worst, 2).getSample(7, 31, 0)).isEqualTo(128);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e-200, 1e200})
  void aSampledSpectrumIsNearTheTrueOneAndFallsAtTheRank(double unit) {
    Tucker model = planted.tuckerModel(Shape.of(200, 60, 70), new int[] {4, 5, 6}, 1);
    double largest = Algebra.parallel().spectrum(model.toTensor(), 0).values()[0];
    Tensor core = Tensor.copyOf(model.core().scaled(unit), model.core().type());
    var scaled = new Tucker(core, List.of(model.factor(0), model.factor(1), model.factor(2)));
    Chart chart =
        figures(planted.spikes(scaled.toTensor(), 0.1), scaled, unit).spectra().getFirst();
    List<Double> cleaned = chart.lines().getFirst().values();
    assertThat(chart.rank()).isEqualTo(4);
    assertThat(cleaned.get(0) / unit).isCloseTo(largest, withinPercentage(25));
    assertThat(cleaned.get(3)).isGreaterThan(1e5 * cleaned.get(4));
  }

  /** Noise in all three parts, which no picture format can shrink. */
  @ParameterizedTest
  @CsvSource({
    "ARRAY, 1",
    "ARRAY, 5000",
    "ARRAY, 30000x1x7",
    "ARRAY, 2x3x2x3x2x3x2x3x2x3",
    "ARRAY, 210x210x210",
    "PICTURE, 1100x1200x4",
    "PICTURE, 1x1x3",
    "FRAMES, 1x40x50x3",
    "FRAMES, 9x1x50"
  })
  void anyShapeIsDrawnWithinTheLimit(Layout layout, String lengths) {
    Shape shape =
        Shape.of(Arrays.stream(lengths.split("x", -1)).mapToInt(Integer::parseInt).toArray());
    float[] values = new float[(int) shape.size()];
    var random = new SplittableRandom(1);
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
    Tensor noise = Tensor.wrap(values, shape.lengths());
    var split = new Split.Stored(noise, noise, Precision.SINGLE);
    Figures figures = figures(noise, split, Metadata.NONE.withLayout(layout), null);
    assertThat(figures.galleries()).isNotEmpty().noneMatch(each -> each.slices().isEmpty());
    assertThat(figures.galleries().stream().mapToLong(Gallery::bytes).sum()).isLessThan(9_000_000);
  }

  @Test
  void aLongLineKeepsItsPeak() {
    var line = Chart.Line.of("spike", 1_000_000, i -> i == 654_321 ? -9 : 1);
    assertThat(line.positions()).hasSize(400).contains(654_321).isSorted();
  }

  private static Figures figures(Tensor data, Tucker model) {
    return figures(data, model, 1);
  }

  private static Figures figures(Tensor data, Tucker model, double unit) {
    var split = Split.byThreshold(model, 1e-9 * unit, Precision.DOUBLE);
    return figures(data, split, Metadata.NONE, model);
  }

  private static Figures figures(Tensor data, Split split, Metadata metadata, Tucker model) {
    Sweeper sweeper = Sweeper.of(data, Workers.all());
    var names = new Names(data.shape(), metadata);
    List<Ranking> rankings = Ranking.of(Scores.of(sweeper, split), names);
    return Figures.of(sweeper, split, names, rankings, model, Workers.all());
  }

  private static Raster decode(Gallery.Slice slice, int part) throws IOException {
    byte[] png = slice.pictures().get(part);
    return ImageIO.read(new ByteArrayInputStream(png)).getRaster();
  }
}
