package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.cli.report.Reel;
import dev.thresh.io.Frame;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs no browser; .ci/report opens the pages in one. */
class ReportTest {
  @TempDir Path folder;

  @Test
  void namesAndLabelsCannotBecomeMarkup() throws IOException {
    var table = new StringBuilder("<i>who,when,value\n");
    for (int who = 0; who < 8; who++) {
      for (int when = 0; when < 9; when++) {
        table.append("</script><!--" + who + "," + when + "," + (who + 1) * (when + 1) + "\n");
      }
    }
    Files.writeString(folder.resolve("<b>'{{data}}.csv"), table);
    run("decompose @<b>'{{data}}.csv -o @out");
    assertThat(Files.readString(folder.resolve("out/report.html")))
        .doesNotContain("<b>", "<i>", "</script><!--")
        .contains("<h1>&lt;b&gt;&#39;{{data}}.csv</h1>", "\\u003C/script\\u003E\\u003C!--0")
        .contains("&lt;b&gt;&#39;\\&#39;&#39;{{data}}.csv&#39; -o");
  }

  @Test
  void aWarningAboutTheInputReachesTheSummaryAndThePage() throws IOException {
    Tensors.write(folder.resolve("in.npy"), new Planted(1).tucker(Shape.of(9, 10, 11), 1, 1, 1));
    String warning = "no entry has the value given to --missing";
    assertThat(run("decompose @in.npy -o @out --missing 77")).contains(warning);
    assertThat(folder.resolve("out/summary.json")).content().containsOnlyOnce(warning);
    assertThat(folder.resolve("out/report.html")).content().containsOnlyOnce(warning);
  }

  @ParameterizedTest
  @CsvSource({"tucker, 'ranks 1, 1, 1,'", "cp, 'CP rank 1,'", "tsvd, tubal rank"})
  void saysWhatEachKindOfModelFound(String method, String ranks) throws IOException {
    var planted = new Planted(1);
    Tensor data = planted.spikes(planted.tucker(Shape.of(20, 21, 22), 1, 1, 1), 0.02);
    Tensors.write(folder.resolve("in.npy"), data);
    run("decompose @in.npy -o @out --method " + method);
    assertThat(folder.resolve("out/report.html"))
        .content()
        .contains("This 20x21x22 tensor has a low-rank part of " + ranks);
    assertThat(folder.resolve("out")).isDirectoryNotContaining("glob:**/preview*");
  }

  @ParameterizedTest
  @CsvSource({"UINT8, 1, 1", "UINT8, 3, 3", "UINT8, 4, 3", "UINT16, 3, 3"})
  void previewsShowAPicturesTwoParts(ElementType type, int channels, int shown) throws IOException {
    double[] values = new double[40 * 50 * channels];
    Arrays.fill(values, 200);
    Arrays.fill(values, 0, channels, 50);
    Shape shape = channels == 1 ? Shape.of(40, 50) : Shape.of(40, 50, channels);
    Tensors.write(
        folder.resolve("in.png"), Tensor.copyOf(Tensor.wrap(values, shape.lengths()), type));
    run("decompose @in.png -o @out");
    double[] lowRank = Tensors.read(folder.resolve("out/preview-lowrank.png")).toArray();
    double[] sparse = Tensors.read(folder.resolve("out/preview-sparse.png")).toArray();
    assertThat(lowRank).hasSize(40 * 50 * shown).containsOnly(lowRank[0]);
    assertThat(lowRank[0]).isBetween(100.0, type == ElementType.UINT8 ? 200.0 : 255.0);
    assertThat(sparse[0]).isCloseTo(0.75 * lowRank[0], within(1.0));
    assertThat(Arrays.copyOfRange(sparse, shown, sparse.length)).containsOnly(0);

    run("decompose @in.png -o @bare --no-previews --no-report");
    assertThat(folder.resolve("bare")).isDirectoryNotContaining("glob:**.{png,html}");
  }

  @Test
  void aReelAsksForFewFramesAndAlwaysForTheBusiest() {
    var reel = new Reel(-1);
    var frame = new Frame(1, 1, 1, new byte[1]);
    List<Integer> asked = new ArrayList<>();
    for (int i = 0; i < 100_000; i++) {
      if (reel.next(i == 77_777 ? 0.5 : 0.1)) {
        reel.keep(frame, frame, frame);
        asked.add(i);
      }
    }
    assertThat(asked).contains(0, 77_777).hasSizeLessThan(300);
  }

  private String run(String command) {
    var said = new StringWriter();
    int status = Invocation.in(folder, command).run(new PrintWriter(said), new PrintWriter(said));
    assertThat(status).as(said.toString()).isZero();
    return said.toString();
  }
}
