package dev.thresh.cli;

import dev.thresh.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Makes a command's results appear whole or not at all. They are written under their own names in a
 * hidden folder beside their destination, and renamed into place by {@link #commit}.
 */
final class Outputs implements AutoCloseable {
  private static final String STAGING_PREFIX = ".thresh-partial-";

  private final boolean force;
  private final List<Path> inputs;
  private final Map<Path, Path> stagingByFolder = new LinkedHashMap<>();
  private final Thread cleanUpOnInterrupt = new Thread(this::discard);

  /** Nothing in {@code inputs} is ever replaced, even by force. */
  Outputs(boolean force, List<Path> inputs) {
    this.force = force;
    this.inputs = List.copyOf(inputs);
    Runtime.getRuntime().addShutdownHook(cleanUpOnInterrupt);
  }

  /**
   * Checks now that a file may be written, and returns the path to write it to. Whatever else is
   * written beside that path, or in folders beside it, is committed with it.
   */
  synchronized Path file(Path target) throws IOException {
    Path absolute = target.toAbsolutePath();
    checkReplaceable(target);
    return folder(Objects.requireNonNull(absolute.getParent())).resolve(absolute.getFileName());
  }

  /** Returns the folder whose content, at any depth, will be moved into {@code target}. */
  synchronized Path folder(Path target) throws IOException {
    Path absolute = target.toAbsolutePath().normalize();
    Path staging = stagingByFolder.get(absolute);
    if (staging == null) {
      Path existing = absolute;
      while (!Files.exists(existing)) {
        existing = Objects.requireNonNull(existing.getParent());
      }
      if (!Files.isDirectory(existing)) {
        throw new BadInputException(existing + " is a file; choose a folder for the output");
      }
      if (!Files.isWritable(existing)) {
        throw new BadInputException(existing + " is not writable; choose another output");
      }
      // The inner folder has ordinary permissions, unlike a temporary one, and may be renamed.
      staging = Files.createTempDirectory(existing, STAGING_PREFIX).resolve("new");
      stagingByFolder.put(absolute, Files.createDirectory(staging));
    }
    return staging;
  }

  /** Moves everything into place, once it is certain that everything may be. */
  synchronized void commit() throws IOException {
    Map<Path, Path> moves = new LinkedHashMap<>();
    for (Map.Entry<Path, Path> folder : stagingByFolder.entrySet()) {
      plan(folder.getValue(), folder.getKey(), moves);
    }
    for (Map.Entry<Path, Path> move : moves.entrySet()) {
      if (Files.isDirectory(move.getKey()) && Files.isDirectory(move.getValue())) {
        mergeInto(move.getKey(), move.getValue());
      } else {
        Files.createDirectories(Objects.requireNonNull(move.getValue().getParent()));
        Files.move(move.getKey(), move.getValue(), StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  /** Two outputs may share a new folder, which the first of them has just made. */
  private void mergeInto(Path staged, Path target) throws IOException {
    Map<Path, Path> moves = new LinkedHashMap<>();
    plan(staged, target, moves);
    for (Map.Entry<Path, Path> move : moves.entrySet()) {
      Files.move(move.getKey(), move.getValue(), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private void plan(Path staged, Path target, Map<Path, Path> moves) throws IOException {
    if (Files.isDirectory(staged) && Files.isDirectory(target)) {
      try (Stream<Path> children = Files.list(staged)) {
        for (Path child : children.sorted().toList()) {
          plan(child, target.resolve(child.getFileName()), moves);
        }
      }
    } else {
      checkReplaceable(target);
      moves.put(staged, target);
    }
  }

  private void checkReplaceable(Path target) throws IOException {
    if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    if (Files.isDirectory(target)) {
      throw new BadInputException(target + " is a folder; choose another output");
    }
    for (Path input : inputs) {
      if (Files.exists(input) && Files.exists(target) && isOrHolds(input, target)) {
        throw new BadInputException(target + " is an input; choose another output");
      }
    }
    if (!force) {
      throw new BadInputException(target + " exists; choose another output or add --force");
    }
  }

  private static boolean isOrHolds(Path input, Path file) throws IOException {
    return Files.isSameFile(input, file)
        || input.toRealPath().equals(file.toRealPath().getParent());
  }

  /** Deletes whatever was not committed. */
  @Override
  public void close() {
    discard();
    try {
      Runtime.getRuntime().removeShutdownHook(cleanUpOnInterrupt);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and finds nothing left to do.
    }
  }

  private synchronized void discard() {
    for (Path staging : new ArrayList<>(stagingByFolder.values())) {
      try (Stream<Path> files = Files.walk(Objects.requireNonNull(staging.getParent()))) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      } catch (IOException | UncheckedIOException stillInUse) {
        // A hidden leftover is better than hiding the error that led here.
      }
    }
    stagingByFolder.clear();
  }
}
