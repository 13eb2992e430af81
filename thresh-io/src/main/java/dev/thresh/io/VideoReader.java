package dev.thresh.io;

import dev.thresh.tensor.Tensor;
import java.io.Closeable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The frames of a video, one at a time, upright and all of one size. Not thread-safe. */
public interface VideoReader extends Closeable {
  /** The next frame in 8 bits, valid until the next call; null after the last. */
  @Nullable Frame next();

  /** The same as a tensor, which is uint16 if the video has more than 8 bits a sample. */
  @Nullable Tensor nextTensor();

  /** Passes over a frame, sooner than {@link #next} would; false after the last. */
  default boolean skip() {
    return next() != null;
  }

  /** Frames a second; NaN if the file does not say. */
  double frameRate();

  /** The width of a pixel over its height, as a player shows it. */
  default double pixelAspect() {
    return 1;
  }

  /** How many frames the file claims, which may be wrong; -1 if it does not say. */
  long frameCount();

  /** After the last frame: if the file is cut or damaged, a message that names it and the frame. */
  Optional<String> endedEarly();

  @Override
  void close();
}
