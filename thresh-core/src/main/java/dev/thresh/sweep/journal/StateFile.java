package dev.thresh.sweep.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.thresh.BadInputException;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/** A checkpoint that holds the whole state of a solver. Each save replaces the last atomically. */
public final class StateFile {
  /** The state is several times the data's size, which a run of seconds should not pay for. */
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  /** Tells such a file from a {@link Journal}. */
  private static final byte[] MAGIC = "thresh state\n".getBytes(UTF_8);

  private final CheckpointFile file;
  private final Shape shape;
  private final ElementType type;
  private Duration interval = INTERVAL;
  private boolean resuming;

  /** For a solve of a tensor of this shape and type. */
  public StateFile(CheckpointFile file, Shape shape, ElementType type) {
    this.file = file;
    this.shape = shape;
    this.type = type;
  }

  /** The least time before each save, the first too. */
  public Duration interval() {
    return interval;
  }

  /** Sets the {@link #interval}. */
  public void setInterval(Duration interval) {
    this.interval = interval;
  }

  /**
   * Returns whether the file holds a state, which {@link #restore} will then give.
   *
   * @throws BadInputException if it is that of another job
   */
  public boolean resume() {
    if (!Files.exists(file.path()) || !startsWith(MAGIC)) {
      return false;
    }
    if (!startsWith(heading())) {
      throw file.ofAnotherJob();
    }
    resuming = true;
    return true;
  }

  /** Returns whether the state was saved; if not, the user has been warned. */
  public boolean save(Consumer<FileChannel> writer) {
    Path draft = draft(file.path());
    try {
      Files.deleteIfExists(draft);
      try (FileChannel out = FileChannel.open(draft, CREATE_NEW, WRITE)) {
        Channels.newOutputStream(out).write(heading());
        writer.accept(out);
        out.force(false);
      }
      Files.move(draft, file.path(), ATOMIC_MOVE);
      return true;
    } catch (IOException | UncheckedIOException e) {
      var _ = draft.toFile().delete();
      file.giveUp(e);
      return false;
    }
  }

  /** Hands the saved state to a reader, if the solve is being resumed. */
  public void restore(Consumer<FileChannel> reader) {
    if (!resuming) {
      return;
    }
    try (FileChannel in = FileChannel.open(file.path())) {
      reader.accept(in.position(heading().length));
      if (in.position() != in.size()) {
        throw new IOException("it is longer than the solver's state");
      }
    } catch (IOException | UncheckedIOException e) {
      throw file.unreadable(e);
    }
  }

  /** Deletes a file and any half-written successor. */
  public static void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(draft(file));
  }

  private boolean startsWith(byte[] expected) {
    try (InputStream in = Files.newInputStream(file.path())) {
      return Arrays.equals(in.readNBytes(expected.length), expected);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private byte[] heading() {
    byte[] job = file.heading(shape, type);
    return ByteBuffer.allocate(MAGIC.length + job.length).put(MAGIC).put(job).array();
  }

  private static Path draft(Path file) {
    return file.resolveSibling(String.valueOf(file.getFileName()).concat(".new"));
  }
}
