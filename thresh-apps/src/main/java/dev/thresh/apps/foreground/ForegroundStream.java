package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a video one frame at a time, in memory that does not grow with its length. Results come a
 * window at a time, from other threads, while more frames are pushed; {@link #close} gives the
 * last. For use by one thread; interrupting that thread cancels the work.
 */
public final class ForegroundStream implements AutoCloseable {
  private final Foreground settings;
  private final Consumer<Separation> results;
  private List<byte[]> gathered = new ArrayList<>();
  private @Nullable Analysis analysis;
  private @Nullable Thread working;
  private volatile @Nullable Throwable failure;
  private long pushed;
  private boolean closed;

  ForegroundStream(Foreground settings, Consumer<Separation> results) {
    this.settings = settings;
    this.results = results;
  }

  /**
   * Adds the next frame, whose pixels may be reused as soon as this returns. Waits if the analysis
   * has fallen behind. The first frame decides whether the video is grey or in colour.
   *
   * @throws dev.thresh.BadInputException if its size is not the first frame's, or memory is short
   * @throws CancellationException if the calling thread is interrupted
   */
  public void push(Frame frame) {
    if (closed) {
      throw new IllegalStateException("the stream is closed");
    }
    if (analysis == null) {
      var scaler = new Resampler(frame.width(), frame.height(), frame.channels());
      analysis = new Analysis(settings, scaler, results);
    }
    Resampler.requireSize(frame, analysis.scaler.width, analysis.scaler.height, pushed);
    try {
      byte[] packed = analysis.room();
      rethrowFailure();
      analysis.scaler.pack(frame, packed);
      gathered.add(packed);
      pushed++;
      if (gathered.size() == analysis.window) {
        handOver(analysis);
      }
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /**
   * Ends the video, and returns once every frame's result has been given.
   *
   * @throws CancellationException if the calling thread is interrupted
   */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      if (analysis != null && !gathered.isEmpty()) {
        handOver(analysis);
      }
      finishWindow();
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  private void handOver(Analysis analysis) throws InterruptedException {
    finishWindow();
    List<byte[]> frames = gathered;
    long first = pushed - frames.size();
    gathered = new ArrayList<>();
    Runnable work =
        () -> {
          try {
            analysis.run(frames, first);
          } catch (RuntimeException | Error e) {
            failure = e;
            analysis.abandon();
          }
        };
    working = Thread.ofPlatform().daemon().name("thresh-foreground").start(work);
    if (settings.workers.threads() == 1) {
      finishWindow();
    }
  }

  private void finishWindow() throws InterruptedException {
    awaitWork();
    rethrowFailure();
  }

  private void awaitWork() throws InterruptedException {
    if (working != null) {
      working.join();
    }
  }

  private void rethrowFailure() {
    closed |= failure != null;
    if (failure instanceof RuntimeException e) {
      throw e;
    }
    if (failure instanceof Error e) {
      throw e;
    }
  }

  /** Stops the work and waits for it, so that no result arrives after the caller has moved on. */
  private CancellationException cancelled() {
    closed = true;
    while (working != null && working.isAlive()) {
      try {
        working.interrupt();
        awaitWork();
      } catch (InterruptedException again) {
        // The interrupt is restored below.
      }
    }
    Thread.currentThread().interrupt();
    return new CancellationException("interrupted");
  }
}
