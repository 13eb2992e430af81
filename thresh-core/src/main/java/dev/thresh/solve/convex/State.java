package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Tensor;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * What a solver carries from one iteration to the next, on its way to or from a file. Each part of
 * a solver lists its fields once, as in {@code step = state.number(step)}, for both directions: a
 * save returns the value given, and a restore returns the one that was saved in that place.
 */
final class State {
  /** Bytes moved at a time: enough that the calls cost nothing. */
  private static final int CHUNK_BYTES = 1 << 20;

  private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
  private final FileChannel file;
  private final boolean saving;

  State(FileChannel file, boolean saving) {
    this.file = file;
    this.saving = saving;
  }

  double number(double value) {
    double[] one = {value};
    exchange(MemorySegment.ofArray(one));
    return one[0];
  }

  int count(int value) {
    return (int) number(value);
  }

  boolean flag(boolean value) {
    return number(value ? 1 : 0) != 0;
  }

  double[] numbers(double[] values) {
    int length = count(values.length);
    double[] kept = saving ? values : new double[length];
    exchange(MemorySegment.ofArray(kept));
    return kept;
  }

  /** A matrix in double precision, or none. */
  @Nullable Matrix matrix(@Nullable Matrix value) {
    int rows = count(value == null ? 0 : value.rows());
    double[] entries =
        numbers(value == null ? new double[0] : value.copy(Precision.DOUBLE).buffer().doubles());
    if (saving || rows == 0) {
      return saving ? value : null;
    }
    return Matrix.of(Buffer.wrap(entries), rows, entries.length / rows);
  }

  /** Saves the entries of tensors, or overwrites them. */
  void tensors(Tensor... tensors) {
    for (Tensor tensor : tensors) {
      exchange(tensor.memory());
    }
  }

  private void exchange(MemorySegment memory) {
    try {
      for (long done = 0; done < memory.byteSize(); done += CHUNK_BYTES) {
        MemorySegment part = memory.asSlice(done, Math.min(CHUNK_BYTES, memory.byteSize() - done));
        MemorySegment staged = MemorySegment.ofBuffer(chunk.clear().limit((int) part.byteSize()));
        if (saving) {
          staged.copyFrom(part);
        }
        while (chunk.hasRemaining()) {
          if ((saving ? file.write(chunk) : file.read(chunk)) < 0) {
            throw new EOFException("it is truncated");
          }
        }
        if (!saving) {
          part.copyFrom(staged);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
