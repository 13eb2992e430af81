package dev.thresh.cli;

import dev.thresh.apps.foreground.Footage;
import dev.thresh.apps.foreground.Separation;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Passes each frame's result to everything that {@code foreground} writes, and shows progress. */
final class ForegroundResults implements Consumer<Separation>, Closeable {
  /** Progress is redrawn far less often than this, and its text is not free to make. */
  private static final int FRAMES_PER_UPDATE = 16;

  /**
   * Each window leaves its model behind, and the serial collector would sooner grow the heap to its
   * limit than look for those. Asking it this often takes a few percent of the time.
   */
  private static final int FRAMES_PER_COLLECTION = 1024;

  /** Some of the files. */
  interface Part extends Closeable {
    void write(Separation separation) throws IOException;

    /** Called after the last frame, if all went well. */
    default void finish() throws IOException {}

    @Override
    default void close() throws IOException {}
  }

  private final List<Part> parts = new ArrayList<>();
  private final long expected;
  private final Console console;

  ForegroundResults(Part masks, Footage footage, Console console) {
    parts.add(masks);
    expected = footage.frameCount();
    this.console = console;
  }

  void add(Part part) {
    parts.add(part);
  }

  @Override
  public void accept(Separation separation) {
    try {
      for (Part part : parts) {
        part.write(separation);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long done = separation.index() + 1;
    if (done % FRAMES_PER_COLLECTION == 0) {
      System.gc();
    }
    if (done % FRAMES_PER_UPDATE == 0) {
      console.progress(
          expected > 0 ? (double) done / (double) expected : Double.NaN, "frame " + done);
    }
  }

  void finish() throws IOException {
    for (Part part : parts) {
      part.finish();
    }
  }

  @Override
  public void close() throws IOException {
    for (Part part : parts) {
      part.close();
    }
  }
}
