package dev.thresh.io;

import java.io.Closeable;
import java.io.IOException;

/** A video being written, which is complete once it is closed. Not thread-safe. */
public interface VideoWriter extends Closeable {
  /** Appends a frame of the size and channels that the video was started with. */
  void write(Frame frame) throws IOException;
}
