package dev.thresh.apps.foreground;

import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import dev.thresh.io.PictureReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A folder of pictures, which other threads decode a little ahead of the reader. */
final class FolderFootage implements Footage {
  /** This many decoders outrun whatever takes their frames one at a time. */
  private static final int MAX_THREADS = 8;

  /** Frames in hand for each thread, so that it need not wait for its last to be taken. */
  private static final int FRAMES_PER_THREAD = 3;

  private final List<Path> files;
  private final ExecutorService decoders;

  /** Each holds one frame, and they take turns. */
  private final PictureReader[] readers;

  private final PictureReader peeker = new PictureReader();
  private final Queue<Future<Frame>> ahead = new ArrayDeque<>();
  private int position;
  private @Nullable Frame first;
  private @Nullable String damage;

  FolderFootage(List<Path> files, int allowedThreads) {
    this.files = files;
    int threads = Math.min(allowedThreads, MAX_THREADS);
    decoders = Executors.newFixedThreadPool(threads, Thread.ofPlatform().daemon().factory());
    readers = new PictureReader[threads * FRAMES_PER_THREAD];
    for (int i = 0; i < readers.length; i++) {
      readers[i] = new PictureReader();
    }
    decodeAhead();
  }

  @Override
  public @Nullable Frame next() throws IOException {
    if (position == files.size() || damage != null) {
      return null;
    }
    decodeAhead();
    Frame frame;
    try {
      frame = await(ahead.remove());
    } catch (BadInputException e) {
      if (position == 0) {
        throw e;
      }
      damage = "stopped after " + position + " of " + files.size() + " frames at " + e.getMessage();
      return null;
    }
    first = first == null ? frame : first;
    Resampler.requireSize(frame, first.width(), first.height(), files.get(position++));
    return frame.channels() == first.channels() ? frame : Colours.convert(frame);
  }

  @Override
  public @Nullable Frame peek(long index) {
    try {
      return index < files.size() ? peeker.frame(files.get((int) index)) : null;
    } catch (IOException | BadInputException _) {
      // It is reported when its turn comes.
      return null;
    }
  }

  private void decodeAhead() {
    int end = Math.min(files.size(), position + readers.length);
    for (int i = position + ahead.size(); i < end; i++) {
      PictureReader reader = readers[i % readers.length];
      Path file = files.get(i);
      ahead.add(decoders.submit(() -> reader.frame(file)));
    }
  }

  private static Frame await(Future<Frame> frame) throws IOException {
    try {
      return frame.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException cause -> throw cause;
        case RuntimeException cause -> throw cause;
        case Error cause -> throw cause;
        case null, default -> throw new IllegalStateException(e);
      }
    }
  }

  @Override
  public double frameRate() {
    return Double.NaN;
  }

  @Override
  public long frameCount() {
    return files.size();
  }

  @Override
  public String nameOf(long index) {
    return String.valueOf(files.get((int) index).getFileName());
  }

  @Override
  public Optional<String> endedEarly() {
    return Optional.ofNullable(damage);
  }

  @Override
  public void close() {
    decoders.shutdownNow();
  }
}
