package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Reading;
import dev.thresh.io.spi.VideoCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Streams videos in and out, frame by frame. It needs thresh-video on the class path, and loads
 * FFmpeg when a video is first opened.
 */
public final class Videos {
  static final Set<String> EXTENSIONS =
      Set.of(
          ".mp4", ".m4v", ".mov", ".avi", ".mkv", ".gif", ".webm", ".mpg", ".mpeg", ".wmv", ".flv",
          ".ts", ".mts", ".ogv", ".y4m");

  /** For frames that came with no rate. */
  private static final double DEFAULT_FRAME_RATE = 25;

  private Videos() {}

  /** Whether a file's extension is that of a video. */
  public static boolean isVideo(Path file) {
    return EXTENSIONS.contains(Extension.of(file)) && !Files.isDirectory(file);
  }

  /**
   * Opens a local file, and never anything that it refers to.
   *
   * @throws BadInputException if it has no frame that can be decoded
   */
  public static VideoReader open(Path file) throws IOException {
    return Reading.of(file, () -> codec().open(file));
  }

  /**
   * Starts a file, replacing any of that name: H.264 in {@code .mp4} or {@code .mov}, which
   * stretches an odd side by one pixel; lossless FFV1 in {@code .avi} or {@code .mkv}; or {@code
   * .gif}.
   *
   * @param channels 1 or 3
   * @param frameRate frames a second; NaN for 25
   */
  public static VideoWriter create(Path file, int width, int height, int channels, double frameRate)
      throws IOException {
    return create(file, width, height, channels, frameRate, 1);
  }

  static VideoWriter create(
      Path file, int width, int height, int channels, double frameRate, double pixelAspect)
      throws IOException {
    double rate = frameRate > 0 ? frameRate : DEFAULT_FRAME_RATE;
    return codec().create(file, width, height, channels, rate, pixelAspect);
  }

  static VideoCodec codec() {
    try {
      return ServiceLoader.load(VideoCodec.class, Videos.class.getClassLoader())
          .findFirst()
          .orElseThrow(() -> new BadInputException("video needs thresh-video on the class path"));
    } catch (ServiceConfigurationError e) {
      throw new UncheckedIOException(new IOException(whyUnloadable(e), e));
    }
  }

  /** The system's loader has the last word, unless there was nothing for it to load. */
  static String whyUnloadable(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String cause = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
    String remedy;
    if (cause.contains("GLIBC") || cause.contains("libudev") || cause.contains("libstdc++")) {
      remedy =
          "video needs glibc 2.35 or newer, libstdc++ and libudev (the package libudev1, or"
              + " systemd-libs); a folder of frames needs none of them";
    } else if (cause.startsWith("Could not find")) {
      remedy = "add org.bytedeco's ffmpeg and javacpp for this platform to the class path";
    } else {
      remedy =
          "it is unpacked into ~/.javacpp, which needs 60 MB and must allow programs; name"
              + " another folder with the Java option -Dorg.bytedeco.javacpp.cachedir=DIR";
    }
    return "cannot load FFmpeg (" + cause + "); " + remedy;
  }
}
