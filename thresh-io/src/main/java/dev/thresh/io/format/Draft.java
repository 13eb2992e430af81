package dev.thresh.io.format;

import dev.thresh.Workers;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A hidden place where a file and its companions are written before they take their names. A failed
 * write leaves the old file, and a tensor may be written over the file that it is mapped from.
 */
public final class Draft implements AutoCloseable {
  private final Path target;
  private final Path folder;

  public Draft(Path file) throws IOException {
    target = file.toAbsolutePath();
    // Not Files.createTempDirectory, whose secure random numbers take 20 ms to start.
    String name = ".thresh-draft-".concat(Long.toHexString(ThreadLocalRandom.current().nextLong()));
    folder = Files.createDirectory(target.resolveSibling(name));
  }

  /** Where to write. */
  public Path path() {
    return folder.resolve(Objects.requireNonNull(target.getFileName()));
  }

  /** Moves all that was written into place, unless the thread is interrupted. */
  public void publish() throws IOException {
    Workers.checkCancelled();
    try (DirectoryStream<Path> written = Files.newDirectoryStream(folder)) {
      for (Path file : written) {
        Files.move(file, target.resolveSibling(file.getFileName()), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    close();
  }

  /** Deletes whatever was not published. */
  @Override
  public void close() throws IOException {
    delete(folder);
  }

  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          delete(child);
        }
      }
    }
    Files.deleteIfExists(path);
  }
}
