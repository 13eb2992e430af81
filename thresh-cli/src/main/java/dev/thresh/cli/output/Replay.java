package dev.thresh.cli.output;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.apps.foreground.Footage;
import dev.thresh.io.Frame;
import dev.thresh.io.PictureReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The input of {@code foreground}, decoded a second time as its results arrive, if any picture
 * needs it. A window of full frames would take gigabytes.
 */
final class Replay implements Closeable {
  private final Path input;
  private final PictureReader reader = new PictureReader();
  private @Nullable Footage footage;
  private @Nullable Frame current;
  private long decoded;

  Replay(Path input) {
    this.input = input;
  }

  /** A frame that is no earlier than the last one asked for; valid until a later one is. */
  Frame frame(long index) throws IOException {
    if (footage == null) {
      footage = Footage.open(input, new Workers(1));
    }
    if (index > decoded && current != null && !footage.nameOf(index).isEmpty()) {
      // The files of a folder that lie between need no decoding, unless this one needs converting.
      Frame frame = reader.frame(input.resolve(footage.nameOf(index)));
      if (frame.channels() == current.channels()) {
        return frame;
      }
    }
    for (; decoded <= index; decoded++) {
      current = footage.next();
    }
    if (current == null) {
      throw new BadInputException(input + " changed while it was read; run again on a copy");
    }
    return current;
  }

  @Override
  public void close() {
    if (footage != null) {
      footage.close();
    }
  }
}
