package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.io.Provenance;
import dev.thresh.io.Tensors;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Tucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedModelCommandsTest {
  private static final Shape SHAPE = Shape.of(12, 14, 16);

  @TempDir Path folder;

  private final StringWriter said = new StringWriter();
  private final Planted planted = new Planted(1);
  private final Tucker model = planted.tuckerModel(SHAPE, new int[] {2, 3, 2}, 2);
  private final Tensor whole = model.toTensor();

  private int thresh(String command) {
    var printer = new PrintWriter(said, true);
    return Invocation.in(folder, command).run(printer, printer);
  }

  private Tensor read(String name) throws IOException {
    return Tensors.read(folder.resolve(name));
  }

  private static Axis axis(String name, int length) {
    return new Axis(name, IntStream.range(0, length).mapToObj(i -> name + (100 + i)).toList());
  }

  @BeforeEach
  void saveModel() throws IOException {
    Metadata labels =
        Metadata.NONE
            .withAxis(0, axis("day", 12))
            .withAxis(1, axis("stop", 14))
            .withAxis(2, axis("hour", 16));
    new ModelFile(model, Provenance.UNKNOWN, labels).write(folder.resolve("model.npz"));
    Tensors.write(folder.resolve("whole.npy"), whole);
  }

  @Test
  void projectFindsTheSampleModeAndWritesEveryPart() throws IOException {
    Tensor truth = whole.crop(Box.whole(SHAPE).with(1, 2, 7));
    Tensor data = planted.spikes(truth, 0.15);
    Tensors.write(folder.resolve("new.npy"), data);

    assertThat(thresh("project @model.npz @new.npy -o @out")).as(said::toString).isZero();

    assertThat(Planted.error(truth, read("out/lowrank.npy"))).isLessThan(1e-9);
    Matrix rows = model.factor(1).rows(2, 7);
    assertThat(Planted.error(Tensor.copyOf(rows), read("out/coefficients.npy"))).isLessThan(1e-9);
    assertThat(Files.readAllLines(folder.resolve("out/samples.csv"))).hasSize(6);
    assertThat(folder.resolve("out").toFile().list())
        .containsExactlyInAnyOrder(
            "lowrank.npy",
            "sparse.npy",
            "coefficients.npy",
            "samples.csv",
            "scores.csv",
            "outliers.csv",
            "factor_0.csv",
            "factor_1.csv",
            "factor_2.csv",
            "model.npz",
            "summary.json",
            "report.html");
  }

  @Test
  void projectTakesOneMaskedSampleWithoutItsMode() throws IOException {
    Tensor truth = whole.slices(3, 4);
    double[] values = truth.toArray();
    double[] observed = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      observed[i] = i % 3 == 0 ? 1 : 0;
      values[i] *= observed[i];
    }
    Tensors.write(folder.resolve("one.npy"), Tensor.wrap(values, 14, 16));
    Tensors.write(folder.resolve("mask.npy"), Tensor.wrap(observed, 14, 16));

    assertThat(thresh("project @model.npz @one.npy --mask @mask.npy -o @out")).isZero();

    assertThat(Planted.error(truth, read("out/lowrank.npy"))).isLessThan(1e-9);
  }

  @Test
  void tableIsMatchedByLabelNotByPosition() throws IOException {
    var table = new StringBuilder("day,stop,hour,riders\n");
    for (int stop = 13; stop >= 2; stop--) {
      for (int hour = 0; hour < 16; hour++) {
        table.append(
            "new,stop%d,hour%d,%s\n".formatted(100 + stop, 100 + hour, whole.get(5, stop, hour)));
      }
    }
    Files.writeString(folder.resolve("new.csv"), table);

    assertThat(thresh("project @model.npz @new.csv -o @out --no-report"))
        .as(said::toString)
        .isZero();

    assertThat(ModelFile.read(folder.resolve("out")).model().toTensor().toArray())
        .containsExactly(whole.slices(5, 6).toArray(), within(1e-9));
    Files.writeString(folder.resolve("odd.csv"), table + "new,stop999,hour100,1\n");
    assertThat(thresh("project @model.npz @odd.csv --sample-mode 0 -o @odd")).isEqualTo(2);
    assertThat(said.toString()).contains("knows no stop 'stop999'");
  }

  @ParameterizedTest
  @CsvSource({":, 0, 0, 12", "3:8, 1, 3, 8", "-2:, 2, 14, 16", "4, 0, 4, 5", "-1, 1, 13, 14"})
  void reconstructWritesTheSlicesAskedFor(String slices, int mode, int from, int to)
      throws IOException {
    assertThat(thresh("reconstruct @model.npz -o @part.npy --slices=" + slices + " --mode " + mode))
        .isZero();
    Tensor expected = whole.crop(Box.whole(SHAPE).with(mode, from, to));
    assertThat(read("part.npy").shape()).isEqualTo(expected.shape());
    assertThat(Planted.error(expected, read("part.npy"))).isLessThan(1e-14);
  }

  @ParameterizedTest
  @CsvSource({
    "reconstruct @model.npz -o @out.npy --slices 5:13, within 0:12",
    "reconstruct @model.npz -o @out.npy --slices 5:5, within 0:12",
    "reconstruct @model.npz -o @out.npy --mode 3, 0 to 2",
    "reconstruct @whole.npy -o @out.npy, not a model",
    "project @model.npz @whole.npy -o @out, --sample-mode",
    "project @model.npz @whole.npy -o @out --sample-mode 3, 0 to 2",
    "project @whole.npy @model.npz -o @out, not a model"
  })
  void refusesWithTheRemedy(String command, String remedy) {
    assertThat(thresh(command)).isEqualTo(2);
    assertThat(said.toString()).contains(remedy).hasLineCount(1);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("model.npz", "whole.npy");
  }
}
