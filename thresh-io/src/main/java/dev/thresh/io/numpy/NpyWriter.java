package dev.thresh.io.numpy;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.thresh.io.TensorWriter;
import dev.thresh.io.format.Draft;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Streams entries into a {@code .npy}. It writes through a channel because a full disk under a
 * writable mapping is a crash, not an exception.
 */
public final class NpyWriter implements TensorWriter {
  /** Converted entries are still in the second-level cache when the kernel copies them. */
  private static final int STAGE_BYTES = 1 << 18;

  private record Stage(ByteBuffer bytes, Tensor entries) {}

  private final Queue<Stage> idle = new ConcurrentLinkedQueue<>();
  private final Shape shape;
  private final ElementType type;
  private final byte[] header;
  private final Draft draft;
  private final FileChannel channel;

  public NpyWriter(Path file, Shape shape, ElementType type) throws IOException {
    this.shape = shape;
    this.type = type;
    header = NpyHeader.of(shape, type).toBytes();
    draft = new Draft(file);
    try {
      channel = FileChannel.open(draft.path(), CREATE_NEW, WRITE);
    } catch (IOException e) {
      draft.close();
      throw e;
    }
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public void write(long offset, Buffer from, int at, int count) {
    Objects.checkFromIndexSize(offset, count, shape.size());
    Stage stage = Objects.requireNonNullElseGet(idle.poll(), this::newStage);
    int room = STAGE_BYTES / type.bytes();
    try {
      for (int done = 0, length; done < count; done += length) {
        length = Math.min(room, count - done);
        stage.entries().write(0, from, at + done, length);
        put(stage.bytes().clear().limit(length * type.bytes()), position(offset + done));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    idle.add(stage);
  }

  @Override
  public void finish() throws IOException {
    put(ByteBuffer.wrap(header), 0);
    if (channel.size() < position(shape.size())) {
      put(ByteBuffer.allocate(1), position(shape.size()) - 1);
    }
    channel.close();
    draft.publish();
  }

  @Override
  public void close() throws IOException {
    try (draft) {
      channel.close();
    }
  }

  private long position(long offset) {
    return header.length + offset * type.bytes();
  }

  private void put(ByteBuffer bytes, long position) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes, position + bytes.position());
    }
  }

  private Stage newStage() {
    ByteBuffer bytes = ByteBuffer.allocateDirect(STAGE_BYTES);
    Shape run = Shape.of(STAGE_BYTES / type.bytes());
    return new Stage(
        bytes, Tensor.wrap(MemorySegment.ofBuffer(bytes), type, ByteOrder.LITTLE_ENDIAN, run));
  }
}
