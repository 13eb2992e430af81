package dev.thresh.memory;

import dev.thresh.BadInputException;
import java.util.Locale;

/** Refuses a job that cannot fit, before anything is allocated for it. */
public final class Memory {
  private Memory() {}

  /** The bytes that the Java heap can still take, counting uncollected garbage as used. */
  public static long available() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
  }

  /** Whether so many more bytes fit. Collects the garbage before it answers no. */
  public static boolean fits(double bytes) {
    if (bytes > available() && bytes < Runtime.getRuntime().maxMemory()) {
      System.gc();
    }
    return bytes <= available();
  }

  /**
   * Returns if so many more bytes fit.
   *
   * @param job the subject of the refusal, such as "reading scan.nii"
   * @throws BadInputException otherwise, naming the amount needed
   */
  public static void require(double bytes, String job) {
    if (!fits(bytes)) {
      throw new BadInputException(
          "%s needs %s of memory and only %s is available; allow more memory or use a smaller input"
              .formatted(job, describe(bytes), describe((double) available())));
    }
  }

  /** An amount of memory in decimal units, such as "1.5 GB". */
  public static String describe(double bytes) {
    String[] units = {"kB", "MB", "GB", "TB", "PB"};
    int unit = Math.clamp((int) (Math.log10(bytes) / 3), 1, units.length);
    return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, unit), units[unit - 1]);
  }
}
