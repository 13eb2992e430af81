package dev.thresh.cli.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * The files of one run, which all get the same marked time of modification. A file that has the
 * time of one that is being replaced was thus written with it, and has not been touched since. That
 * is how a stale result is told from a user's file of the same name, with no list to keep.
 */
final class Edition {
  /**
   * The digits below the millisecond, in the 100 ns that NTFS keeps. Without them, files that were
   * merely copied or unpacked together would pass for one run's.
   */
  private static final int MARK_NANOS = 743_100;

  private static final int NANOS_PER_MILLI = 1_000_000;

  private final FileTime time =
      FileTime.from(Instant.now().truncatedTo(ChronoUnit.MILLIS).plusNanos(MARK_NANOS));
  private final Set<FileTime> replaced = new HashSet<>();
  private final List<Path> unreplaced = new ArrayList<>();

  /** Marks the results in a staged folder, and notes those in the folder that they will join. */
  void add(Path staged, Path target, Predicate<String> isResult) throws IOException {
    for (Path file : results(staged, isResult)) {
      try {
        Files.setLastModifiedTime(file, time);
      } catch (IOException unsupported) {
        // A later run then leaves the file, and says so.
      }
    }
    for (Path old : results(target, isResult)) {
      if (Files.exists(staged.resolve(old.getFileName()))) {
        replaced.add(Files.getLastModifiedTime(old));
      } else {
        unreplaced.add(old);
      }
    }
  }

  /** If an earlier run is being replaced, the files named like results that would outlast it. */
  List<Path> leftovers() {
    return replaced.isEmpty() ? List.of() : unreplaced;
  }

  /** Deletes a leftover if the run that was replaced wrote it, and returns whether it is gone. */
  boolean retire(Path leftover) {
    try {
      FileTime written = Files.getLastModifiedTime(leftover);
      if (replaced.contains(written)
          && written.to(TimeUnit.NANOSECONDS) % NANOS_PER_MILLI == MARK_NANOS) {
        Files.delete(leftover);
      }
    } catch (IOException goneOrLocked) {
      // The new results are in place, so this is no reason to fail.
    }
    return !Files.exists(leftover);
  }

  private static List<Path> results(Path folder, Predicate<String> isResult) {
    List<Path> files = new ArrayList<>();
    String[] names = folder.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (isResult.test(name) && Files.isRegularFile(folder.resolve(name), NOFOLLOW_LINKS)) {
        files.add(folder.resolve(name));
      }
    }
    return files;
  }
}
