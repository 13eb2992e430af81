package dev.thresh.tensor;

import dev.thresh.linalg.Buffer;

/**
 * Where entries can be written in any order, from several threads at once as long as they write
 * different entries: a {@link Tensor}, or a file being written.
 */
public interface TensorSink {
  /** The length of each mode. */
  Shape shape();

  /** Copies {@code count} entries from {@code from[at]} on to row-major position {@code offset}. */
  void write(long offset, Buffer from, int at, int count);

  /** Fills a box from the start of a buffer, which is in the box's own row-major order. */
  default void write(Box box, Buffer from) {
    box.forEachRun(shape(), (offset, at, count) -> write(offset, from, at, count));
  }
}
