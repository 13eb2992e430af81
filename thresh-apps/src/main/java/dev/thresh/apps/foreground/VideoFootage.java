package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;
import dev.thresh.io.VideoReader;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A video file. */
record VideoFootage(VideoReader video) implements Footage {
  @Override
  public @Nullable Frame next() {
    return video.next();
  }

  @Override
  public double frameRate() {
    return video.frameRate();
  }

  @Override
  public long frameCount() {
    return video.frameCount();
  }

  @Override
  public String nameOf(long index) {
    return "";
  }

  @Override
  public Optional<String> endedEarly() {
    return video.endedEarly();
  }

  @Override
  public void close() {
    video.close();
  }
}
