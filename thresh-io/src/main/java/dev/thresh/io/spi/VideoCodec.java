package dev.thresh.io.spi;

import dev.thresh.io.VideoReader;
import dev.thresh.io.VideoWriter;
import dev.thresh.io.Videos;
import java.io.IOException;
import java.nio.file.Path;

/** The service that thresh-video provides to {@link Videos}. */
public interface VideoCodec {
  /** Opens a video that has at least one frame. */
  VideoReader open(Path file) throws IOException;

  /** At least as many as the frames that a video holds, found without decoding them. */
  long countFrames(Path file) throws IOException;

  /** Starts a video in the format of its extension. */
  VideoWriter create(
      Path file, int width, int height, int channels, double frameRate, double pixelAspect)
      throws IOException;
}
