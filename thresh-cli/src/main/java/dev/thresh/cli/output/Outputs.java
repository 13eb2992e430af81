package dev.thresh.cli.output;

import dev.thresh.BadInputException;
import dev.thresh.memory.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes a command's results appear whole or not at all. They are written under their own names in a
 * hidden folder beside their destination, and renamed into place by {@link #commit}.
 */
public final class Outputs implements AutoCloseable {
  private final boolean force;
  private final List<Path> inputs;
  private final Consumer<String> warnings;
  private final Map<Path, Predicate<String>> resultNames = new LinkedHashMap<>();
  private final Map<Path, Staging> stagingByFolder = new LinkedHashMap<>();
  private final Thread cleanUpOnInterrupt = new Thread(this::discard);
  private double promisedBytes;
  private boolean discarded;

  /** Nothing in {@code inputs} is ever replaced, even by force. */
  public Outputs(boolean force, List<Path> inputs, Consumer<String> warnings) {
    this.force = force;
    this.warnings = warnings;
    this.inputs = List.copyOf(inputs);
    Runtime.getRuntime().addShutdownHook(cleanUpOnInterrupt);
  }

  /**
   * Checks now that a file may be written, and returns the path to write it to. Whatever else is
   * written beside that path, or in folders beside it, is committed with it.
   */
  public synchronized Path file(Path target) throws IOException {
    Path absolute = target.toAbsolutePath();
    checkReplaceable(target);
    return folder(Objects.requireNonNull(absolute.getParent())).resolve(absolute.getFileName());
  }

  /** Returns the folder whose content, at any depth, will be moved into {@code target}. */
  public synchronized Path folder(Path target) throws IOException {
    return staging(target).content();
  }

  /**
   * Says which files of a folder belong together. Those of an earlier run that this one replaces
   * are deleted, even if it does not write them all.
   */
  synchronized void supersede(Path folder, Predicate<String> isResult) {
    resultNames.put(folder, isResult);
  }

  /** A place on the disk of the output folder {@code target} for a file that is not a result. */
  public synchronized Path temporary(Path target, String name) throws IOException {
    return staging(target).temporary(name);
  }

  /** Fails now, before any work, unless so many more bytes will fit in an output folder. */
  public synchronized void requireRoom(Path target, long bytes) throws IOException {
    promisedBytes += (double) bytes;
    long free = nearestExisting(target).toFile().getUsableSpace();
    // A file system that does not know its size reports none.
    if (promisedBytes > (double) free && nearestExisting(target).toFile().getTotalSpace() > 0) {
      throw new IOException(
          "%s: the disk has %s free and the results need %s; free some or choose another output"
              .formatted(target, Memory.describe((double) free), Memory.describe(promisedBytes)));
    }
  }

  /** A path itself if it exists, or else the closest folder above it that does. */
  public static Path nearestExisting(Path path) {
    Path existing = path.toAbsolutePath().normalize();
    while (!Files.exists(existing)) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    return existing;
  }

  private Staging staging(Path target) throws IOException {
    checkOpen();
    Path absolute = target.toAbsolutePath().normalize();
    Staging staging = stagingByFolder.get(absolute);
    if (staging == null) {
      Path existing = nearestExisting(absolute);
      if (!Files.isDirectory(existing)) {
        throw new BadInputException(existing + " is a file; choose a folder for the output");
      }
      checkWritable(existing);
      if (existing.equals(absolute) && absolute.getParent() != null) {
        // A run that was killed before this folder existed staged its files one level up.
        Staging.deleteAbandoned(absolute.getParent());
      }
      staging = new Staging(existing);
      stagingByFolder.put(absolute, staging);
    }
    return staging;
  }

  private void checkOpen() {
    if (discarded) {
      throw new CancellationException("interrupted");
    }
  }

  /** Moves everything into place, once it is certain that everything may be. */
  public synchronized void commit() throws IOException {
    checkOpen();
    Map<Path, Path> moves = new LinkedHashMap<>();
    for (Map.Entry<Path, Staging> folder : stagingByFolder.entrySet()) {
      plan(folder.getValue().content(), folder.getKey(), moves);
    }
    var edition = new Edition();
    for (Map.Entry<Path, Predicate<String>> names : resultNames.entrySet()) {
      edition.add(folder(names.getKey()), names.getKey(), names.getValue());
    }
    move(moves);
    for (Path leftover : edition.leftovers()) {
      if (!isInput(leftover) && !edition.retire(leftover)) {
        warnings.accept("warning: " + leftover + " is not from this run, and was left as it is");
      }
    }
  }

  private void move(Map<Path, Path> moves) throws IOException {
    for (Map.Entry<Path, Path> move : moves.entrySet()) {
      if (Files.isDirectory(move.getKey()) && Files.isDirectory(move.getValue())) {
        // Two outputs may share a new folder, which the first of them has just made.
        Map<Path, Path> within = new LinkedHashMap<>();
        plan(move.getKey(), move.getValue(), within);
        move(within);
      } else {
        Files.createDirectories(Objects.requireNonNull(move.getValue().getParent()));
        Files.move(move.getKey(), move.getValue(), StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  private void plan(Path staged, Path target, Map<Path, Path> moves) throws IOException {
    if (Files.isDirectory(staged) && Files.isDirectory(target)) {
      checkWritable(target);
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
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new BadInputException(target + " is not a regular file; choose another output");
    }
    if (Files.exists(target) && isInput(target)) {
      throw new BadInputException(target + " is an input; choose another output");
    }
    if (!force) {
      throw new BadInputException(target + " exists; choose another output or add --force");
    }
  }

  private static void checkWritable(Path folder) {
    if (!Files.isWritable(folder)) {
      throw new BadInputException(folder + " is not writable; choose another output");
    }
  }

  /** Whether a file that exists is an input, or lies in a folder that is one. */
  private boolean isInput(Path file) throws IOException {
    Path folder = file.toRealPath().getParent();
    for (Path input : inputs) {
      if (Files.exists(input)
          && (Files.isSameFile(input, file) || input.toRealPath().equals(folder))) {
        return true;
      }
    }
    return false;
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
    discarded = true;
    for (Staging staging : stagingByFolder.values()) {
      staging.discard();
    }
    stagingByFolder.clear();
  }
}
