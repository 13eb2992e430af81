package dev.thresh.sweep.journal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A file of values that only grows, and whose end may be cut off anywhere. Each record is the
 * digest of its key, its length, its checksum and its value. One process has it at a time.
 */
public final class Journal implements Closeable {
  private static final int DIGEST_BYTES = 32;
  private static final int HEAD_BYTES = DIGEST_BYTES + 2 * Integer.BYTES;

  private record Entry(long position, int length, int checksum) {}

  private final Map<ByteBuffer, Entry> entries = new HashMap<>();
  private final FileChannel channel;
  private long end;

  private Journal(FileChannel channel) {
    this.channel = channel;
  }

  /** Opens or creates a journal, and drops a last record that is not whole. */
  public static Journal open(Path file) throws IOException {
    var journal = new Journal(FileChannel.open(file, CREATE, READ, WRITE, NOFOLLOW_LINKS));
    try {
      journal.lock();
      journal.index();
      return journal;
    } catch (IOException e) {
      journal.close();
      throw e;
    }
  }

  private void lock() throws IOException {
    try {
      if (channel.tryLock() == null) {
        throw new OverlappingFileLockException();
      }
    } catch (OverlappingFileLockException taken) {
      throw new IOException("another run is using it", taken);
    }
  }

  private void index() throws IOException {
    long size = channel.size();
    while (end + HEAD_BYTES <= size) {
      ByteBuffer head = read(end, HEAD_BYTES);
      int length = head.getInt(DIGEST_BYTES);
      if (length < 1 || length > size - end - HEAD_BYTES) {
        break;
      }
      admit(head);
    }
    channel.truncate(end);
  }

  private void admit(ByteBuffer head) {
    int length = head.getInt(DIGEST_BYTES);
    int checksum = head.getInt(DIGEST_BYTES + Integer.BYTES);
    entries.put(head.slice(0, DIGEST_BYTES), new Entry(end + HEAD_BYTES, length, checksum));
    end += HEAD_BYTES + (long) length;
  }

  public long bytes() {
    return end;
  }

  /** The value last put under a key, unless it is damaged. */
  public Optional<byte[]> get(byte[] key) throws IOException {
    @Nullable Entry entry = entries.get(ByteBuffer.wrap(digest(key)));
    if (entry == null) {
      return Optional.empty();
    }
    byte[] value = read(entry.position(), entry.length()).array();
    return checksum(value) == entry.checksum() ? Optional.of(value) : Optional.empty();
  }

  public void put(byte[] key, byte[] value) throws IOException {
    var head = ByteBuffer.allocate(HEAD_BYTES);
    head.put(digest(key)).putInt(value.length).putInt(checksum(value)).flip();
    ByteBuffer[] record = {head, ByteBuffer.wrap(value)};
    channel.position(end);
    while (record[1].hasRemaining()) {
      channel.write(record);
    }
    admit(head);
  }

  public void clear() throws IOException {
    channel.truncate(0);
    entries.clear();
    end = 0;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private ByteBuffer read(long position, int length) throws IOException {
    var bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes, position + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  private static int checksum(byte[] value) {
    var crc = new CRC32();
    crc.update(value);
    return (int) crc.getValue();
  }

  private static byte[] digest(byte[] key) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(key);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }
}
