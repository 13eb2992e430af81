package dev.thresh.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.Tensors;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableCommandsTest {
  private final StringWriter said = new StringWriter();

  @TempDir Path folder;

  @Test
  void theOverridesAreTakenAndReported() throws IOException {
    String text = "Zürich\nn;d;v\n-;Tag;kg\n5;01/02/2024;1.234\n6;02/01/2024;7\n";
    Files.writeString(folder.resolve("a.csv"), text, ISO_8859_1);
    String options = " --encoding latin-1 --header 2 --index d --variable 3 --decimal comma";
    assertThat(thresh("convert @a.csv @a.npy" + options)).isEqualTo(2);
    assertThat(thresh("convert @a.csv @a.npy --date-order dmy" + options)).isZero();
    assertThat(Tensors.read(folder.resolve("a.npy")).toArray()).containsExactly(7, 1234);
    assertThat(said.toString())
        .contains("a.csv: header on line 2; data from line 4; labels in 'd'; values in 'v'");
    assertThat(thresh("info @a.csv --header 0")).isEqualTo(2);
    assertThat(thresh("info @a.csv --encoding klingon")).isEqualTo(2);
    assertThat(said.toString()).contains("counting from 1", "'klingon' is unknown");
  }

  @Test
  void repairRewritesOnlyWhatItMends() throws IOException {
    List<String> lines = new ArrayList<>(List.of("Prices", "zip,a,b,c,d,note"));
    for (int i = 9; i < 69; i++) {
      lines.add("00%d,%d.00,%d.00,%d.00,%d.00,ok".formatted(500 + i, i, 2 * i, 3 * i, 5 * i));
    }
    List<String> damaged = new ArrayList<>(lines);
    damaged.set(13, lines.get(13).replace(",40.00,", ",-9999,"));
    Files.write(folder.resolve("in.csv"), damaged);
    assertThat(thresh("repair @in.csv -o @out.csv --missing -9999")).as(said::toString).isZero();
    List<String> mended = new ArrayList<>(Files.readAllLines(folder.resolve("out.csv")));
    assertThat(mended.set(13, lines.get(13))).matches("00520,20.00,(39.9|40).*,60.00,100.00,ok");
    assertThat(mended).isEqualTo(lines);
  }

  private int thresh(String command) {
    var out = new PrintWriter(said, true);
    return Invocation.in(folder, command).run(out, out);
  }
}
