package dev.thresh.io.numpy;

import static java.nio.charset.StandardCharsets.UTF_32LE;

import dev.thresh.io.format.Streams;
import dev.thresh.tensor.Tensor;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes named arrays as {@code numpy.savez} does, uncompressed. The same calls give the same
 * bytes, and {@code numpy.load} opens every entry without pickle. Not thread-safe.
 */
public final class NpzWriter implements Closeable {
  /** Any fixed date would do, but for the first of 1980, which Java treats as out of range. */
  private static final LocalDateTime DATE = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final ZipOutputStream zip;

  /** Starts a file, replacing any of that name. */
  public NpzWriter(Path file) throws IOException {
    zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
  }

  /** Adds an array, bit for bit. */
  public void put(String name, Tensor tensor) throws IOException {
    var header = NpyHeader.of(tensor.shape(), tensor.type(), tensor.byteOrder());
    put(name, header.toBytes(), tensor.memory());
  }

  /** Adds an int64 of no modes. */
  public void put(String name, long value) throws IOException {
    putScalar(name, "<i8", eightBytes().putLong(value).array());
  }

  /** Adds a float64 of no modes. */
  public void put(String name, double value) throws IOException {
    putScalar(name, "<f8", eightBytes().putDouble(value).array());
  }

  /** Adds a Unicode string of no modes. */
  public void put(String name, String text) throws IOException {
    // NumPy has no string type of length 0, and drops trailing NULs.
    byte[] bytes = (text.isEmpty() ? "\0" : text).getBytes(UTF_32LE);
    putScalar(name, "<U".concat(Integer.toString(bytes.length / Integer.BYTES)), bytes);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private void putScalar(String name, String descr, byte[] bytes) throws IOException {
    put(name, NpyDictionary.encode(descr, false), MemorySegment.ofArray(bytes));
  }

  private void put(String name, byte[] header, MemorySegment entries) throws IOException {
    var checksum = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
    checksum.write(header);
    Streams.drain(entries, checksum);
    var entry = new ZipEntry(name.concat(".npy"));
    entry.setMethod(ZipEntry.STORED);
    entry.setTimeLocal(DATE);
    entry.setSize(header.length + entries.byteSize());
    entry.setCrc(checksum.getChecksum().getValue());
    zip.putNextEntry(entry);
    zip.write(header);
    Streams.drain(entries, zip);
    zip.closeEntry();
  }

  private static ByteBuffer eightBytes() {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }
}
