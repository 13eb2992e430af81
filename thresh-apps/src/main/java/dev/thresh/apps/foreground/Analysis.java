package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import dev.thresh.memory.Memory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** The work on one video: learns from a window, then separates its frames in parallel. */
final class Analysis {
  /** The next window starts to fill, by this part of its length, while the last is learned. */
  private static final int HEAD_START_DIVISOR = 8;

  /** The pictures that the first guess and two models take, and those that each thread takes. */
  private static final int MODEL_PICTURES = 80;

  private static final int THREAD_PICTURES = 24;

  final Resampler scaler;
  final int window;

  /** For the pushing thread. */
  final Shots shots;

  /** Room for packed frames. There is a fixed amount, so a fast decoder waits for the analysis. */
  private final BlockingQueue<byte[]> spare = new LinkedBlockingQueue<>();

  private final Foreground settings;
  private final ResidualPool workspaces;
  private final Consumer<Separation> results;
  private final Map<Long, Separation> ready = new ConcurrentHashMap<>();
  private final Lock delivering = new ReentrantLock();
  private Background.Learner learner;
  private int shot;
  private long delivered;
  private int unallocated;

  Analysis(Foreground settings, Resampler scaler, Consumer<Separation> results) {
    this.scaler = scaler;
    this.results = results;
    PixelGrid grid = scaler.grid;
    this.settings = settings;
    shots = new Shots(grid);
    window = settings.windowOn(grid);
    int packed = window + window / HEAD_START_DIVISOR;
    Workers workers = new Workers(Math.min(settings.workers.threads(), FrameSample.SIZE));
    int pictures = FrameSample.SIZE + MODEL_PICTURES + THREAD_PICTURES * workers.threads();
    Memory.require(
        (double) grid.entries() * (packed + FrameSample.SIZE + pictures * Float.BYTES),
        "a window of " + window + " frames");
    unallocated = packed;
    workspaces = new ResidualPool(grid, workers);
    learner = settings.learner(workspaces);
  }

  /** Room for one more packed frame; waits for some if need be. For the pushing thread. */
  byte[] room() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (unallocated == 0) {
      return spare.take();
    }
    unallocated--;
    return new byte[scaler.grid.entries()];
  }

  /** Ends a wait for room that will never be freed, with an array that is of no use. */
  void abandon() {
    spare.add(new byte[0]);
  }

  /** Gives the results of a window, all of one shot, whose first frame has the given number. */
  void run(List<byte[]> frames, long first, int shot, List<byte[]> later) {
    if (shot != this.shot) {
      this.shot = shot;
      learner = settings.learner(workspaces);
    }
    Background background = learner.learn(frames, later);
    workspaces.forEach(
        frames.size(),
        (residual, t) -> {
          Background.View view = background.explain(frames.get(t), t, residual);
          spare.add(frames.get(t));
          PixelSet objects =
              settings.raw ? residual.outliers() : view.pose().withoutBorder(residual.objects());
          ready.put(
              first + t,
              new Separation(first + t, shot, scaler, view, objects, residual.changed()));
          deliver();
        });
    deliver();
  }

  /** Gives the results whose turn has come, unless another thread is at it. */
  private void deliver() {
    if (delivering.tryLock()) {
      try {
        // A result is taken out first, so if its consumer throws, no later one has its turn.
        for (Separation next; (next = ready.remove(delivered)) != null; delivered++) {
          Workers.checkCancelled();
          results.accept(next);
        }
      } finally {
        delivering.unlock();
      }
    }
  }
}
