package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.io.picture.Preview;
import dev.thresh.io.tiff.TiffWriter;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;

class WritingTest {
  private static final WriteOptions LOSSY = WriteOptions.defaults().withLossy(true);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"npy", "npz", "nii", "nii.gz", "hdr", "mat", "h5", "tif", "csv", "tsv"})
  void everyTypeAndShapeComesBackTheSame(String extension) throws IOException {
    List<String> shapes = List.of("5x3", "1x7", "3x4x5", "6x5x3", "4x1x2", "2x3x2x4");
    List<ElementType> types = List.of(ElementType.values());
    for (ElementType type : types) {
      int i = types.indexOf(type);
      Shape shape = Samples.shape(shapes.get(i / 2));
      var order = i % 3 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
      Tensor tensor = Tensor.wrap(Tensor.zeros(shape, type).memory(), type, order, shape);
      Tensor.copy(Samples.ramp(shape, type), tensor, new Workers(1));
      tensor.set(Math.max(type.min(), -1.1e15), new int[shape.order()]);
      Tensor back = roundTrip("a." + extension, tensor, WriteOptions.defaults());
      assertThat(back.shape()).as("%s", type).isEqualTo(shape);
      assertThat(back.toArray()).as("%s", type).isEqualTo(tensor.toArray());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "a.png, 4x5, UINT16",
    "a.png, 4x5x2, UINT8",
    "a.png, 4x5x4, UINT16",
    "a.bmp, 4x5, UINT8",
    "a.bmp, 4x5x3, UINT8",
    "a.pgm, 4x5, UINT16",
    "a.ppm, 4x5x3, UINT8",
    "frames, 12x4x5x3, UINT8",
    "a.nii, 40000x2, UINT8"
  })
  void picturesComeBackTheSame(String name, String shape, ElementType type) throws IOException {
    Tensor tensor = Samples.ramp(Samples.shape(shape), type);
    Tensor back = roundTrip(name, tensor, WriteOptions.defaults());
    assertThat(back).hasToString(tensor.toString());
    assertThat(back.toArray()).isEqualTo(tensor.toArray());
  }

  @Test
  void otherLibrariesReadWhatIsWritten() throws IOException {
    Tensor tensor = Samples.ramp(Shape.of(4, 5, 3), ElementType.UINT16);
    Tensors.write(folder.resolve("a.mat"), tensor);
    try (var mat = Mat5.readFromFile(folder.resolve("a.mat").toFile())) {
      assertThat(mat.getMatrix("data").getDouble(new int[] {1, 2, 1}))
          .isEqualTo(tensor.get(1, 2, 1));
    }
    for (boolean big : List.of(false, true)) {
      Path file = folder.resolve(big + ".tif");
      new TiffWriter(tensor, Metadata.NONE, big).write(file);
      assertThat(ImageIO.read(file.toFile()).getRaster().getSampleDouble(2, 1, 1))
          .isEqualTo(tensor.get(1, 2, 1));
    }
  }

  @ParameterizedTest
  @CsvSource({"two.nii.gz, a.nii", "pair.hdr, a.nii.gz", "imagej.tif, a.tif", "nested.mat, a.npz"})
  void whatAnInputSaysIsKept(String sample, String name) throws IOException {
    TensorFile in = Tensors.read(Samples.file(sample), ReadOptions.defaults());
    Tensors.write(folder.resolve(name), in.tensor(), WriteOptions.like(in.metadata()));
    Metadata out = Tensors.read(folder.resolve(name), ReadOptions.defaults()).metadata();
    assertThat(out.geometry()).isEqualTo(in.metadata().geometry());
    assertThat(out.axes()).isEqualTo(in.metadata().axes());
    assertThat(in.metadata().variable()).endsWith(out.variable());
    if (name.contains(".nii")) {
      assertThat(out.geometry().transforms()).endsWith(0.0, 0.0, 4.0, 3.0);
    }
  }

  @ParameterizedTest
  @CsvSource({"a.png, 0.5", "a.png, -1", "a.png, NaN", "a.bmp, 256", "a.jpg, 1", "a.mp4, 1"})
  void aWriteThatAltersValuesIsRefusedAndLeavesNothing(String name, double value) {
    Tensor tensor = Tensor.wrap(new double[] {0, value}, 1, 2);
    assertThatThrownBy(() -> Tensors.write(folder.resolve(name), tensor))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(name, "--lossy", ".npy");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anIntegerThatNoDoubleHoldsIsNotRoundedIntoATable() {
    var bits = MemorySegment.ofArray(new long[] {(1L << 53) + 1});
    Tensor tensor = Tensor.wrap(bits, ElementType.INT64, ByteOrder.nativeOrder(), Shape.of(1, 1));
    assertThatThrownBy(() -> Tensors.write(folder.resolve("a.csv"), tensor))
        .hasMessageContaining("--lossy");
  }

  @ParameterizedTest
  @CsvSource({
    "-3.2, 100.4, 260, 100",
    "0.1, 0.4, 1, 102",
    "-1e6, -6e5, 1e6, 51",
    "0, 999.9, 9e3, 1000"
  })
  void aLossyPictureShowsItsValues(double low, double middle, double high, double expected)
      throws IOException {
    Tensor back = roundTrip("a.png", Tensor.wrap(new double[] {low, middle, high}, 1, 3), LOSSY);
    assertThat(back.get(0, 1)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    ".png, UINT16, true",
    ".png, FLOAT32, false",
    ".jpg, UINT8, false",
    ".nii, FLOAT16, true",
    ".tif, FLOAT64, true",
    ".csv, FLOAT32, true",
    "'', FLOAT32, false"
  })
  void aFormatSaysWhetherItHoldsAType(String extension, ElementType type, boolean holds) {
    assertThat(Tensors.holds(Metadata.NONE.withExtension(extension), Shape.of(4, 5, 3), type))
        .isEqualTo(holds);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.nii"})
  void aWriterTakesRunsInAnyOrderFromSeveralThreads(String name) throws IOException {
    Shape shape = Shape.of(4, 100_001);
    Tensor expected = Samples.ramp(shape, ElementType.FLOAT32);
    Buffer values = Buffer.wrap(expected.toArray());
    Path file = folder.resolve(name);
    try (TensorWriter writer = Tensors.create(file, shape, ElementType.FLOAT32, LOSSY)) {
      int row = shape.length(1);
      new Workers(3).forEach(3, i -> writer.write((2L - i) * row, values, (2 - i) * row, row));
      writer.finish();
      try (Stream<Path> files = Files.list(folder)) {
        assertThat(files).containsExactly(file);
      }
    }
    expected.slices(3, 4).memory().fill((byte) 0);
    assertThat(Tensors.read(file).memory().mismatch(expected.memory())).isNegative();
  }

  @Test
  void anUnfinishedWriterLeavesTheOldFileAndAMappedInputMayBeReplaced() throws IOException {
    Tensor old = roundTrip("a.npy", Tensor.wrap(new double[] {1, 2}, 1, 2), LOSSY);
    Path file = folder.resolve("a.npy");
    Tensors.create(file, Shape.of(9, 9), ElementType.UINT8, LOSSY).close();
    assertThat(Tensors.read(file).toArray()).containsExactly(1, 2);
    assertThat(roundTrip("a.npy", old, LOSSY).toArray()).containsExactly(1, 2);
  }

  @Test
  void namedArraysNumbersAndTextComeBack() throws IOException {
    Path file = folder.resolve("a.npz");
    try (var npz = new NpzWriter(file)) {
      npz.put("version", 3L);
      npz.put("note", "Zürich \ud83d\ude00");
      npz.put("empty", "");
    }
    try (var npz = new NpzReader(file)) {
      assertThat(npz.names()).containsExactly("version", "note", "empty");
      assertThat(npz.tensor("version").toArray()).containsExactly(3);
      assertThat(npz.text("note")).isEqualTo("Zürich \ud83d\ude00");
      assertThat(npz.text("empty")).isEmpty();
    }
  }

  @Test
  void aPreviewShowsAnySlice() {
    Tensor tensor = Samples.ramp(Shape.of(2, 3, 4), ElementType.FLOAT32);
    tensor.set(Double.NaN, 1, 1, 0);
    Frame frame = Preview.frame(tensor, 2, 0, -1, new int[] {0, 1, 0}, 0, 51);
    assertThat(frame.tensor().toArray()).containsExactly(140, 0, 175, 90, 210, 125, 245, 160);
  }

  private Tensor roundTrip(String name, Tensor tensor, WriteOptions options) throws IOException {
    Tensors.write(folder.resolve(name), tensor, options);
    return Tensors.read(folder.resolve(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.nii", "a.nii.gz", "a.hdr"})
  void theRestOfANiftiHeaderPassesToATensorOfItsShape(String name) throws IOException {
    TensorFile in = Tensors.read(Samples.file("noted.nii"), ReadOptions.defaults());
    WriteOptions like = WriteOptions.like(in.metadata());
    // By way of the other byte order.
    Tensor swapped =
        Tensor.wrap(
            MemorySegment.ofArray(new byte[(int) in.tensor().memory().byteSize()]),
            in.tensor().type(),
            ByteOrder.BIG_ENDIAN,
            in.tensor().shape());
    Tensors.write(folder.resolve(name), swapped, like);
    Metadata passed = Tensors.read(folder.resolve(name), ReadOptions.defaults()).metadata();
    Tensors.write(folder.resolve("back.nii"), in.tensor(), WriteOptions.like(passed));
    assertThat(folder.resolve("back.nii")).hasSameBinaryContentAs(Samples.file("noted.nii"));

    Tensors.write(folder.resolve("part.nii"), in.tensor().slices(0, 1), like);
    assertThat(folder.resolve("part.nii"))
        .content(StandardCharsets.ISO_8859_1)
        .doesNotContain("TE=30", "a comment");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a.csv", "a.xlsx", "a.png", "a.tif", "a.nii", "a.mat", "a.h5", "a.npz", "a.npy"})
  void anInterruptedWriteIsCancelledAndLeavesNoFile(String name) {
    Tensor tensor = Tensor.zeros(Shape.of(4, 5), ElementType.UINT8);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> Tensors.write(folder.resolve(name), tensor))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.tif", "a.nii"})
  void aClosedWriterWritesNothing(String name) throws IOException {
    TensorWriter writer =
        Tensors.create(
            folder.resolve(name), Shape.of(4, 5), ElementType.FLOAT32, WriteOptions.defaults());
    writer.close();
    assertThatThrownBy(() -> writer.write(0, Buffer.wrap(new float[1]), 0, 1))
        .hasCauseInstanceOf(ClosedChannelException.class);
    assertThatThrownBy(writer::finish).isInstanceOf(ClosedChannelException.class);
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.tif", "a.h5"})
  void closingTheArenaUnmapsAFile(String name) throws IOException {
    Tensors.write(folder.resolve(name), Tensor.wrap(new float[] {1, 2, 3, 4}, 2, 2));
    Tensor mapped;
    try (Arena arena = Arena.ofShared()) {
      mapped = Tensors.read(folder.resolve(name), ReadOptions.defaults().withArena(arena)).tensor();
      assertThat(mapped.get(1, 0)).isEqualTo(3);
    }
    assertThatThrownBy(() -> mapped.get(1, 0)).isInstanceOf(IllegalStateException.class);
  }
}
