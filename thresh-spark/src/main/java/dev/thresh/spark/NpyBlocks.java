package dev.thresh.spark;

import dev.thresh.BadInputException;
import dev.thresh.io.numpy.NpyHeader;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;

/** A row-major {@code .npy} on shared storage, from which each executor reads its own blocks. */
record NpyBlocks(SharedPath file, Shape shape, ElementType type, boolean bigEndian, int dataOffset)
    implements Serializable {
  /** A local read goes through a native buffer of its own size, which the JVM keeps. */
  private static final int READ_BYTES = 1 << 22;

  private static final String REMEDY = "; make a row-major .npy of it with thresh convert";

  /** Reads the header alone. */
  static NpyBlocks of(SharedPath file) throws IOException {
    FileStatus status = file.status();
    if (status.isDirectory()) {
      throw new BadInputException(file + ": a folder cannot be read in blocks" + REMEDY);
    }
    NpyHeader header;
    try (FSDataInputStream in = file.files().open(file.path())) {
      header = NpyHeader.read(in);
    } catch (BadInputException | EOFException e) {
      throw new BadInputException(file + ": not a .npy that can be read" + REMEDY, e);
    }
    if (header.fortranOrder()) {
      throw new BadInputException(file + ": Fortran order cannot be read in blocks" + REMEDY);
    }
    if (status.getLen() < header.dataOffset() + header.shape().size() * header.type().bytes()) {
      throw new BadInputException(file + ": the file is truncated; copy or export it again");
    }
    boolean bigEndian = header.byteOrder() == ByteOrder.BIG_ENDIAN;
    return new NpyBlocks(file, header.shape(), header.type(), bigEndian, header.dataOffset());
  }

  /** A block's entries as they are stored. */
  byte[] read(Box block) throws IOException {
    int size = type.bytes();
    byte[] bytes = new byte[Math.multiplyExact(block.count(), size)];
    try (FSDataInputStream in = file.files().open(file.path())) {
      block.forEachRun(
          shape,
          (offset, at, count) ->
              read(in, dataOffset + offset * size, bytes, at * size, count * size));
    } catch (FileNotFoundException e) {
      throw new BadInputException(
          file + ": an executor cannot open it; put it on storage that all machines share", e);
    }
    return bytes;
  }

  private static void read(FSDataInputStream in, long position, byte[] into, int at, int count) {
    try {
      for (int done = 0; done < count; done += READ_BYTES) {
        in.readFully(position + done, into, at + done, Math.min(READ_BYTES, count - done));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What {@link #read(Box)} gave, as the part of the whole tensor that it is. */
  TensorSource view(Box block, byte[] bytes) {
    ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    return new BlockView(
        shape, block, Tensor.wrap(MemorySegment.ofArray(bytes), type, order, block.shape()));
  }
}
