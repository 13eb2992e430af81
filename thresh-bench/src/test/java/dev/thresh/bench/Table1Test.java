package dev.thresh.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.io.Tensors;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class Table1Test {
  @Test
  void theSliceAverageIsTheMeanOfDecibelsAndTheOverallFigureIsNot() {
    var quality = new Psnr(Tensor.wrap(new double[] {100, 0, 0, 0, 0, 0}, 2, 3));
    Tensor restored = Tensor.wrap(new double[] {101, 10, 0, 1, 10, 0}, 2, 3);
    assertThat(quality.sliceAverage(restored)).isCloseTo((40 + 20) / 2.0, within(1e-9));
    assertThat(quality.overall(restored)).isCloseTo(10 * Math.log10(3e4 / 101), within(1e-9));
  }

  @Test
  void theMedianReplacesOnlyWhatExceedsTheThreshold() {
    var filter = new SwitchingMedian(Tensor.wrap(new float[] {1, 2, 90, 4, 7, 6, 8}, 7));
    assertThat(filter.apply(10).toArray()).containsExactly(1, 2, 4, 4, 7, 6, 8);
    assertThat(filter.apply(0).toArray()).containsExactly(1, 2, 4, 7, 6, 7, 8);
  }

  @Test
  void printsARowForThePaperAndForEachMethod(@TempDir Path folder) throws IOException {
    double[] waves = new double[20 * 20 * 20];
    Arrays.setAll(waves, i -> 2 + Math.sin(i % 20 / 3.0) * Math.cos(Math.floorDiv(i, 400) * 0.25));
    Path file = folder.resolve("clean.npy");
    Tensors.write(file, Tensor.wrap(waves, 20, 20, 20));
    var printed = new StringWriter();
    var command = new CommandLine(new Table1()).setOut(new PrintWriter(printed));
    assertThat(command.execute(file.toString(), "--percent=10")).isZero();
    assertThat(printed.toString().lines().skip(2).map(row -> row.split(" \\| ", -1)[1]))
        .containsExactly("paper", "median", "rstd", "repair");
  }
}
