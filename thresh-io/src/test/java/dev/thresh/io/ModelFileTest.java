package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelFileTest {
  @TempDir Path folder;

  /** The fixtures were saved by release 0.1.0. Never make them again: add those of a new format. */
  private Path fixture(String kind) throws IOException {
    Path file = folder.resolve(kind + ".npz");
    try (InputStream in = getClass().getResourceAsStream("models/v1-" + kind + ".npz")) {
      Files.copy(Objects.requireNonNull(in), file);
    }
    return file;
  }

  /** What each fixture was fitted to. */
  private static double[] fitted() {
    double[] values = new double[6 * 7 * 8];
    Arrays.setAll(values, i -> (1 + i / 56) * (i / 8 % 7 - 2.5) * (3 + i % 8));
    return values;
  }

  @ParameterizedTest
  @CsvSource({"tucker, Tucker", "cp, Cp", "tsvd, Tubal"})
  void firstFormatOpensWholeAndSavesAgainAlike(String method, String kind) throws IOException {
    ModelFile saved = ModelFile.read(fixture(method));
    Path again = folder.resolve("again.npz");
    saved.write(again);

    for (ModelFile file : List.of(saved, ModelFile.read(again))) {
      assertThat(file.model().getClass().getSimpleName()).isEqualTo(kind);
      assertThat(file.model().toTensor().toArray()).containsExactly(fitted(), within(1e-2));
      assertThat(file.provenance()).isEqualTo(saved.provenance());
      assertThat(file.provenance().software()).isEqualTo("thresh 0.1.0");
      assertThat(file.provenance().method()).isEqualTo(method);
      assertThat(file.provenance().parameters()).containsEntry("seed", "0");
    }
  }

  @Test
  void recordsHowItWasMadeAndNothingThatChangesBetweenRuns() throws IOException {
    Tensor data =
        Tensor.copyOf(new Planted(1).tucker(Shape.of(9, 10, 11), 2, 2, 2), ElementType.FLOAT32);
    for (String name : List.of("first.npz", "second.npz")) {
      ModelFile.write(folder.resolve(name), RobustTucker.defaults().withSeed(7).decompose(data));
    }
    Provenance made = ModelFile.read(folder.resolve("first.npz")).provenance();
    assertThat(made.parameters()).containsEntry("seed", "7");
    assertThat(made.dataType()).isEqualTo(ElementType.FLOAT32);
    assertThat(made.iterations()).isPositive();
    assertThat(folder.resolve("first.npz")).hasSameBinaryContentAs(folder.resolve("second.npz"));
  }

  @Test
  void labelsAndGeometrySurviveAndFollowCrop() throws IOException {
    // A quarter turn about z, with voxels of 2 x 3 x 4.
    List<Double> transforms =
        Arrays.stream(
                new double[] {0, 0, Math.sqrt(0.5), 1, 1, 1, 0, -3, 0, 1, 2, 0, 0, 1, 0, 0, 4, 1})
            .boxed()
            .toList();
    List<Double> spacing = List.of(1.0, 2.0, 3.0, 4.0, 1.0, 1.0, 1.0, 1.0);
    Metadata metadata =
        Metadata.NONE
            .withAxis(0, new Axis("a", List.of("", "two\nlines", "c:\\new", "é", "\\", "")))
            .withFrameRate(25)
            .withGeometry(new NiftiGeometry(1, spacing, 2, 0, 1, 1, transforms));
    Path file = folder.resolve("model.npz");
    new ModelFile(ModelFile.read(fixture("cp")).model(), Provenance.UNKNOWN, metadata).write(file);

    ModelFile saved = ModelFile.read(folder);
    Metadata part = saved.metadataOf(Box.at(new int[] {2, 1, 5}, Shape.of(2, 2, 2)));

    assertThat(saved.metadata()).isEqualTo(metadata);
    assertThat(part.axis(0).orElseThrow().labels()).containsExactly("c:\\new", "é");
    List<Double> moved = Objects.requireNonNull(part.geometry()).transforms();
    assertThat(IntStream.of(3, 4, 5, 9, 13, 17).mapToDouble(moved::get).toArray())
        .containsExactly(new double[] {-2, 5, 21, -2, 5, 21}, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource({
    "tucker, format_version, 2, upgrade Thresh",
    "tucker, format_version, 0, damaged",
    "tucker, format_version, , not a model",
    "tucker, core, NaN, damaged",
    "tucker, factor_1, 1, damaged",
    "tucker, factor_2, , damaged",
    "cp, factor_2, , damaged",
    "tsvd, left, , 'left'"
  })
  void refusesArrayThatIsChangedOrGone(String kind, String name, String value, String cause)
      throws IOException {
    Path changed = folder.resolve("changed.npz");
    try (var in = new NpzReader(fixture(kind));
        var out = new NpzWriter(changed)) {
      for (String array : in.names()) {
        if (!array.equals(name) && in.dictionary(array).isReal()) {
          out.put(array, in.tensor(array));
        }
      }
      if (value != null) {
        out.put(name, Double.parseDouble(value));
      }
    }
    assertThatThrownBy(() -> ModelFile.read(changed))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("changed.npz", cause);
  }

  @Test
  void flippedByteOrCutIsRefusedOrHarmless() throws IOException {
    Path file = fixture("tucker");
    byte[] bytes = Files.readAllBytes(file);
    double[] truth = ModelFile.read(file).model().toTensor().toArray();
    int refused = 0;
    for (int at = 0; at < bytes.length; at += 23) {
      byte[] damaged = at % 2 == 0 ? bytes.clone() : Arrays.copyOf(bytes, at);
      damaged[Math.min(at, damaged.length - 1)] ^= 0x10;
      Path copy = Files.write(folder.resolve(at + ".npz"), damaged);
      try {
        assertThat(ModelFile.read(copy).model().toTensor().toArray()).isEqualTo(truth);
      } catch (BadInputException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(bytes.length / 23 / 2);
  }
}
