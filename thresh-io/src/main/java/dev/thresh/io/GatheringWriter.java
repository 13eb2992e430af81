package dev.thresh.io;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;

/** Fills a tensor, for the formats that must see all of it before they write. */
record GatheringWriter(Destination destination, Tensor gathered) implements TensorWriter {
  @Override
  public Shape shape() {
    return gathered.shape();
  }

  @Override
  public void write(long offset, Buffer from, int at, int count) {
    gathered.write(offset, from, at, count);
  }

  @Override
  public void finish() throws IOException {
    destination.write(gathered);
  }

  @Override
  public void close() {}
}
