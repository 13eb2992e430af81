package dev.thresh.cli.output;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.apps.foreground.Footage;
import dev.thresh.apps.foreground.Separation;
import dev.thresh.cli.report.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Passes each frame's result to everything that {@code foreground} writes. */
public final class ForegroundResults implements Consumer<Separation>, Closeable {

  /**
   * Each window leaves its model behind, and the serial collector would sooner grow the heap to its
   * limit than look for those. Asking it this often takes a few percent of the time.
   */
  private static final int FRAMES_PER_COLLECTION = 1024;

  /** The files that only some runs write. */
  private static final Set<String> OPTIONAL =
      Set.of(
          "background.png",
          "unseen.png",
          "background.mp4",
          "preview.mp4",
          "report.html",
          "summary.json",
          "frames.csv");

  /** What is known of the run once it is over. */
  public record Run(String method, boolean raw, boolean converged) {}

  /** Some of the files. */
  interface Part extends Closeable {
    void write(Separation separation) throws IOException;

    /** Called after the last frame, if all went well. */
    default void finish(Run run) throws IOException {}

    @Override
    default void close() throws IOException {}
  }

  private final List<Part> parts = new ArrayList<>();
  private final Outputs outputs;
  private final Path folder;
  private final Footage footage;
  private final Replay replay;
  private final ForegroundMasks masks;

  /** Starts with the masks alone, for the footage that was opened from {@code input}. */
  public ForegroundResults(Outputs outputs, Path folder, Path input, Footage footage)
      throws IOException {
    for (Path written : List.of(folder, folder.resolve(ForegroundMasks.FOLDER))) {
      if (Files.exists(written) && Files.isSameFile(input, written)) {
        throw new BadInputException(written + " is the input; choose another output");
      }
    }
    this.outputs = outputs;
    this.folder = folder;
    this.footage = footage;
    replay = new Replay(input);
    masks = new ForegroundMasks(outputs, folder);
    parts.add(masks);
    outputs.supersede(folder, OPTIONAL::contains);
  }

  /** Adds the background and the videos; warns if part of the background is a guess. */
  public void addPreviews(Consumer<String> warnings) throws IOException {
    parts.add(new ForegroundPreviews(outputs, folder, replay, footage.frameRate(), warnings));
  }

  /** Adds the report, the summary and the table of frames. */
  public void addReport(Origin origin, Workers workers) throws IOException {
    parts.add(new ForegroundSummary(outputs, folder, footage, replay, origin, workers));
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
    if ((separation.index() + 1) % FRAMES_PER_COLLECTION == 0) {
      System.gc();
    }
  }

  /** Completes every file, commits the outputs, and returns the number of masks. */
  public long commit(Run run) throws IOException {
    for (Part part : parts) {
      part.finish(run);
    }
    close();
    outputs.commit();
    masks.removeLeftovers();
    return masks.count();
  }

  @Override
  public void close() throws IOException {
    replay.close();
    while (!parts.isEmpty()) {
      parts.removeLast().close();
    }
  }
}
