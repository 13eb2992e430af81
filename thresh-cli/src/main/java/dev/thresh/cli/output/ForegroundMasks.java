package dev.thresh.cli.output;

import dev.thresh.apps.foreground.Separation;
import dev.thresh.io.picture.Pictures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The folder of masks, named by frame number so that every program lists them in order. */
final class ForegroundMasks implements ForegroundResults.Part {
  static final String FOLDER = "masks";

  /** Enough for a month at 30 frames a second. */
  private static final int DIGITS = 8;

  private final Path target;
  private final Path staged;
  private long count;

  ForegroundMasks(Outputs outputs, Path folder) throws IOException {
    target = folder.resolve(FOLDER);
    staged = outputs.file(target.resolve(name(0)));
    outputs.supersede(target, name(0)::equals);
  }

  @Override
  public void write(Separation separation) throws IOException {
    Pictures.writePng(staged.resolveSibling(name(count++)), separation.mask());
  }

  long count() {
    return count;
  }

  /** The masks of a longer video, whose start was just replaced, would pass for this one's. */
  void removeLeftovers() throws IOException {
    for (long i = count;
        Files.isRegularFile(target.resolve(name(i)), LinkOption.NOFOLLOW_LINKS);
        i++) {
      Files.delete(target.resolve(name(i)));
    }
  }

  static String name(long index) {
    String digits = Long.toString(index);
    return "0".repeat(Math.max(0, DIGITS - digits.length())) + digits + ".png";
  }
}
