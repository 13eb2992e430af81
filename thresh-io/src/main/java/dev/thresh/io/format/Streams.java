package dev.thresh.io.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.thresh.Workers;
import dev.thresh.io.ReadOptions;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Moves bytes between streams and memory of any size. */
public final class Streams {
  /** Large enough to hide the cost of a call, small enough for the second-level cache. */
  public static final int CHUNK = 1 << 17;

  private Streams() {}

  /** A read-only view of a whole file, until its arena is closed or it is collected. */
  public static MemorySegment map(Path file, ReadOptions options) throws IOException {
    Arena arena = options.arena();
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(
          FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena == null ? Arena.ofAuto() : arena);
    }
  }

  /** Part of a file, all of which must be there. */
  public static MemorySegment within(MemorySegment file, long at, long count) {
    if (at < 0 || count < 0 || count > file.byteSize() - at) {
      throw Reading.damaged("it is truncated");
    }
    return file.asSlice(at, count);
  }

  /** The next bytes, all of which must be there. */
  public static byte[] take(InputStream in, int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return bytes;
  }

  static void fill(MemorySegment memory, InputStream in) throws IOException {
    byte[] chunk = new byte[(int) Math.min(CHUNK, memory.byteSize())];
    for (long at = 0; at < memory.byteSize(); at += CHUNK) {
      Workers.checkCancelled();
      int count = (int) Math.min(CHUNK, memory.byteSize() - at);
      if (in.readNBytes(chunk, 0, count) < count) {
        throw new EOFException();
      }
      MemorySegment.copy(MemorySegment.ofArray(chunk), 0, memory, at, count);
    }
  }

  public static void drain(MemorySegment memory, OutputStream out) throws IOException {
    byte[] chunk = new byte[(int) Math.min(CHUNK, memory.byteSize())];
    for (long at = 0; at < memory.byteSize(); at += CHUNK) {
      Workers.checkCancelled();
      int count = (int) Math.min(CHUNK, memory.byteSize() - at);
      // Between segments: the first copy to an array makes the JDK generate a class.
      MemorySegment.copy(memory, at, MemorySegment.ofArray(chunk), 0, count);
      out.write(chunk, 0, count);
    }
  }

  /** Copies entries of some size, bit for bit, from one byte order to another. */
  public static void reorder(
      MemorySegment from, ByteOrder stored, MemorySegment into, ByteOrder wanted, int size) {
    ValueLayout entry =
        switch (size) {
          case Long.BYTES -> ValueLayout.JAVA_LONG_UNALIGNED;
          case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
          case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
          default -> JAVA_BYTE;
        };
    MemorySegment.copy(
        from, entry.withOrder(stored), 0, into, entry.withOrder(wanted), 0, from.byteSize() / size);
  }
}
