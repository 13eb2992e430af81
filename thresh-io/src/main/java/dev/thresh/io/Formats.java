package dev.thresh.io;

import dev.thresh.BadInputException;
import java.nio.file.Path;
import java.util.Locale;

/** Chooses a format by extension, and loads no class or library of any other. */
final class Formats {
  private Formats() {}

  /** In lower case with its dot, taking in the one before ".gz"; empty if there is none. */
  static String extension(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    int dot = name.lastIndexOf('.');
    int before = name.endsWith(".gz") ? name.lastIndexOf('.', dot - 1) : -1;
    return dot < 0 ? "" : name.substring(before < 0 ? dot : before);
  }

  static Format of(String extension) {
    return switch (extension) {
      case ".npy" -> new NpyFormat();
      case ".npz" -> new NpzFormat();
      default -> throw new BadInputException("unknown format; use .npy or .npz");
    };
  }
}
