package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.Tensors;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A forced run deletes what is left of the run that it replaces, and nothing else. */
class StaleResultsTest {
  private static final String AGAIN = "decompose @in.npy -o @out --no-report --force";

  @TempDir Path folder;

  @BeforeEach
  void writeEarlierResults() throws IOException {
    for (String name : List.of("in.npy", "in.nii.gz")) {
      Tensors.write(folder.resolve(name), new Planted(1).tucker(Shape.of(12, 13, 14), 1, 1, 1));
    }
    run("decompose @in.nii.gz -o @out");
  }

  @Test
  void partsInAnotherFormatAndTheReportGo() {
    run("project @out @in.nii.gz --sample-mode 0 -o @new");
    for (String out : List.of("out", "new")) {
      assertThat(run(AGAIN.replace("@out", "@" + out))).doesNotContain("warning");
      assertThat(folder.resolve(out).toFile().list())
          .containsOnly(
              "lowrank.npy",
              "sparse.npy",
              "model.npz",
              "scores.csv",
              "outliers.csv",
              "factor_0.csv",
              "factor_1.csv",
              "factor_2.csv",
              "summary.json");
    }
  }

  @Test
  void whatTheUserMadeEditedOrRenamedStays() throws IOException {
    run("convert @out/lowrank.nii.gz @out/lowrank.mat");
    Path edited = Files.writeString(folder.resolve("out/report.html"), "mine");
    Path renamed = folder.resolve("out/sparse.old.nii.gz");
    Files.move(folder.resolve("out/sparse.nii.gz"), renamed);
    assertThat(run(AGAIN)).contains("report.html is not from this run", "lowrank.mat is not");
    assertThat(List.of(edited, renamed, folder.resolve("out/lowrank.mat"))).allMatch(Files::exists);
    assertThat(folder.resolve("out/lowrank.nii.gz")).doesNotExist();
  }

  @Test
  void anInputStays() {
    run(AGAIN + " --mask @out/lowrank.nii.gz");
    assertThat(folder.resolve("out/lowrank.nii.gz")).exists();
  }

  @Test
  void filesThatWereOnlyUnpackedTogetherStay() throws IOException {
    for (String name : List.of("out/model.npz", "out/report.html")) {
      Files.setLastModifiedTime(folder.resolve(name), FileTime.fromMillis(1_000_000));
    }
    run(AGAIN);
    assertThat(folder.resolve("out/report.html")).exists();
  }

  private String run(String command) {
    var said = new StringWriter();
    int status = Invocation.in(folder, command).run(new PrintWriter(said), new PrintWriter(said));
    assertThat(status).as(said.toString()).isZero();
    return said.toString();
  }
}
