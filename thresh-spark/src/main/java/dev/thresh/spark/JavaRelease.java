package dev.thresh.spark;

import dev.thresh.BadInputException;
import java.lang.management.ManagementFactory;

/**
 * Before Java 25.0.3 the G1 collector could move an array that native code was using (JDK-8377811),
 * which corrupted Spark's data (SPARK-55852).
 */
final class JavaRelease {
  private static final Runtime.Version FIXED = Runtime.Version.parse("25.0.3");

  private JavaRelease() {}

  /** Refuses this JVM, the driver's or an executor's, if it has the fault. */
  static void requireSafe() {
    boolean g1 =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .anyMatch(collector -> collector.getName().startsWith("G1"));
    requireSafe(Runtime.version(), g1);
  }

  static void requireSafe(Runtime.Version version, boolean g1) {
    if (g1 && version.compareToIgnoreOptional(FIXED) < 0) {
      throw new BadInputException(
          "Spark can corrupt data on Java "
              + version
              + "; install 25.0.3 or newer on every machine");
    }
  }
}
