package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.io.Tensors;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepairCommandTest {
  private final StringWriter errors = new StringWriter();
  private Path folder = Path.of("");

  @BeforeEach
  void writeARampWithASpike(@TempDir Path temporary) throws IOException {
    folder = temporary;
    Tensor ramp = Tensor.zeros(Shape.of(40, 50), ElementType.UINT8);
    for (int i = 0; i < 40 * 50; i++) {
      ramp.set(i / 50 + i % 50, i / 50, i % 50);
    }
    ramp.set(255, 10, 20);
    Tensors.write(folder.resolve("in.png"), ramp);
    Tensors.write(folder.resolve("small.npy"), Tensor.wrap(new float[6], 2, 3));
  }

  @Test
  void writesTheRepairTheDifferencesAndAReport() throws IOException {
    assertThat(repair("-o out.png --outliers changes.npy --report page.html")).isZero();
    Tensor repaired = Tensors.read(folder.resolve("out.png"));
    assertThat(repaired.type()).isEqualTo(ElementType.UINT8);
    assertThat(repaired.get(10, 20)).isCloseTo(30, within(1.0));
    assertThat(Tensors.read(folder.resolve("changes.npy")).toArray())
        .containsOnly(0, 255 - repaired.get(10, 20));
    assertThat(folder.resolve("page.html")).isNotEmptyFile();
    assertThat(errors.toString()).contains("Replaced 1 corrupted");
  }

  @Test
  void aValueGivenAsMissingIsFilledInTheInputsOwnType() throws IOException {
    assertThat(repair("-o out.png --missing 255")).isZero();
    assertThat(Tensors.read(folder.resolve("out.png")).get(10, 20)).isCloseTo(30, within(1.0));
    assertThat(errors.toString()).contains("Replaced 0 corrupted and 1 missing");
  }

  @Test
  void aPictureOfTheChangesServesAsKnownDamage() throws IOException {
    assertThat(repair("-o first.npy --outliers mask.png")).isZero();
    Tensor mask = Tensors.read(folder.resolve("mask.png"));
    assertThat(mask.get(10, 20)).isEqualTo(255);
    assertThat(Arrays.stream(mask.toArray()).sum()).isEqualTo(255);
    assertThat(repair("-o second.npy --damage mask.png")).isZero();
    assertThat(Tensors.read(folder.resolve("second.npy")).get(10, 20)).isCloseTo(30, within(1.0));
  }

  @Test
  void aLostDayIsFilledFromTheSameWeekdayWithItsUncertainty() throws IOException {
    var table = new StringBuilder("time,shop,cafe\n");
    var random = new SplittableRandom(1);
    for (int hour = 0; hour < 42 * 24; hour++) {
      table.append(LocalDateTime.of(2024, 1, 1, 0, 0).plusHours(hour));
      for (int place = 1; place <= 2; place++) {
        double value = place * visitors(hour) + random.nextGaussian();
        table.append(',').append(hour / 24 == 19 ? "" : Math.round(value));
      }
      table.append('\n');
    }
    Files.writeString(folder.resolve("in.csv"), table);
    assertThat(run("repair in.csv -o out.csv --uncertainty spread.npy")).isZero();
    Tensor filled = Tensors.read(folder.resolve("out.csv"));
    Tensor spread = Tensors.read(folder.resolve("spread.npy"));
    for (int hour = 19 * 24; hour < 20 * 24; hour++) {
      assertThat(filled.get(hour, 0)).isCloseTo(visitors(hour), within(5.0));
      assertThat(spread.get(hour, 0)).isPositive();
      assertThat(spread.get(hour - 24, 0)).isZero();
    }
    assertThat(errors.toString()).contains("Replaced 0 corrupted and 48 missing");
  }

  private static double visitors(int hour) {
    return (hour / 24 % 7 == 5 ? 300 : 100) * (1.2 + Math.sin(hour % 24 / 4.0));
  }

  @ParameterizedTest
  @CsvSource({
    "-o out.jpg, --lossy",
    "-o in.png --force, is an input",
    "-o small.npy, --force",
    "-o out.npy --outliers out.npy, two outputs",
    "-o out.npy --damage small.npy, --damage",
    "-o out.npy --damage none.npy, none.npy"
  })
  void refusalsNameTheCauseAndWriteNothing(String options, String cause) {
    assertThat(repair(options)).isEqualTo(2);
    assertThat(errors.toString()).contains(cause);
    assertThat(folder.toFile().list()).containsOnly("in.png", "small.npy");
  }

  private int repair(String options) {
    return run("repair in.png " + options);
  }

  private int run(String command) {
    String[] words =
        Arrays.stream(command.split(" ", -1))
            .map(word -> word.contains(".") ? folder.resolve(word).toString() : word)
            .toArray(String[]::new);
    var printer = new PrintWriter(errors, true);
    return Main.run(printer, printer, words);
  }
}
