package dev.thresh.apps.foreground;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.model.Diagnostics;
import dev.thresh.solve.Solver;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds what moves in the video of a fixed camera, with no parameter and no empty frames to train
 * on. Sway, shake, changing light and shadows are background. An object that is there from the
 * start, or that stops for a while, is foreground.
 *
 * {@snippet :
 * try (Footage video = Footage.open(Path.of("street.mp4"));
 *     ForegroundStream stream = Foreground.defaults().open(result -> show(result.mask()))) {
 *   stream.lookAhead(video.frameCount(), video::peek);
 *   for (Frame frame; (frame = video.next()) != null; ) {
 *     stream.push(frame);
 *   }
 * }
 * }
 *
 * <p>Immutable and thread-safe; each {@code with} method returns a changed copy.
 */
public final class Foreground {
  /** Twenty seconds: long enough for people and traffic to uncover the scene behind them. */
  public static final int DEFAULT_WINDOW = 512;

  /** With fewer frames, nothing that moves at a walking pace gets out of its own way. */
  static final int SHORTEST_WINDOW = 16;

  /** The sample of a longer window would miss whole changes of light. */
  private static final int LONGEST_WINDOW = 100_000;

  final int window;
  final boolean raw;
  final Workers workers;
  private final long seed;
  private final @Nullable Solver<?, ?> solver;
  private final Consumer<Diagnostics> listener;

  private Foreground(
      int window,
      boolean raw,
      Workers workers,
      long seed,
      @Nullable Solver<?, ?> solver,
      Consumer<Diagnostics> listener) {
    this.window = window;
    this.raw = raw;
    this.workers = workers;
    this.seed = seed;
    this.solver = solver;
    this.listener = listener;
  }

  /** The default method, with tidy masks, on all processors. */
  public static Foreground defaults() {
    return new Foreground(DEFAULT_WINDOW, false, Workers.all(), 0, null, _ -> {});
  }

  /**
   * Sets how many frames are gathered before the model is updated and their results are given. A
   * shorter window answers sooner; a longer one sees behind objects that stand longer at the start.
   *
   * @throws BadInputException unless it is from 16 to 100,000
   */
  public Foreground withWindow(int frames) {
    if (frames < SHORTEST_WINDOW || frames > LONGEST_WINDOW) {
      throw new BadInputException(
          "the window must be from %d to %d frames, not %d"
              .formatted(SHORTEST_WINDOW, LONGEST_WINDOW, frames));
    }
    return new Foreground(frames, raw, workers, seed, solver, listener);
  }

  /** Sets whether each pixel is judged by itself, which leaves in specks, holes and shadows. */
  public Foreground withRawMasks(boolean raw) {
    return new Foreground(window, raw, workers, seed, solver, listener);
  }

  /** Sets the number of threads, which never changes the result. */
  public Foreground withThreads(int threads) {
    return new Foreground(window, raw, new Workers(threads), seed, solver, listener);
  }

  /** Sets the source of all randomness. */
  public Foreground withSeed(long seed) {
    return new Foreground(window, raw, workers, seed, solver, listener);
  }

  /**
   * Works as the papers do: the solver, with its own settings, splits each window of frames whole,
   * and its low-rank part is the background. That is far slower, and forgets earlier windows.
   *
   * @param listener told how each window's solve went, before that window's results are given
   */
  public Foreground withSolver(Solver<?, ?> solver, Consumer<Diagnostics> listener) {
    return new Foreground(window, raw, workers, seed, solver, listener);
  }

  /**
   * Starts on a video.
   *
   * @param results given each frame's result, in order and one at a time, on any thread; what it
   *     throws ends the work, and is rethrown by the stream's next {@code push} or {@code close}
   */
  public ForegroundStream open(Consumer<Separation> results) {
    return new ForegroundStream(this, results);
  }

  int windowOn(PixelGrid grid) {
    int affordable = Math.max(SHORTEST_WINDOW, WindowDecomposer.MAX_ENTRIES / grid.entries());
    return solver == null ? window : Math.min(window, affordable);
  }

  boolean looksAhead() {
    return solver == null;
  }

  Background.Learner learner(ResidualPool workspaces) {
    return solver == null
        ? new SubspaceLearner(workspaces, window, seed)
        : new WindowDecomposer(workspaces, solver, listener);
  }
}
