package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.Tensors;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FacesCommandTest {
  @TempDir static Path folder;

  private static final StringWriter SAID = new StringWriter();

  private static int thresh(String command) {
    SAID.getBuffer().setLength(0);
    var printer = new PrintWriter(SAID, true);
    return Invocation.in(folder, command).run(printer, printer);
  }

  /** The list has a title, semicolons, an empty row, backslashes and a change of letter case. */
  @BeforeAll
  static void trainOnMessyList() throws IOException {
    for (int person = 0; person < 3; person++) {
      Files.createDirectories(folder.resolve("pictures/" + person));
      for (int light = 0; light < 2; light++) {
        double[] pixels = new SplittableRandom(person).doubles(24 * 20, 50, 120).toArray();
        for (int i = 0; i < pixels.length; i++) {
          pixels[i] *= 1 + (light == 0 ? i % 20 : 19 - i % 20) / 20.0;
        }
        Tensor picture = Tensor.copyOf(Tensor.wrap(pixels, 24, 20), ElementType.UINT8);
        Tensors.write(folder.resolve("pictures/" + person + "/" + light + ".png"), picture);
      }
    }
    Files.writeString(
        folder.resolve("known.csv"),
        """
        Staff
        File;Person;Light
        pictures/0/0.png;first;right
        pictures\\0\\1.png;First;left
        ;;
        pictures/1/0.png;=second;right
        pictures/1/1.png;=second;left
        pictures/2/0.png;third;right
        pictures/2/1.png;third;left
        """);
    assertThat(thresh("faces train @known.csv -o @faces.npz")).as(SAID::toString).isZero();
    assertThat(SAID.toString()).contains("3 people from 6 faces", "'First' is read as 'first'");
  }

  @Test
  void aPictureOrAFolderNeedsNoList() throws IOException {
    assertThat(thresh("faces identify @faces.npz @pictures/2/1.png -o @one.csv")).isZero();
    assertThat(Files.readAllLines(folder.resolve("one.csv")))
        .hasSize(2)
        .last()
        .asString()
        .contains("1.png,third,");
    assertThat(thresh("faces clean @faces.npz @pictures/0 -o @first")).as(SAID::toString).isZero();
    assertThat(folder.resolve("first/1.png")).isNotEmptyFile();
    assertThat(thresh("faces train @pictures/0 -o @none.npz")).isEqualTo(2);
    assertThat(SAID.toString()).contains("give a CSV list");
  }

  @Test
  void identifyEchoesEachFileAndKeepsNamesAsText() throws IOException {
    assertThat(thresh("faces identify @faces.npz @known.csv -o @names.csv")).isZero();
    assertThat(Files.readAllLines(folder.resolve("names.csv")))
        .map(line -> line.replaceAll(",0\\.\\d+,", ",S,"))
        .startsWith(
            "file,person,score,Light",
            "pictures/0/0.png,first,S,right",
            "pictures\\0\\1.png,first,S,left",
            "pictures/1/0.png,'=second,S,right")
        .hasSize(7);
    assertThat(SAID.toString()).contains("6 of 6");
  }

  @Test
  void cleanStaysInsideItsFolderAndSparesTheOriginals() throws IOException {
    Files.createDirectory(folder.resolve("lists"));
    Files.writeString(
        folder.resolve("lists/up.csv"), "file\n../pictures/0/1.png\n../pictures/2/0.png");

    assertThat(thresh("faces clean @faces.npz @lists/up.csv -o @cleaned")).isZero();

    Tensor cleaned = Tensors.read(folder.resolve("cleaned/2/0.png"));
    assertThat(cleaned.shape()).isEqualTo(Shape.of(24, 20));
    assertThat(Planted.error(Tensors.read(folder.resolve("pictures/2/0.png")), cleaned))
        .isLessThan(0.15);
    assertThat(thresh("faces clean @faces.npz @lists/up.csv -o @pictures --force")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "file,person/pictures/0/0.png,a/gone.png,b | line 3: there is no file",
        "file,person/pictures/0/0.png,a/pictures/1/0.png, | line 3: 'person' is empty",
        "file,person/pictures/0/0.png,a/known.csv,b | known.csv",
        "file,person/pictures/0/0.png,a | two people",
        "file,who/pictures/0/0.png,a | no column 'person'",
        "file,person | no face"
      })
  void badListIsRefusedWithItsCause(String rows, String cause) throws IOException {
    Files.writeString(folder.resolve("bad.csv"), rows.replaceAll("/(?=[a-z])", "\n"));
    assertThat(thresh("faces train @bad.csv -o @bad.npz --quiet")).isEqualTo(2);
    assertThat(SAID.toString()).contains(cause).hasLineCount(1);
    assertThat(folder.resolve("bad.npz")).doesNotExist();
  }
}
