package dev.thresh.tensor;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Puts tensors in memory while there is room, and the rest in mapped files. A file loses its name
 * as soon as it is open, so the system frees it when its tensor is collected or the process ends,
 * however that happens. Thread-safe.
 */
public final class Scratch implements Allocator {
  /** Zeros written at a time: enough that the calls cost nothing. */
  private static final int FILL_BYTES = 1 << 20;

  private final Path folder;
  private final long memory;
  private final @Nullable Arena arena;

  private Scratch(Path folder, long memory, @Nullable Arena arena) {
    this.folder = folder;
    this.memory = memory;
    this.arena = arena;
  }

  /** Keeps half the heap for other work, and spills into an existing folder. */
  public static Scratch in(Path folder) {
    return new Scratch(folder, Runtime.getRuntime().maxMemory() / 2, null);
  }

  /** This, spilling as soon as the heap would hold more than so many bytes. */
  public Scratch withMemory(long bytes) {
    return new Scratch(folder, Math.min(memory, bytes), arena);
  }

  /**
   * This, with files that are freed when an {@link Arena#ofShared} is closed, after which their
   * tensors cannot be used.
   */
  public Scratch withArena(Arena shared) {
    return new Scratch(folder, memory, Memory.requireShared(shared));
  }

  /**
   * {@inheritDoc}
   *
   * @throws UncheckedIOException if it fits neither in memory nor on the disk
   */
  @Override
  public synchronized Tensor zeros(Shape shape, ElementType type) {
    long bytes = shape.size() * type.bytes();
    // Past the length of an array, a tensor would lie outside the heap, where nothing counts it.
    boolean floating = type == ElementType.of(type.precision());
    if ((floating ? shape.size() : bytes) <= Buffer.MAX_LENGTH && fitsInMemory((double) bytes)) {
      return Tensor.zeros(shape, type);
    }
    try {
      if (bytes > freeOnDisk()) {
        throw new IOException(Memory.describe((double) freeOnDisk()) + " is free");
      }
      return Tensor.wrap(map(bytes), type, ByteOrder.nativeOrder(), shape);
    } catch (IOException e) {
      Workers.checkCancelled();
      throw new UncheckedIOException(
          new IOException(
              "%s: no room for %s of scratch (%s); free some, or name another folder with --scratch"
                  .formatted(folder, Memory.describe((double) bytes), e.getMessage()),
              e));
    }
  }

  @Override
  public synchronized void require(double bytes, String job) {
    if (!fitsInMemory(bytes) && bytes > (double) (freeOnDisk() + Math.max(0, room()))) {
      throw new BadInputException(
          ("%s needs %s, more than fits in memory, and %s has only %s free for scratch;"
                  + " free some, or name another folder with --scratch")
              .formatted(
                  job, Memory.describe(bytes), folder, Memory.describe((double) freeOnDisk())));
    }
  }

  private boolean fitsInMemory(double bytes) {
    if (bytes > (double) room()) {
      // Besides making room, this frees the files of tensors that are no longer used.
      Memory.collect();
    }
    return bytes <= (double) room();
  }

  private long room() {
    long used = Runtime.getRuntime().maxMemory() - Memory.available();
    return memory - used;
  }

  private long freeOnDisk() {
    return folder.toFile().getUsableSpace();
  }

  private MemorySegment map(long bytes) throws IOException {
    Path file = folder.resolve(".thresh-scratch-" + UUID.randomUUID());
    var options = Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    try (FileChannel channel = FileChannel.open(file, options, ownerOnly())) {
      // A sparse file would meet a full disk in the middle of a solve, as a fault in memory.
      ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(FILL_BYTES, bytes));
      for (long written = 0; written < bytes; ) {
        written += channel.write(zeros.clear().limit((int) Math.min(FILL_BYTES, bytes - written)));
      }
      return channel.map(
          FileChannel.MapMode.READ_WRITE, 0, bytes, arena == null ? Arena.ofAuto() : arena);
    }
  }

  private FileAttribute<?>[] ownerOnly() {
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return new FileAttribute<?>[0];
    }
    var permissions = PosixFilePermissions.fromString("rw-------");
    return new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)};
  }
}
