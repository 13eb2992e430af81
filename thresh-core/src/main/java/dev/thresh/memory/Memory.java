package dev.thresh.memory;

import dev.thresh.BadInputException;
import java.lang.foreign.Arena;
import java.util.Locale;

/** Refuses a job that cannot fit, before anything is allocated for it. */
public final class Memory {
  /**
   * A full collection stops every thread of the JVM, so only its owner may allow one, as the
   * command does.
   */
  private static final boolean MAY_COLLECT = Boolean.getBoolean("thresh.gc");

  private Memory() {}

  /** The bytes that the Java heap can still take, counting uncollected garbage as used. */
  public static long available() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
  }

  /** Collects the garbage if that is allowed, and returns whether it was. */
  public static boolean collect() {
    if (MAY_COLLECT) {
      System.gc();
    }
    return MAY_COLLECT;
  }

  /** Whether so many more bytes may fit. Without a collection, all that is used may be garbage. */
  public static boolean fits(double bytes) {
    return bytes <= available()
        || (bytes < Runtime.getRuntime().maxMemory() && (!collect() || bytes <= available()));
  }

  /**
   * Returns if so many more bytes fit.
   *
   * @param job the subject of the refusal, such as "reading scan.nii"
   * @throws BadInputException otherwise, naming the amount needed
   */
  public static void require(double bytes, String job) {
    if (!fits(bytes)) {
      throw refusal(bytes, job);
    }
  }

  /** The refusal of a job that needs so many more bytes than there are. */
  public static BadInputException refusal(double bytes, String job) {
    double free = (double) available();
    String lack = bytes > free ? "and only " + describe(free) + " is available" : "in one piece";
    return new BadInputException(
        "%s needs %s of memory %s; allow more memory or use a smaller input"
            .formatted(job, describe(bytes), lack));
  }

  /** Returns an arena if the pool's threads may use it. */
  public static Arena requireShared(Arena arena) {
    if (!arena.allocate(0).isAccessibleBy(Thread.ofPlatform().unstarted(() -> {}))) {
      throw new BadInputException("the arena is confined to one thread; use Arena.ofShared()");
    }
    return arena;
  }

  /** An amount of memory in decimal units, such as "1.5 GB". */
  public static String describe(double bytes) {
    String[] units = {"kB", "MB", "GB", "TB", "PB"};
    int unit = Math.clamp((int) (Math.log10(bytes) / 3), 1, units.length);
    return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, unit), units[unit - 1]);
  }
}
