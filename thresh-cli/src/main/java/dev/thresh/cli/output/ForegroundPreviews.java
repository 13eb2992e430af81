package dev.thresh.cli.output;

import dev.thresh.apps.foreground.CleanPlate;
import dev.thresh.apps.foreground.Separation;
import dev.thresh.io.Frame;
import dev.thresh.io.VideoWriter;
import dev.thresh.io.Videos;
import dev.thresh.io.picture.Pictures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The background as a picture and as a video, where no frame showed it, and a video of frame,
 * background and mask side by side.
 */
final class ForegroundPreviews implements ForegroundResults.Part {
  private static final int PANELS = 3;

  /** Three panels this wide fill an HD screen. */
  private static final int MAX_PANEL_WIDTH = 640;

  /** Less than this is a few stray pixels. */
  private static final double NOTICEABLE_PERCENT = 0.1;

  private final Path picturePath;
  private final Path unseenPath;
  private final Path backgroundPath;
  private final Path previewPath;
  private final Replay replay;
  private final double frameRate;
  private final Consumer<String> warnings;
  private @Nullable CleanPlate plate;
  private @Nullable VideoWriter backgrounds;
  private @Nullable VideoWriter previews;

  ForegroundPreviews(
      Outputs outputs, Path folder, Replay replay, double frameRate, Consumer<String> warnings)
      throws IOException {
    this.replay = replay;
    this.warnings = warnings;
    this.frameRate = frameRate;
    picturePath = outputs.file(folder.resolve("background.png"));
    unseenPath = outputs.file(folder.resolve("unseen.png"));
    backgroundPath = outputs.file(folder.resolve("background.mp4"));
    previewPath = outputs.file(folder.resolve("preview.mp4"));
  }

  @Override
  public void write(Separation separation) throws IOException {
    Frame frame = replay.frame(separation.index());
    plate = plate == null ? new CleanPlate(frame) : plate;
    plate.add(frame, separation);
    Frame background = separation.background(frame);
    backgrounds = append(backgrounds, backgroundPath, background);
    previews = append(previews, previewPath, sideBySide(frame, background, separation.mask()));
  }

  @Override
  public void finish(ForegroundResults.Run run) throws IOException {
    if (plate != null) {
      Pictures.writePng(picturePath, plate.picture());
      Frame unseen = plate.unseen();
      Pictures.writePng(unseenPath, unseen);
      warnOf(unseen.pixels());
    }
  }

  private void warnOf(byte[] unseen) {
    long marked = IntStream.range(0, unseen.length).filter(i -> unseen[i] != 0).count();
    double percent = 100.0 * (double) marked / unseen.length;
    if (percent >= NOTICEABLE_PERCENT) {
      warnings.accept(
          String.format(
              Locale.ROOT,
              "%.1f%% of background.png may show objects or their shadows, as the scene was never"
                  + " clear there; unseen.png marks where, and a longer clip would help",
              percent));
    }
  }

  @Override
  public void close() throws IOException {
    try (VideoWriter _ = backgrounds;
        VideoWriter _ = previews) {
      // Each is closed even if another fails.
    }
  }

  private VideoWriter append(@Nullable VideoWriter started, Path file, Frame frame)
      throws IOException {
    VideoWriter video =
        started != null
            ? started
            : Videos.create(file, frame.width(), frame.height(), frame.channels(), frameRate);
    video.write(frame);
    return video;
  }

  private static Frame sideBySide(Frame frame, Frame background, Frame mask) {
    int step = Math.ceilDiv(frame.width(), MAX_PANEL_WIDTH);
    int width = Math.ceilDiv(frame.width(), step);
    int height = Math.ceilDiv(frame.height(), step);
    int channels = frame.channels();
    int panel = width * channels;
    byte[] pixels = new byte[PANELS * panel * height];
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        int source = y * step * frame.width() + x * step;
        for (int c = 0; c < channels; c++) {
          int at = y * PANELS * panel + x * channels + c;
          pixels[at] = frame.pixels()[source * channels + c];
          pixels[at + panel] = background.pixels()[source * channels + c];
          pixels[at + 2 * panel] = mask.pixels()[source];
        }
      }
    }
    return new Frame(PANELS * width, height, channels, pixels);
  }
}
