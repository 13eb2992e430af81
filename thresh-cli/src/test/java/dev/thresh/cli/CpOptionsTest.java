package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.Tensors;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpOptionsTest {
  private final StringWriter errors = new StringWriter();

  @ParameterizedTest
  @CsvSource({
    "--method=rtd --quiet, --method cp",
    "--method=rtd --nonnegative, --nonnegative",
    "'--method=cp --ranks=2,2,2', single number",
    "--method=cp --ranks=500, 500"
  })
  void refusalsNameTheRemedy(String options, String remedy, @TempDir Path folder)
      throws IOException {
    assertThat(decompose(folder, options)).isEqualTo(2);
    assertThat(errors.toString()).contains(remedy);
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void theRankAndTheConstraintReachTheSolver(@TempDir Path folder) throws IOException {
    assertThat(decompose(folder, "--method=cp --ranks=3 --nonnegative --no-report")).isZero();
    assertThat(Files.readString(folder.resolve("out/summary.json")).replaceAll("\\s", ""))
        .contains("\"ranks\":[3]", "\"nonnegative\":true");
  }

  private int decompose(Path folder, String options) throws IOException {
    Path input = folder.resolve("in.npy");
    Tensors.write(input, new PlantedCp(1).nonnegative(Shape.of(12, 12, 12), 2, 1).toTensor());
    List<String> words = new ArrayList<>(List.of(options.split(" ")));
    words.addAll(0, List.of("decompose", input.toString(), "-o", folder.resolve("out").toString()));
    var printer = new PrintWriter(errors, true);
    return Main.run(printer, printer, words.toArray(String[]::new));
  }
}
