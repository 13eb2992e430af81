package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.Tensors;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertAndInfoTest {
  private final StringWriter printed = new StringWriter();

  @TempDir Path folder;

  @Test
  void convertReplacesNothingAndLosesNothingUnasked() throws IOException {
    String in = Files.writeString(folder.resolve("a.csv"), "0.5,20\n30,40\n").toString();
    Path out = folder.resolve("a.png");
    assertThat(run("convert", in, out.toString())).isEqualTo(2);
    assertThat(printed.toString()).contains("a.png", "--lossy").doesNotContain("partial");
    assertThat(out).doesNotExist();
    assertThat(run("convert", in, out.toString(), "--lossy")).isZero();
    assertThat(Tensors.read(out).toArray()).containsExactly(0, 20, 30, 40);
    assertThat(run("convert", in, out.toString(), "--lossy")).isEqualTo(2);
    assertThat(run("convert", in, in, "--force")).isEqualTo(2);
  }

  @Test
  void convertWritesBothHalvesOfAPairAndFoldersOfFrames() throws IOException {
    Path in = folder.resolve("a.npy");
    Tensors.write(in, Tensor.wrap(new double[] {1, 2, 3, 4}, 2, 1, 2));
    for (String name : new String[] {"pair.hdr", "frames"}) {
      assertThat(run("convert", in.toString(), folder.resolve(name).toString())).isZero();
      assertThat(Tensors.read(folder.resolve(name)).toArray()).containsExactly(1, 2, 3, 4);
    }
    assertThat(folder.toFile().list()).containsOnly("a.npy", "pair.hdr", "pair.img", "frames");
  }

  @ParameterizedTest
  @CsvSource({"a.xyz, is unknown", "a.jpg, --lossy", "a.webm, only reads"})
  void aBadOutputNameIsRefusedBeforeTheInputIsRead(String name, String reason) throws IOException {
    String in = Files.writeString(folder.resolve("in.npy"), "not an array").toString();
    assertThat(run("convert", in, folder.resolve(name).toString())).isEqualTo(2);
    assertThat(run("repair", in, "-o", folder.resolve(name).toString())).isEqualTo(2);
    assertThat(printed.toString().lines()).hasSize(2).allMatch(line -> line.contains(reason));
  }

  @Test
  void infoDescribesALabelledTable() throws IOException {
    String table = "town,day,count\nA,Mon,4\nA,Tue,0\nB,Mon,0\nB,Tue,-3\n";
    assertThat(run("info", Files.writeString(folder.resolve("a.csv"), table).toString())).isZero();
    assertThat(printed.toString().replaceAll(" +", " "))
        .contains("shape 2x2", "float64", "range -3 to 4, mean 0.25", "missing 0%")
        .contains("mode 1 2 day: Mon, Tue", "spectrum 1 0.75", "90% in rank 2");
  }

  @Test
  void infoTakesATensorWithNothingInIt() throws IOException {
    Path in = folder.resolve("a.npy");
    Tensors.write(in, Tensor.wrap(new double[] {Double.NaN, Double.POSITIVE_INFINITY}, 1, 2));
    assertThat(run("info", in.toString())).isZero();
    assertThat(printed.toString()).contains("50%", "infinite").doesNotContain("spectrum", "NaN");
  }

  private int run(String... words) {
    var printer = new PrintWriter(printed, true);
    return Main.run(printer, printer, words);
  }
}
