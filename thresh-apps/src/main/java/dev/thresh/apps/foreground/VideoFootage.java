package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import dev.thresh.io.Frame;
import dev.thresh.io.VideoReader;
import dev.thresh.io.Videos;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A video file. */
final class VideoFootage implements Footage {
  private final Path file;
  private final VideoReader video;

  /** A second reader, which runs ahead of the first. */
  private @Nullable VideoReader peeker;

  private long peeked;

  VideoFootage(Path file) throws IOException {
    this.file = file;
    video = Videos.open(file);
  }

  @Override
  public @Nullable Frame next() {
    return video.next();
  }

  @Override
  public @Nullable Frame peek(long index) {
    if (!Files.isRegularFile(file)) {
      return null;
    }
    try {
      peeker = peeker == null ? Videos.open(file) : peeker;
    } catch (IOException _) {
      return null;
    }
    while (peeked < index && peeker.skip()) {
      Workers.checkCancelled();
      peeked++;
    }
    return peeked++ == index ? peeker.next() : null;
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
    if (peeker != null) {
      peeker.close();
    }
  }
}
