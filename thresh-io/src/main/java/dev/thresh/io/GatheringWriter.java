package dev.thresh.io;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;

/** Fills a tensor, for the formats that must see all of it before they write. */
final class GatheringWriter implements TensorWriter {
  private final Destination destination;
  private final Tensor gathered;
  private volatile boolean closed;

  GatheringWriter(Destination destination, Tensor gathered) {
    this.destination = destination;
    this.gathered = gathered;
  }

  @Override
  public Shape shape() {
    return gathered.shape();
  }

  @Override
  public void write(long offset, Buffer from, int at, int count) {
    if (closed) {
      throw new UncheckedIOException(new ClosedChannelException());
    }
    gathered.write(offset, from, at, count);
  }

  @Override
  public void finish() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    destination.write(gathered);
    close();
  }

  @Override
  public void close() {
    closed = true;
  }
}
