package dev.thresh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class PosterTest {
  @Test
  void chartsEveryMethodAndOnlyRtdRemovesBlocks(@TempDir Path folder) throws IOException {
    var line = new CommandLine(new Poster());
    line.parseArgs(
        "-o", folder.toString(), "--size=24", "--rank=2", "--damage=BLOCK_LENGTH", "--levels=30");
    assertThat(line.<Poster>getCommand().call()).isZero();

    List<String> rows = Files.readAllLines(folder.resolve("poster.csv"));
    assertThat(rows).hasSize(1 + PosterMethod.values().length);
    assertThat(rows.stream().filter(row -> row.endsWith(",1,0")))
        .singleElement()
        .asString()
        .contains("rtd");
    assertThat(ImageIO.read(folder.resolve("poster.png").toFile()).getHeight()).isEqualTo(800);
  }
}
