package dev.thresh.apps.foreground;

import dev.thresh.io.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.LongFunction;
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
  private LongFunction<@Nullable Frame> future = _ -> null;
  private long length;
  private long pushed;
  private int shot;
  private boolean closed;

  ForegroundStream(Foreground settings, Consumer<Separation> results) {
    this.settings = settings;
    this.results = results;
  }

  /**
   * Lets the stream see a few frames from beyond its first window, and so find what lingers there
   * from the start. Call it before that window is full.
   *
   * @param length how many frames the video has, or -1 if that is not known
   * @param frames gives the frame of a number, or null, as {@link Footage#peek} does; called from
   *     {@link #push}, with rising numbers
   */
  public void lookAhead(long length, LongFunction<@Nullable Frame> frames) {
    this.length = length < 0 ? Long.MAX_VALUE : length;
    future = frames;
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
      if (analysis.shots.hasStarted(packed)) {
        handOver(analysis, gathered.size() - Shots.STEADY);
        shot++;
      }
      if (gathered.size() == analysis.window) {
        handOver(analysis, gathered.size());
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
      if (analysis != null) {
        handOver(analysis, gathered.size());
      }
      finishWindow();
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Starts the work on the first so many of the gathered frames, if that is any. */
  private void handOver(Analysis analysis, int count) throws InterruptedException {
    if (count <= 0) {
      return;
    }
    finishWindow();
    List<byte[]> frames = gathered.subList(0, count);
    long first = pushed - gathered.size();
    int itsShot = shot;
    List<byte[]> beyond = first == 0 ? lookBeyond(analysis) : List.of();
    gathered = new ArrayList<>(gathered.subList(count, gathered.size()));
    Runnable work =
        () -> {
          try {
            analysis.run(frames, first, itsShot, beyond);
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

  /** Frames spread up to the end, or as far as an object can stay without becoming background. */
  private List<byte[]> lookBeyond(Analysis analysis) {
    List<byte[]> later = new ArrayList<>();
    boolean useful = !closed && gathered.size() == analysis.window && settings.looksAhead();
    long span = useful ? Math.min(length, StillScene.ABSORPTION_FRAMES) - pushed : 0;
    long count = Math.min(span, StillScene.LATER_FRAMES);
    Resampler scaler = analysis.scaler;
    for (int i = 1; i <= count; i++) {
      Frame frame = future.apply(pushed - 1 + i * span / count);
      if (frame != null && frame.width() == scaler.width && frame.height() == scaler.height) {
        later.add(new byte[scaler.grid.entries()]);
        scaler.pack(frame, later.getLast());
      }
    }
    return later;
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
