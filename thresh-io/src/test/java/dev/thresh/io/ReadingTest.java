package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.nifti.NiftiHeader;
import dev.thresh.io.numpy.NpyDictionary;
import dev.thresh.io.picture.Pictures;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Matrix;

class ReadingTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "fortran.npy, '', 3x4x5, FLOAT32",
    "packed.npz, '', 3x4x5, FLOAT16",
    "two.nii.gz, '', 3x4x5, INT32",
    "pair.hdr, '', 3x4x5, UINT16",
    "pair.img, '', 3x4x5, UINT16",
    "scaled.nii, '', 3x4x5, FLOAT32",
    "plain.mat, x, 3x4x5, INT16",
    "nested.mat, '', 3x4x5, FLOAT64",
    "nested.mat, scan.volume, 3x4x5, FLOAT64",
    "seven.mat, '', 3x4x5, FLOAT32",
    "chunks.h5, /group/x, 3x4x5, INT32",
    "tiles.tif, '', 2x20x18, INT16",
    "planes.tif, '', 4x5x3, FLOAT32",
    "imagej.tif, '', 2x3x4x5, UINT16",
    "ome.tif, '', 2x3x4x5, UINT8",
    "lzw.tif, '', 70x80, FLOAT32",
    "packbits.tif, '', 4x5x3, UINT8",
    "deep.png, '', 4x5, UINT16",
    "alpha.png, '', 4x5x4, UINT8",
    "palette.png, '', 4x5x3, UINT8",
    "colour.bmp, '', 4x5x3, UINT8",
    "colour.ppm, '', 4x5x3, UINT8",
    "plain.pgm, '', 4x5, UINT16"
  })
  void readsWhatPythonWrote(String name, String variable, String shape, ElementType type)
      throws IOException {
    Tensor tensor = read(Samples.file(name), variable);
    assertThat(tensor.shape()).hasToString(shape);
    assertThat(tensor.type()).isEqualTo(type);
    assertThat(tensor.toArray()).isEqualTo(Samples.ramp(tensor.shape(), type).toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "plain.mat, '', 'choose one with --variable: x (3x4x5), y (2x2)'",
    "plain.mat, y, complex",
    "packed.npz, note, 'one of: x (3x4x5)'",
    "chunks.h5, elsewhere, no array of numbers"
  })
  void anUnclearOrUnusableVariableIsRefused(String name, String variable, String message) {
    assertThatThrownBy(() -> read(Samples.file(name), variable))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(name, message);
  }

  @Test
  void chunksNeverWrittenHoldTheFillValue() throws IOException {
    Tensor gaps = read(Samples.file("chunks.h5"), "gaps");
    assertThat(gaps.get(1, 1)).isEqualTo(1);
    assertThat(gaps.get(1, 2)).isNaN();
  }

  @Test
  void aRowMajorNpyIsMapped() throws IOException {
    Path file = folder.resolve("a.npy");
    Tensors.write(file, Samples.ramp(Shape.of(3, 4), ElementType.FLOAT64));
    assertThat(Tensors.read(file).memory().isMapped()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aLargeColumnMajorStreamIsReorderedSlabBySlab(int threads) throws IOException {
    Tensor tensor = Samples.ramp(Shape.of(37, 41, 101), ElementType.FLOAT64);
    Path file = folder.resolve("a.nii.gz");
    Tensors.write(file, tensor);
    var options = ReadOptions.defaults().withWorkers(new Workers(threads));
    assertThat(Tensors.read(file, options).tensor().memory().mismatch(tensor.memory()))
        .isNegative();
  }

  @Test
  void readsWhatAnotherMatLibraryCompressed() throws IOException {
    Matrix matrix = Mat5.newMatrix(2, 3);
    matrix.setDouble(1, 2, 2.5);
    Path file = folder.resolve("a.mat");
    var cells = Mat5.newCell(2, 2);
    Mat5.writeToFile(Mat5.newMatFile().addArray("c", cells).addArray("m", matrix), file.toFile());
    assertThat(Tensors.read(file).toArray()).containsExactly(0, 0, 0, 0, 0, 2.5);
  }

  @ParameterizedTest
  @CsvSource({"scan.dcm, dcm2niix", "a.ods, CSV", "a.czi, bfconvert", "a.xyz, .npy", "a, .npy"})
  void otherFormatsSayWhatConvertsThem(String name, String advice) throws IOException {
    assertRefused(Files.write(folder.resolve(name), new byte[200]), advice);
  }

  @Test
  void dicomIsKnownByItsContent() throws IOException {
    byte[] bytes = ByteBuffer.allocate(200).put(128, new byte[] {'D', 'I', 'C', 'M'}).array();
    assertRefused(Files.write(folder.resolve("IM0001"), bytes), "dcm2niix");
    assertRefused(folder, "dcm2niix");
  }

  @ParameterizedTest
  @CsvSource({"<c16, complex", "<U3, text", "|O, objects", "<f16, float64"})
  void arraysOfOtherThingsSayWhatToSave(String descr, String advice) throws IOException {
    assertRefused(
        Files.write(folder.resolve("a.npy"), NpyDictionary.encode(descr, false, 2)), advice);
  }

  @Test
  void aCompressedHeaderIsCheckedAgainstItsFileBeforeAllocating() throws IOException {
    var huge = new RawArray(Shape.of(900, 900, 90), ElementType.UINT8, ByteOrder.BIG_ENDIAN, true);
    Path file = folder.resolve("a.nii.gz");
    try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(NiftiHeader.encode(huge, Metadata.NONE, false).array());
    }
    var options =
        ReadOptions.defaults()
            .withAllocator((_, _) -> {
              throw new AssertionError("allocated");
            });
    assertThatThrownBy(() -> Tensors.read(file, options)).hasMessageContaining("truncated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"npy", "npz", "nii", "nii.gz", "mat", "h5", "tif", "png", "jpg", "ppm"})
  void aTruncatedFileIsNeverFilledIn(String extension) throws IOException {
    Path file = noise(extension);
    byte[] bytes = Files.readAllBytes(file);
    assertRefused(Files.write(file, Arrays.copyOf(bytes, bytes.length * 3 / 4)), "damaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"npz", "nii.gz", "png"})
  void aFlippedBitFailsTheChecksum(String extension) throws IOException {
    Path file = noise(extension);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    assertRefused(Files.write(file, bytes), "damaged");
  }

  @Test
  void aFolderIsReadInNaturalOrderWithoutItsOtherFiles() throws IOException {
    for (int number : List.of(10, 2, 1)) {
      Pictures.writePng(folder.resolve("f" + number + ".PNG"), grey(2, number));
    }
    Pictures.writePng(folder.resolve(".hidden.png"), grey(5, 0));
    Files.writeString(folder.resolve("notes.txt"), "text");
    TensorFile read = Tensors.read(folder, ReadOptions.defaults());
    assertThat(read.tensor().toArray()).containsExactly(1, 1, 2, 2, 10, 10);
    assertThat(read.metadata().label(0, 2)).isEqualTo("f10.PNG");

    Pictures.writePng(folder.resolve("f3.png"), grey(3, 0));
    assertRefused(folder, "f3.png: it is 1x3 uint8, but f1.PNG is 1x2");
  }

  @Test
  void aColourProfileDoesNotChangeTheSamples() throws IOException {
    Path file = noise("jpg");
    double[] plain = Tensors.read(file).toArray();
    byte[] jpeg = Files.readAllBytes(file);
    byte[] profile = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
    byte[] name = "ICC_PROFILE\0\1\1".getBytes(StandardCharsets.US_ASCII);
    // An APP2 segment, after the 20 bytes of the JFIF header.
    int length = 2 + name.length + profile.length;
    ByteBuffer tagged = ByteBuffer.allocate(jpeg.length + 2 + length).put(jpeg, 0, 20);
    tagged.putShort((short) 0xffe2).putShort((short) length).put(name).put(profile);
    Files.write(file, tagged.put(jpeg, 20, jpeg.length - 20).array());
    assertThat(Tensors.read(file).toArray()).isEqualTo(plain);
  }

  @Test
  void framesAreEightBitsWithoutAlpha() throws IOException {
    var reader = new PictureReader();
    assertThat(reader.frame(Samples.file("alpha.png")).pixels()).startsWith(0, 7, 14, 28);
    assertThat(reader.frame(Samples.file("colour.bmp")).pixels()).startsWith(0, 7, 14, 21);
    Path deep = folder.resolve("deep.png");
    Tensors.write(deep, Tensor.wrap(new double[] {0, 257 * 100, 65535}, 1, 3));
    assertThat(reader.frame(deep).pixels()).containsExactly(0, 100, 255);
  }

  private Path noise(String extension) throws IOException {
    byte[] pixels = new byte[64 * 64 * 3];
    new Random(1).nextBytes(pixels);
    Path file = folder.resolve("a." + extension);
    Tensors.write(
        file, new Frame(64, 64, 3, pixels).tensor(), WriteOptions.defaults().withLossy(true));
    return file;
  }

  private static Frame grey(int width, int level) {
    byte[] pixels = new byte[width];
    Arrays.fill(pixels, (byte) level);
    return new Frame(width, 1, 1, pixels);
  }

  private static Tensor read(Path file, String variable) throws IOException {
    return Tensors.read(file, ReadOptions.defaults().withVariable(variable)).tensor();
  }

  private static void assertRefused(Path file, String message) {
    assertThatThrownBy(() -> Tensors.read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"INT16, -9999, FLOAT32", "INT32, 0, FLOAT64", "FLOAT32, -999.9, FLOAT32"})
  void aValueGivenAsMissingIsNaN(ElementType type, double value, ElementType read)
      throws IOException {
    Path file = folder.resolve("a.npy");
    Tensors.write(file, Tensor.copyOf(Tensor.wrap(new double[] {1, value, 2}, 1, 3), type));
    Tensor holed = Tensors.read(file, ReadOptions.defaults().withMissing(7, value)).tensor();
    assertThat(holed.toArray()).containsExactly(1, Double.NaN, 2);
    assertThat(holed.type()).isEqualTo(read);
    assertThat(Tensors.read(file, ReadOptions.defaults().withMissing(7)).tensor().type())
        .isEqualTo(type);
  }

  @Test
  void aFaultOfThreshIsNotBlamedOnTheFile() {
    var options =
        ReadOptions.defaults()
            .withAllocator((_, _) -> {
              throw new IllegalStateException("a fault");
            });
    assertThatThrownBy(() -> Tensors.read(Samples.file("two.nii.gz"), options))
        .isInstanceOf(IllegalStateException.class);
  }
}
