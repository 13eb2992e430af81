package dev.thresh.cli.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A hidden folder for results that are not yet whole. Its process holds a lock in it, so the next
 * command that writes nearby can tell what a killed process left behind, and deletes that.
 */
final class Staging {
  private static final String PREFIX = ".thresh-partial-";
  private static final String LOCK = "lock";

  /**
   * A process drops its lock when it closes any handle of that file, so it must know its own
   * folders by name. Process ids repeat between containers, and secure random numbers take 20 ms.
   */
  private static final String OWN_PREFIX =
      PREFIX.concat(Long.toHexString(ThreadLocalRandom.current().nextLong()));

  private static final AtomicInteger COUNT = new AtomicInteger();

  /** A folder is without its lock for microseconds; one that is so for this long is abandoned. */
  private static final long UNLOCKED_MILLIS = TimeUnit.MINUTES.toMillis(10);

  private final Path root;
  private final FileChannel lock;

  /** Makes a staging folder in {@code parent}, after clearing that of abandoned ones. */
  Staging(Path parent) throws IOException {
    deleteAbandoned(parent);
    root = parent.resolve(OWN_PREFIX.concat(Integer.toString(-COUNT.incrementAndGet())));
    Files.createDirectory(root);
    try {
      Files.createDirectory(content());
      lock = FileChannel.open(root.resolve(LOCK), CREATE_NEW, WRITE);
    } catch (IOException e) {
      delete(root);
      throw e;
    }
    try {
      // The byte tells others that the lock was taken.
      lock.lock();
      lock.write(ByteBuffer.allocate(1));
    } catch (IOException noLocks) {
      // On a file system without locks, nobody else can lock it and so nobody deletes it.
    }
  }

  /** The folder of results, which may be renamed into place. */
  Path content() {
    return root.resolve("new");
  }

  /** A place for a file that the command needs only while it runs. */
  Path temporary(String name) {
    return root.resolve(name);
  }

  /** Deletes all that is left. Other threads may still be writing, if the JVM was interrupted. */
  void discard() {
    try (lock) {
      if (Files.exists(content())) {
        // Writers that go by name now fail, instead of filling the folder as it is emptied.
        Files.move(content(), root.resolve("discarded"));
      }
      lock.close();
      delete(root);
    } catch (IOException | DirectoryIteratorException stillInUse) {
      // The next command deletes it; this must not hide the error that led here.
    }
  }

  /** Does what it can: another user's leftovers are no reason to fail. */
  static void deleteAbandoned(Path parent) {
    String[] names = parent.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      try {
        if (name.startsWith(PREFIX)
            && !name.startsWith(OWN_PREFIX)
            && isAbandoned(parent.resolve(name))) {
          delete(parent.resolve(name));
        }
      } catch (IOException | DirectoryIteratorException notOurs) {
        // Or another command deleted it first.
      }
    }
  }

  private static boolean isAbandoned(Path folder) throws IOException {
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      return false;
    }
    long age = System.currentTimeMillis() - Files.getLastModifiedTime(folder).toMillis();
    if (!Files.isRegularFile(folder.resolve(LOCK), NOFOLLOW_LINKS)) {
      return age > UNLOCKED_MILLIS;
    }
    try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), WRITE)) {
      return (channel.size() > 0 || age > UNLOCKED_MILLIS) && channel.tryLock() != null;
    }
  }

  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          delete(child);
        }
      }
    }
    Files.deleteIfExists(path);
  }
}
