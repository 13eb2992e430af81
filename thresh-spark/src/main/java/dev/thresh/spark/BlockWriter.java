package dev.thresh.spark;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.thresh.BadInputException;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.numpy.NpyHeader;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.StringJoiner;

/**
 * A tensor whose blocks the executors write. On a mounted disk they write into one {@code .npy}.
 * Other storage cannot be written in the middle, so there it is a folder of one {@code .npy} a
 * block. Storing a block twice, as a retried task does, is harmless.
 */
record BlockWriter(SharedPath target, SharedPath draft, Shape shape, ElementType type)
    implements TensorWriter, Serializable {
  /** A local write goes through a native buffer of its own size, which the JVM keeps. */
  private static final int WRITE_BYTES = 1 << 22;

  /** In a draft folder, the blocks that are whole. Attempts lie beside it. */
  private static final String BLOCKS = "blocks";

  static BlockWriter create(SharedPath target, Shape shape, ElementType type) throws IOException {
    var writer = new BlockWriter(target, target.draft(), shape, type);
    if (target.isMounted()) {
      NpyHeader header = NpyHeader.of(shape, type);
      try (FileChannel file = FileChannel.open(writer.draft.mounted(), CREATE_NEW, WRITE)) {
        long length = header.dataOffset() + shape.size() * type.bytes();
        put(file, 0, header.toBytes(), 0, header.dataOffset());
        put(file, length - 1, new byte[1], 0, 1);
      } catch (UncheckedIOException e) {
        writer.close();
        throw e.getCause();
      }
    } else {
      target.checkFree();
      target.files().mkdirs(writer.draft.child(BLOCKS).path());
    }
    return writer;
  }

  @Override
  public void write(long offset, Buffer from, int at, int count) {
    Visit.gathering(this).write(offset, from, at, count);
  }

  @Override
  public void write(Box box, Buffer from) {
    Visit.gathering(this).write(box, from);
  }

  BlockView zeros(Box block) {
    var bytes = MemorySegment.ofArray(new byte[Math.multiplyExact(block.count(), type.bytes())]);
    return new BlockView(
        shape, block, Tensor.wrap(bytes, type, ByteOrder.LITTLE_ENDIAN, block.shape()));
  }

  /** Stores what {@link #zeros} gave, once it is filled. */
  void store(BlockView filled) throws IOException {
    byte[] bytes = (byte[]) filled.entries().memory().heapBase().orElseThrow();
    if (target.isMounted()) {
      storeInFile(filled.block(), bytes);
    } else {
      storeInFolder(filled.block(), bytes);
    }
  }

  private void storeInFile(Box block, byte[] bytes) throws IOException {
    int start = NpyHeader.of(shape, type).dataOffset();
    int size = type.bytes();
    try (FileChannel file = FileChannel.open(draft.mounted(), WRITE)) {
      block.forEachRun(
          shape,
          (offset, at, count) -> put(file, start + offset * size, bytes, at * size, count * size));
    } catch (NoSuchFileException e) {
      throw new BadInputException(
          "an executor cannot reach the output; choose one on storage that all machines share", e);
    }
  }

  private void storeInFolder(Box block, byte[] bytes) throws IOException {
    var name = new StringJoiner("_", "", ".npy");
    for (int mode = 0; mode < shape.order(); mode++) {
      name.add(Integer.toString(block.start(mode)));
    }
    SharedPath attempt = draft.child(BLOCKS).draft();
    try (OutputStream out = draft.files().create(attempt.path(), false)) {
      out.write(NpyHeader.of(block.shape(), type).toBytes());
      out.write(bytes);
    }
    SharedPath whole = draft.child(BLOCKS).child(name.toString());
    if (!draft.files().rename(attempt.path(), whole.path())
        && !draft.files().exists(whole.path())) {
      throw new IOException("cannot store " + whole);
    }
  }

  private static void put(FileChannel file, long position, byte[] bytes, int at, int count) {
    try {
      for (int done = 0; done < count; ) {
        var part = ByteBuffer.wrap(bytes, at + done, Math.min(WRITE_BYTES, count - done));
        done += file.write(part, position + done);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void finish() throws IOException {
    if (target.isMounted()) {
      Files.move(draft.mounted(), target.mounted(), ATOMIC_MOVE);
    } else {
      draft.child(BLOCKS).moveTo(target);
    }
    close();
  }

  @Override
  public void close() throws IOException {
    draft.delete();
  }
}
