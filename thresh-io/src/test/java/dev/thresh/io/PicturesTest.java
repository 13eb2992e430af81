package dev.thresh.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import dev.thresh.io.format.Unmeasured;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PicturesTest {
  @TempDir Path folder;

  @Test
  void anAbsentTileAndTheNoDataValueAreMissing() throws IOException {
    TensorFile read = Samples.read("sparse.tif", "");
    double[] expected = Samples.ramp(Shape.of(16, 32), ElementType.INT16).toArray();
    Arrays.setAll(expected, i -> expected[i] == 7 || i % 32 >= 16 ? Double.NaN : expected[i]);
    assertThat(read.tensor().toArray()).isEqualTo(expected);
    Directory tags = tagsWritten(read);
    assertThat((double[]) tags.getEntryById(33550).getValue()).containsExactly(10, 10, 0);
    assertThat(tags.getEntryById(42113).getValue()).isEqualTo("nan");
    assertThat(tags.getEntryById(TIFF.TAG_Y_RESOLUTION).getValueAsString()).isEqualTo("4");
    assertThat(
            tagsWritten(new TensorFile(read.tensor().slices(0, 8), read.metadata()))
                .getEntryById(33550))
        .isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"white.tif", "bilevel.tif", "inks.tif", "palette.tif"})
  void aTiffLooksTheSameOnceWritten(String name) throws IOException {
    TensorFile read = Samples.read(name, "");
    Path copy = folder.resolve(name);
    assertThat(Samples.through(copy, read).tensor().toArray()).isEqualTo(read.tensor().toArray());
    assertThat(read.tensor().toArray()[1]).isEqualTo(name.equals("bilevel.tif") ? 1 : 7);
    assertThat(ImageIO.read(copy.toFile()).getRGB(0, 0, 5, 4, null, 0, 5))
        .isEqualTo(ImageIO.read(Samples.file(name).toFile()).getRGB(0, 0, 5, 4, null, 0, 5));
  }

  @Test
  void omeSaysWhichPageIsWhichPlane() throws IOException {
    TensorFile shuffled = Samples.read("series.tif", "shuffled");
    Samples.assertRamp(shuffled.tensor(), "3x2x4x5");
    assertThat(tagsWritten(shuffled).getEntryById(TIFF.TAG_X_RESOLUTION).getValueAsString())
        .isEqualTo("4");
    Samples.assertRamp(Samples.read("series.tif", "spread").tensor(), "3x4x5");
    Tensor stopped = Samples.read("series.tif", "stopped").tensor().reshape(Shape.of(6, 4, 5));
    Samples.assertRamp(stopped.slices(0, 3), "3x4x5");
    assertThat(stopped.slices(3, 6).toArray()).containsOnly(Double.NaN);
    assertThatThrownBy(() -> Samples.read("series.tif", ""))
        .hasMessageContainingAll("--variable", "shuffled (3x2x4x5)");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 6, 7, 8})
  void aPhotographIsTurnedUpright(int code) throws IOException {
    Path file = Samples.file("exif" + code + ".png");
    Samples.assertRamp(Tensors.read(file), "4x5x3");
    Samples.assertRamp(new PictureReader().frame(file).tensor(), "4x5x3");
  }

  @Test
  void soIsAJpeg() throws IOException {
    Tensor picture = Tensors.read(Samples.file("exif8.jpg"));
    assertThat(picture.shape()).hasToString("16x8");
    assertThat(picture.get(0, 0)).isCloseTo(200, within(2.0));
  }

  @ParameterizedTest
  @CsvSource({"15, UINT8", "1023, UINT16"})
  void aPgmKeepsItsMaximum(int maximum, ElementType type) throws IOException {
    Path file =
        Files.writeString(folder.resolve("a.pgm"), "P2 2 1 %d 0 %d\n".formatted(maximum, maximum));
    TensorFile read = Tensors.read(file, ReadOptions.defaults());
    assertThat(new PictureReader().frame(file).pixels()).containsExactly(0, 255);
    Tensor dark = Tensor.wrap(new double[] {0, 3}, 1, 2);
    Tensor back = Samples.through(file, new TensorFile(dark, read.metadata())).tensor();
    assertThat(file).content(ISO_8859_1).startsWith("P5\n2 1\n" + maximum + "\n");
    assertThat(back.type()).isEqualTo(type);
    assertThat(back.toArray()).containsExactly(0, 3);
  }

  @Test
  void aFolderMayHaveNoDataInOnlySomePictures() throws IOException {
    Tensors.write(folder.resolve("2.tif"), Samples.ramp(Shape.of(16, 32), ElementType.INT16));
    Files.copy(Samples.file("sparse.tif"), folder.resolve("1.tif"));
    Tensor both = Tensors.read(folder);
    assertThat(both.get(0, 0, 1)).isNaN();
    assertThat(both.get(1, 0, 1)).isEqualTo(7);
  }

  private Directory tagsWritten(TensorFile read) throws IOException {
    Path file = folder.resolve("a.tif");
    Tensors.write(file, read.tensor(), WriteOptions.like(read.metadata()));
    try (var in = ImageIO.createImageInputStream(file.toFile())) {
      return new TIFFReader().read(in);
    }
  }

  @Test
  void anUnmeasuredPixelIsHeldInAVideoAndInterpolatedInAPicture() {
    var unmeasured = new Unmeasured(0);
    unmeasured.hold(new Frame(2, 1, 3, new byte[] {1, 2, 3, 4, 5, 6}));
    assertThat(unmeasured.hold(new Frame(2, 1, 3, new byte[] {0, 0, 0, 0, 9, 0})).pixels())
        .containsExactly(1, 2, 3, 0, 9, 0);
    Tensor plane = Tensor.wrap(new double[] {1, 2, 3, 4, 5, 0, 0, 8, 9, 10, 11, 12}, 3, 4);
    assertThat(unmeasured.interpolate(plane).toArray())
        .containsExactly(new double[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, within(1e-12));
  }
}
