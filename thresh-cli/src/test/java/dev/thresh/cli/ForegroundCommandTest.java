package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.Frame;
import dev.thresh.io.PictureReader;
import dev.thresh.io.Tensors;
import dev.thresh.io.VideoWriter;
import dev.thresh.io.Videos;
import dev.thresh.io.picture.Pictures;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForegroundCommandTest {
  private static final int WIDTH = 48;
  private static final int HEIGHT = 32;
  private static final int FRAMES = 30;
  private static final String MASKS_ONLY = "--no-previews --no-report";

  @TempDir Path folder;
  private Path in;
  private Path out;
  private final StringWriter err = new StringWriter();

  /** A dark square that crosses a light wall. */
  private static Frame frame(int t, int channels) {
    byte[] pixels = new byte[WIDTH * HEIGHT * channels];
    for (int i = 0; i < pixels.length; i++) {
      int x = i / channels % WIDTH;
      int y = i / channels / WIDTH;
      pixels[i] = (byte) (x >= t && x < t + 8 && y >= 10 && y < 18 ? 20 : 150 + x * y % 23);
    }
    return new Frame(WIDTH, HEIGHT, channels, pixels);
  }

  @BeforeEach
  void writeFrames() throws IOException {
    in = Files.createDirectory(folder.resolve("frames"));
    out = folder.resolve("out");
    for (int t = 0; t < FRAMES; t++) {
      Pictures.writePng(in.resolve(t + ".png"), frame(t, 3));
    }
  }

  private int run(String options) {
    List<String> words =
        new ArrayList<>(List.of("foreground", in.toString(), "-o", out.toString()));
    words.addAll(List.of(options.split(" ", -1)));
    return Main.run(new PrintWriter(err), new PrintWriter(err), words.toArray(String[]::new));
  }

  private String[] masks() throws IOException {
    return Pictures.list(out.resolve("masks")).stream()
        .map(Path::toString)
        .sorted()
        .toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource({"--method tucker", "--raw", "--method cp", "--method rstd --raw"})
  void writesOnlyMasksWhoseNamesSortInOrder(String options) throws IOException {
    assertThat(run(MASKS_ONLY + " " + options)).isEqualTo(Exit.OK);
    assertThat(out.toFile().list()).containsExactly("masks");
    assertThat(masks()).hasSize(FRAMES);
    for (int t = 0; t < FRAMES; t++) {
      byte[] mask = new PictureReader().frame(Path.of(masks()[t])).pixels();
      assertThat(mask).containsOnly(0, 255);
      assertThat(new byte[] {mask[14 * WIDTH + t + 4], mask[14 * WIDTH + t + 12]})
          .containsExactly(255, 0);
    }
  }

  @Test
  void writesPicturesAndReportEvenIfSomeFramesAreGrey() throws IOException {
    Pictures.writePng(in.resolve("7.png"), frame(7, 1));
    assertThat(run("--quiet")).isEqualTo(Exit.OK);
    assertThat(err.toString()).isEmpty();
    assertThat(new PictureReader().frame(out.resolve("background.png")).pixels())
        .isEqualTo(frame(WIDTH, 3).pixels());
    assertThat(new PictureReader().frame(out.resolve("unseen.png")).pixels()).containsOnly(0);
    assertThat(Tensors.read(out.resolve("background.mp4")).shape().lengths())
        .startsWith(FRAMES, HEIGHT, WIDTH);
    assertThat(Tensors.read(out.resolve("preview.mp4")).shape().lengths())
        .startsWith(FRAMES, HEIGHT, 3 * WIDTH);
    assertThat(Files.readAllLines(out.resolve("frames.csv")).get(11))
        .startsWith("10,10.png,00000010.png,0.0");
    assertThat(out.resolve("summary.json")).content().contains("\"frames\" : 30");
    assertThat(out.resolve("report.html")).content().contains("In these 30 frames");
  }

  @Test
  void theReportHasTheSameFramesWhenThoseBetweenAreSkipped() throws IOException {
    Pictures.writePng(in.resolve("26.png"), frame(26, 1));
    List<String> contents = new ArrayList<>();
    for (String options : List.of("--quiet", "--no-previews --force")) {
      assertThat(run(options)).isEqualTo(Exit.OK);
      String page = Files.readString(out.resolve("report.html"));
      contents.add(page.substring(page.indexOf("id=\"data\"")));
    }
    assertThat(contents.getLast()).contains("\"from\":[28,").isEqualTo(contents.getFirst());
  }

  @ParameterizedTest
  @CsvSource({"frames", "clip.avi"})
  void looksBeyondTheFirstWindow(String name) throws IOException {
    try (VideoWriter video = Videos.create(folder.resolve("clip.avi"), WIDTH, HEIGHT, 3, 25)) {
      for (int t = 0; t < FRAMES; t++) {
        Frame frame = frame(t < 20 ? 20 + t % 2 : WIDTH, 3);
        video.write(frame);
        Pictures.writePng(in.resolve(t + ".png"), frame);
      }
    }
    in = folder.resolve(name);
    assertThat(run(MASKS_ONLY + " --window 16")).isEqualTo(Exit.OK);
    assertThat(new PictureReader().frame(Path.of(masks()[0])).pixels()[14 * WIDTH + 24])
        .isNotZero();
  }

  @Test
  void warnsIfAnObjectNeverUncoversTheScene() throws IOException {
    for (int t = 0; t < FRAMES; t++) {
      Frame frame = frame(20 + t / 6, 1);
      for (int y = 10; y < 18; y++) {
        int middle = y * WIDTH + 23 + t / 6;
        Arrays.fill(frame.pixels(), middle, middle + 3, (byte) 90);
      }
      Pictures.writePng(in.resolve(t + ".png"), frame);
    }
    assertThat(run("--no-report")).isEqualTo(Exit.OK);
    assertThat(err.toString()).contains("unseen.png marks where");
  }

  @Test
  void keepsWhatDecodesOfATruncatedVideo() throws IOException {
    in = folder.resolve("cut.avi");
    try (VideoWriter video = Videos.create(in, WIDTH, HEIGHT, 3, 25)) {
      for (int t = 0; t < FRAMES; t++) {
        video.write(frame(t, 3));
      }
    }
    Files.write(in, Arrays.copyOf(Files.readAllBytes(in), (int) Files.size(in) * 2 / 3));
    assertThat(run("--quiet")).isEqualTo(Exit.INCOMPLETE);
    assertThat(masks()).hasSizeBetween(5, FRAMES - 5);
    assertThat(err.toString()).contains("cut.avi", Integer.toString(masks().length));
  }

  @Test
  void keepsTheFramesBeforeADamagedFile() throws IOException {
    Files.writeString(in.resolve("20.png"), "not a picture");
    assertThat(run(MASKS_ONLY)).isEqualTo(Exit.INCOMPLETE);
    assertThat(masks()).hasSize(20);
    assertThat(err.toString()).contains("after 20 of 30 frames", "20.png");
  }

  @Test
  void leavesNothingIfAFrameHasAnotherSize() throws IOException {
    Pictures.writePng(in.resolve("20.png"), new Frame(2, 2, 1, new byte[4]));
    assertThat(run(MASKS_ONLY)).isEqualTo(Exit.BAD_INPUT);
    assertThat(err.toString()).contains("20.png is 2 x 2");
    assertThat(folder.toFile().list()).containsExactly("frames");
  }

  @Test
  void replacesOnlyItsOwnMasksAndOnlyByForce() throws IOException {
    assertThat(run(MASKS_ONLY)).isEqualTo(Exit.OK);
    Path notes = Files.writeString(out.resolve("masks/notes.txt"), "mine");
    Files.delete(in.resolve("29.png"));
    assertThat(run(MASKS_ONLY)).isEqualTo(Exit.BAD_INPUT);
    assertThat(masks()).hasSize(FRAMES);
    assertThat(run(MASKS_ONLY + " --force")).isEqualTo(Exit.OK);
    assertThat(masks()).hasSize(FRAMES - 1);
    assertThat(notes).hasContent("mine");
  }

  @Test
  void aForcedRunLeavesNoStalePictures() {
    assertThat(run("--quiet")).isEqualTo(Exit.OK);
    assertThat(run(MASKS_ONLY + " --force")).isEqualTo(Exit.OK);
    assertThat(out.toFile().list()).containsExactly("masks");
  }

  @Test
  void neverWritesAmongItsInput() throws IOException {
    out = in;
    assertThat(run("--force")).isEqualTo(Exit.BAD_INPUT);
    out = folder;
    in = Files.move(in, folder.resolve("masks"));
    assertThat(run("--force")).isEqualTo(Exit.BAD_INPUT);
    assertThat(masks()).hasSize(FRAMES);
  }

  @ParameterizedTest
  @CsvSource({"--window 3, window", "--method rtd, use cp", "--ranks 2, --ranks", "--eta 1, --eta"})
  void refusesOptionsThatCannotApply(String options, String named) {
    assertThat(run(options)).isEqualTo(Exit.BAD_INPUT);
    assertThat(err.toString()).contains(named);
    assertThat(out).doesNotExist();
  }
}
