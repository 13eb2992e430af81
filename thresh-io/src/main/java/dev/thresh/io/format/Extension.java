package dev.thresh.io.format;

import java.nio.file.Path;
import java.util.Locale;

/** The end of a file's name, which tells its format. */
public final class Extension {
  private Extension() {}

  /** In lower case with its dot, taking in the one before ".gz"; empty if there is none. */
  public static String of(Path file) {
    return of(String.valueOf(file.getFileName()));
  }

  public static String of(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    int dot = name.lastIndexOf('.');
    int before = name.endsWith(".gz") ? name.lastIndexOf('.', dot - 1) : -1;
    return dot < 0 ? "" : name.substring(before < 0 ? dot : before);
  }
}
