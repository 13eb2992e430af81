package dev.thresh.video;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.VideoReader;
import dev.thresh.io.VideoWriter;
import dev.thresh.io.Videos;
import dev.thresh.io.WriteOptions;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FfmpegTest {
  private static final int FRAMES = 20;
  private static final double TELEVISION = 30000.0 / 1001;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"avi, 33, 3, 0", "avi, 33, 1, 0", "mkv, 33, 3, 0", "mp4, 32, 3, 3", "gif, 33, 3, 4"})
  void framesAndTheirRateComeBack(String extension, int side, int channels, double meanError)
      throws IOException {
    Tensor clip = clip(side, channels);
    TensorFile back = read(write("a." + extension, clip));
    assertThat(back.tensor().shape()).isEqualTo(clip.shape());
    assertThat(meanError(clip, back.tensor())).isLessThanOrEqualTo(meanError);
    double slack = extension.equals("gif") ? 0.5 : 1e-9;
    assertThat(back.metadata().frameRate()).isCloseTo(TELEVISION, within(slack));
    assertThat(back.endedEarly()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"avi", "mkv", "mp4"})
  void widePixelsStayWide(String extension) throws IOException {
    Path wide = folder.resolve("wide.mkv");
    try (VideoWriter video = new Ffmpeg().create(wide, 16, 16, 1, 25, 4.0 / 3)) {
      video.write(new Frame(16, 16, 1, new byte[16 * 16]));
    }
    TensorFile in = read(wide);
    Path copy = folder.resolve("copy." + extension);
    Tensors.write(copy, in.tensor(), WriteOptions.like(in.metadata()).withLossy(true));
    try (VideoReader video = Videos.open(copy)) {
      assertThat(video.pixelAspect()).isEqualTo(4.0 / 3);
    }
  }

  @Test
  void h264StretchesAnOddSideByOnePixel() throws IOException {
    assertThat(read(write("a.mp4", clip(33, 1))).tensor().shape()).hasToString("20x34x50x3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"avi", "mkv", "gif"})
  void aCutVideoGivesItsWholeFramesAndSaysSo(String extension) throws IOException {
    Path file = write("a." + extension, clip(64, 3));
    Tensor whole = Tensors.read(file);
    byte[] bytes = Files.readAllBytes(file);
    TensorFile cut = read(Files.write(file, Arrays.copyOf(bytes, bytes.length * 2 / 3)));
    int count = cut.tensor().shape().length(0);
    assertThat(cut.endedEarly().orElseThrow()).contains("after " + count + " frames");
    assertThat(meanError(whole.slices(0, count), cut.tensor())).isZero();
    assertThatThrownBy(() -> Tensors.read(file)).hasMessageContaining("ends early");
  }

  @Test
  void aPlaylistIsNotFollowedToTheFileItNames() throws IOException {
    write("other.avi", clip(16, 1));
    Path list =
        Files.writeString(folder.resolve("a.avi"), "ffconcat version 1.0\nfile other.avi\n");
    assertThatThrownBy(() -> Tensors.read(list))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("not a video");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, -1, 0",
    "0, -1, 1, 0",
    "-1, 0, 0, -1",
    "-1, 0, 0, 1",
    "1, 0, 0, -1",
    "0, 1, 1, 0",
    "0, -1, -1, 0"
  })
  void aPhonesVideoIsTurnedUpright(int a, int b, int c, int d) throws IOException {
    Path file = write("a.mp4", clip(32, 3));
    Tensor stored = Tensors.read(file);
    byte[] bytes = Files.readAllBytes(file);
    // The track header's matrix, in 16.16 fixed point, shows (x, y) at (ax + cy, bx + dy).
    int matrix = new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("tkhd") + 44;
    ByteBuffer.wrap(bytes, matrix, 20)
        .asIntBuffer()
        .put(new int[] {a << 16, b << 16, 0, c << 16, d << 16});
    Tensor upright = Tensors.read(Files.write(file, bytes));
    assertThat(upright.shape()).hasToString(a == 0 ? "20x48x32x3" : "20x32x48x3");
    for (int x = 0; x < 48; x += 5) {
      int column = a * x + c * 7 + (a + c < 0 ? upright.shape().length(2) - 1 : 0);
      int row = b * x + d * 7 + (b + d < 0 ? upright.shape().length(1) - 1 : 0);
      assertThat(upright.get(3, row, column, 1)).isEqualTo(stored.get(3, 7, x, 1));
    }
  }

  @ParameterizedTest
  @CsvSource({"a.gif, 120, 50", "a.mkv, 4000, 1000", "a.mp4, 120, 120"})
  void aFastVideoKeepsEveryFrame(String name, double rate, double kept) throws IOException {
    var options = WriteOptions.like(Metadata.NONE.withFrameRate(rate)).withLossy(true);
    Tensors.write(folder.resolve(name), clip(32, 3), options);
    TensorFile back = read(folder.resolve(name));
    assertThat(back.tensor().shape().length(0)).isEqualTo(FRAMES);
    assertThat(back.metadata().frameRate()).isCloseTo(kept, within(0.01));
  }

  @Test
  void deepSamplesKeepTheirBits() throws IOException {
    String frames = "YUV4MPEG2 W2 H1 F5:1 Cmono16\nFRAME\n\1\1\2\1FRAME\n\3\1\4\1";
    Tensor deep = Tensors.read(Files.writeString(folder.resolve("a.y4m"), frames));
    assertThat(deep.toArray()).containsExactly(257, 258, 259, 260);
  }

  private static Tensor clip(int side, int channels) {
    Shape shape = Shape.of(FRAMES, side, side + 16, channels);
    double[] values = new double[(int) shape.size()];
    Arrays.setAll(
        values,
        n -> {
          int x = n / channels % (side + 16);
          long y = n / shape.stride(1) % side;
          long time = n / shape.stride(0);
          return 128 + 90 * Math.sin((x + 0.5 * y + time) / 20.0 + n % channels);
        });
    int[] lengths = Arrays.copyOf(shape.lengths(), channels == 1 ? 3 : 4);
    return Tensor.copyOf(Tensor.wrap(values, lengths), ElementType.UINT8);
  }

  private static double meanError(Tensor expected, Tensor actual) {
    double[] left = expected.toArray();
    double[] right = actual.toArray();
    return IntStream.range(0, left.length).mapToDouble(i -> Math.abs(left[i] - right[i])).sum()
        / left.length;
  }

  private Path write(String name, Tensor clip) throws IOException {
    var options = WriteOptions.like(Metadata.NONE.withFrameRate(TELEVISION)).withLossy(true);
    Tensors.write(folder.resolve(name), clip, options);
    return folder.resolve(name);
  }

  private static TensorFile read(Path file) throws IOException {
    return Tensors.read(file, ReadOptions.defaults());
  }
}
