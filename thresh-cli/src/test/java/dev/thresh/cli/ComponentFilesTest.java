package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's way from a folder of landscapes to concentrations. */
class ComponentFilesTest {
  private static final double[][] AMOUNTS = {{5, 0}, {0, 1}, {2, 1}, {3, 0.5}, {1, 2}, {4, 1.5}};

  private final StringWriter said = new StringWriter();
  @TempDir Path folder;

  @BeforeEach
  void writeLandscapes() throws IOException {
    var random = new SplittableRandom(1);
    Files.createDirectory(folder.resolve("in"));
    for (int sample = 0; sample < AMOUNTS.length; sample++) {
      var text = new StringBuilder("emission");
      for (int excitation = 240; excitation < 310; excitation += 5) {
        text.append(',').append(excitation);
      }
      for (int emission = 300; emission < 400; emission += 2) {
        text.append('\n').append(emission);
        for (int excitation = 240; excitation < 310; excitation += 5) {
          double first = AMOUNTS[sample][0] * peak(emission, 360) * peak(excitation, 285);
          double second = AMOUNTS[sample][1] * peak(emission, 320) * peak(excitation, 255);
          text.append(',').append(first + second + 0.002 * random.nextGaussian());
        }
      }
      Files.writeString(folder.resolve("in/=mix" + sample + ".csv"), text);
    }
  }

  @Test
  void scoresAreInProportionToTheAmountsAndEveryTableIsLabelled() throws IOException {
    assertThat(decompose("--method", "cp", "--nonnegative", "--compare-ranks", "1-3")).isZero();

    List<String[]> scores = rows("factor_0.csv");
    assertThat(scores.getFirst()).endsWith("component_0", "component_1").hasSize(3);
    assertThat(scores.get(1)[0]).startsWith("'=mix0");
    double perUnit = Double.parseDouble(scores.get(1)[1]) / AMOUNTS[0][0];
    assertThat(Double.parseDouble(scores.get(4)[1]) / perUnit).isCloseTo(3, withinPercentage(1));
    assertThat(rows("factor_1.csv").get(1)[0]).isEqualTo("300");
    assertThat(rows("factor_2.csv").getLast()[0]).isEqualTo("305");
    assertThat(rows("samples.csv").getFirst()).endsWith("leverage", "residual", "outlier_share");
    assertThat(rows("ranks.csv")).hasSize(4);
    assertThat(Double.parseDouble(rows("ranks.csv").get(2)[3])).isGreaterThan(99);
  }

  @Test
  void aComparisonThatCannotBeMadeIsRefusedBeforeAnythingIsWritten() {
    assertThat(decompose("--compare-ranks", "1-3")).isEqualTo(2);
    assertThat(decompose("--method", "cp", "--compare-ranks", "few")).isEqualTo(2);
    assertThat(decompose("--method", "cp", "--compare-ranks", "0-3")).isEqualTo(2);

    assertThat(said.toString()).contains("does not apply", "such as 1-6", "rising range");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  private int decompose(String... options) {
    List<String> line = new ArrayList<>(List.of("decompose", folder.resolve("in").toString()));
    line.addAll(List.of("-o", folder.resolve("out").toString()));
    line.addAll(List.of(options));
    var printer = new PrintWriter(said);
    return Main.run(printer, printer, line.toArray(String[]::new));
  }

  private List<String[]> rows(String name) throws IOException {
    return Files.readAllLines(folder.resolve("out").resolve(name)).stream()
        .map(line -> line.split(",", -1))
        .toList();
  }

  private static double peak(double wavelength, double centre) {
    return Math.exp(-Math.pow((wavelength - centre) / 20, 2));
  }
}
