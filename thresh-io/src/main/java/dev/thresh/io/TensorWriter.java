package dev.thresh.io;

import dev.thresh.tensor.TensorSink;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A file being filled, in any order and from any threads. Entries never written are 0. A failure of
 * the disk is an {@link UncheckedIOException}. Closing it before {@link #finish} leaves no file,
 * and after either it is a closed channel.
 */
public interface TensorWriter extends TensorSink, Closeable {
  /** Completes the file, once every write has returned. */
  void finish() throws IOException;
}
