package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.io.ModelFile;
import dev.thresh.io.Tensors;
import dev.thresh.noise.Noise;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the files of a decomposition say about noise, outliers and doubts. */
class MeasuredResultsTest {
  @TempDir Path folder;

  @Test
  void outliersAndTheSavedNoiseAreInEachColumnsOwnUnit() throws IOException {
    var random = new SplittableRandom(1);
    double[] values = new Planted(1).tucker(Shape.of(40, 50, 6), 2, 2, 2).toArray();
    Arrays.setAll(values, i -> (values[i] + 0.1 * random.nextGaussian()) * (i % 6 == 5 ? 1000 : 1));
    Tensor data = Tensor.wrap(values, 40, 50, 6);
    data.set(data.get(3, 4, 0) + 5, 3, 4, 0);
    data.set(data.get(7, 8, 5) + 2000, 7, 8, 5);

    String summary = decompose("in.npy", data);

    List<String> rows = Files.readAllLines(folder.resolve("out/outliers.csv"));
    assertThat(rows.getFirst()).isEqualTo("mode_0,mode_1,mode_2,observed,expected,deviation");
    assertThat(rows.get(1)).startsWith("3,4,0,");
    assertThat(rows.get(2)).startsWith("7,8,5,");
    assertThat(Double.parseDouble(rows.get(1).split(",", -1)[5]))
        .isCloseTo(50, withinPercentage(20));
    assertThat(summary).containsPattern("\"held_out_error\" : 0\\.0[6-9]");
    Noise noise = ModelFile.read(folder.resolve("out/model.npz")).model().calibration().noise();
    assertThat(noise.deviation(0, 1, 2, 0)).isCloseTo(0.1, withinPercentage(15));
    assertThat(noise.deviation(0, 1, 2, 5)).isCloseTo(100, withinPercentage(15));
  }

  @Test
  void aPictureOfNoLowRankIsSentToRepairAndAPatternIsNot() throws IOException {
    var random = new SplittableRandom(1);
    double[] values = new double[96 * 96];
    Arrays.setAll(values, i -> 40 + (i / 96 % 12) * (i % 96 % 16) + random.nextInt(3));
    Tensor picture = Tensor.wrap(values, 96, 96);
    assertThat(decompose("in.png", Tensor.copyOf(picture, ElementType.UINT8)))
        .doesNotContain("wrong_method");

    Arrays.setAll(
        values,
        i -> 128 + 100 * Math.sin(Math.pow(Math.floorDiv(i, 96) + 1.0, 1.1) * (i % 96) * 0.7));
    assertThat(decompose("in.png", Tensor.copyOf(picture, ElementType.UINT8)))
        .contains("wrong_method", "thresh repair");
  }

  private String decompose(String name, Tensor data) throws IOException {
    Path input = folder.resolve(name);
    Files.deleteIfExists(input);
    Tensors.write(input, data);
    var printer = new PrintWriter(new StringWriter());
    Main.run(
        printer,
        printer,
        "decompose",
        input.toString(),
        "-o",
        folder.resolve("out").toString(),
        "--force",
        "--no-report");
    return Files.readString(folder.resolve("out/summary.json"));
  }
}
