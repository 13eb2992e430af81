package dev.thresh.io.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.thresh.Workers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Deflater;

/** Writes one ordinary gzip stream from blocks that are deflated in parallel, as pigz does. */
public final class Gzip {
  /** The magic, the method "deflate", and no name, date or system. */
  private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};

  /** An empty deflate block that is marked as the last. */
  private static final byte[] LAST_BLOCK = {3, 0};

  private static final int BLOCK = 1 << 18;
  private static final int BLOCKS_AT_ONCE = 64;

  /**
   * Measured floats deflate by a tenth, at 30 MB/s. A trial finds such blocks, which are stored.
   */
  private static final int TRIAL = 1 << 12;

  private static final double WORTHWHILE_SHARE = 0.85;

  private Gzip() {}

  public static boolean isCompressed(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return (byte) in.read() == HEADER[0] && (byte) in.read() == HEADER[1];
    }
  }

  public static void write(List<MemorySegment> parts, OutputStream out, Workers workers)
      throws IOException {
    var checksum = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
    long size = 0;
    out.write(HEADER);
    for (MemorySegment part : parts) {
      for (long at = 0; at < part.byteSize(); at += BLOCK * BLOCKS_AT_ONCE) {
        writeBlocks(slice(part, at, BLOCK * BLOCKS_AT_ONCE), out, workers);
      }
      Streams.drain(part, checksum);
      size += part.byteSize();
    }
    out.write(LAST_BLOCK);
    ByteBuffer trailer = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    out.write(trailer.putInt((int) checksum.getChecksum().getValue()).putInt((int) size).array());
  }

  private static void writeBlocks(MemorySegment batch, OutputStream out, Workers workers)
      throws IOException {
    var blocks = new ByteArrayOutputStream[(int) Math.ceilDiv(batch.byteSize(), BLOCK)];
    workers.forEach(
        blocks.length,
        i -> {
          byte[] block = slice(batch, (long) i * BLOCK, BLOCK).toArray(JAVA_BYTE);
          int trial = Math.min(TRIAL, block.length);
          int shrunk =
              deflate(block, (block.length - trial) / 2, trial, Deflater.BEST_SPEED).size();
          boolean worthwhile = shrunk < WORTHWHILE_SHARE * trial;
          int level = worthwhile ? Deflater.BEST_SPEED : Deflater.NO_COMPRESSION;
          blocks[i] = deflate(block, 0, block.length, level);
        });
    for (ByteArrayOutputStream block : blocks) {
      block.writeTo(out);
    }
  }

  /** Ends on a byte boundary without ending the stream, so that results can be joined. */
  private static ByteArrayOutputStream deflate(byte[] bytes, int from, int count, int level) {
    var out = new ByteArrayOutputStream(count + TRIAL);
    byte[] chunk = new byte[count + TRIAL];
    try (var deflater = new Deflater(level, true)) {
      deflater.setInput(bytes, from, count);
      for (int made = chunk.length; made == chunk.length; ) {
        made = deflater.deflate(chunk, 0, chunk.length, Deflater.SYNC_FLUSH);
        out.write(chunk, 0, made);
      }
    }
    return out;
  }

  private static MemorySegment slice(MemorySegment memory, long from, int most) {
    return memory.asSlice(from, Math.min(most, memory.byteSize() - from));
  }
}
