package dev.thresh.sweep;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.sweep.journal.CheckpointFile;
import dev.thresh.sweep.journal.Journal;
import dev.thresh.sweep.journal.Serial;
import dev.thresh.sweep.journal.StateFile;
import dev.thresh.sweep.journal.StateKeeping;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Data whose solve can be resumed after a kill. Give it to any solver in place of the data: a
 * resumed solve is bit for bit the solve that was never stopped. Not thread-safe.
 *
 * <p>A solver that only sweeps has its summaries saved. Each is filed under the whole of its pass
 * and is used only for the same pass, and one that is missing or damaged is computed again. A
 * convex solver saves all its state now and then, replacing the last copy.
 */
public final class Checkpoint implements Sweeper, Closeable {
  /** A run shorter than this is repeated sooner than resumed, and is spared all the cost. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** Saving takes at most this share of the run's time, or a second if it starts at once. */
  private static final double TIME_SHARE = 0.05;

  /** The file stops growing at a quarter of the input's size, or at this if that is more. */
  private static final long LEAST_ROOM = 1 << 28;

  private static final byte[] JOB_KEY = {};

  private final long started = System.nanoTime();
  private final Sweeper data;
  private final CheckpointFile file;
  private final StateFile state;
  private Duration grace = GRACE;
  private @Nullable Journal journal;
  private boolean resuming;

  /** Whether the file has failed or been closed. */
  private boolean ended;

  private long savingNanos;

  /**
   * Sweeps {@code data}, and starts to save once the run has proved long.
   *
   * @param job gives, when it is needed, text that changes whenever the data or the settings do
   * @param warnings told if the file cannot be used; the solve goes on without it
   */
  public Checkpoint(Sweeper data, Path file, Supplier<String> job, Consumer<String> warnings) {
    this.data = data;
    this.file = new CheckpointFile(file, job, warnings);
    state = new StateFile(this.file, data.shape(), data.type());
  }

  /** The same for a tensor on this machine, swept by all its processors. */
  public static Checkpoint of(
      TensorSource data, Path file, Supplier<String> job, Consumer<String> warnings) {
    return new Checkpoint(Sweeper.of(data, Workers.all()), file, job, warnings);
  }

  /** Sets how long a run goes before anything is saved; returns this. */
  public Checkpoint savingAfter(Duration grace) {
    this.grace = grace;
    state.setInterval(grace);
    return this;
  }

  /**
   * Uses what an earlier run saved in the file, and returns whether there was such a run.
   *
   * @throws BadInputException if that was another job, or is still running
   */
  public boolean resume() throws IOException {
    if (!Files.exists(file.path())) {
      return false;
    }
    if (state.resume()) {
      return true;
    }
    Journal saved;
    try {
      saved = Journal.open(file.path());
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    Optional<byte[]> savedJob = saved.get(JOB_KEY);
    resuming = savedJob.isPresent() && Arrays.equals(savedJob.get(), job());
    if (resuming) {
      journal = saved;
      return true;
    }
    saved.close();
    if (savedJob.isPresent()) {
      throw file.ofAnotherJob();
    }
    return false;
  }

  @Override
  public Shape shape() {
    return data.shape();
  }

  @Override
  public Optional<TensorSource> local() {
    return data.local();
  }

  @Override
  public TensorSource entries() {
    return ended ? data.entries() : new StateKeeping(data.entries(), state);
  }

  @Override
  public ElementType type() {
    return data.type();
  }

  @Override
  public Sweeper direct() {
    return data.direct();
  }

  @Override
  public <S extends Serializable> S run(Pass<S> pass) {
    Optional<S> saved = resuming && !ended ? recall(pass) : Optional.empty();
    if (saved.isPresent()) {
      return saved.get();
    }
    S summary = data.run(pass);
    long now = System.nanoTime();
    double allowedNanos = Math.max(grace.isZero() ? 1e9 : 0, TIME_SHARE * (double) (now - started));
    if (now - started >= grace.toNanos() && !ended && (double) savingNanos <= allowedNanos) {
      save(pass, summary);
      savingNanos += System.nanoTime() - now;
    }
    return summary;
  }

  @SuppressWarnings("unchecked") // The key holds the class of the pass, which fixes S.
  private <S extends Serializable> Optional<S> recall(Pass<S> pass) {
    try {
      Optional<byte[]> saved = journal().get(Serial.bytes(pass));
      return saved.isPresent()
          ? Serial.value(saved.get()).map(value -> (S) value)
          : Optional.empty();
    } catch (IOException e) {
      giveUp(e);
      return Optional.empty();
    }
  }

  private void save(Pass<?> pass, Serializable summary) {
    try {
      if (journal().bytes() < Math.max(LEAST_ROOM, shape().size() * type().bytes() / 4)) {
        journal().put(Serial.bytes(pass), Serial.bytes(summary));
      }
    } catch (IOException e) {
      giveUp(e);
    }
  }

  /** What an earlier run of this job saved is kept, so that forgetting to resume loses nothing. */
  private Journal journal() throws IOException {
    if (journal == null) {
      journal = Journal.open(file.path());
      if (!Arrays.equals(journal.get(JOB_KEY).orElse(JOB_KEY), job())) {
        journal.clear();
        journal.put(JOB_KEY, job());
      }
    }
    return journal;
  }

  private byte[] job() {
    return file.heading(shape(), type());
  }

  private void giveUp(IOException cause) {
    ended = true;
    file.giveUp(cause);
  }

  /** Deletes a checkpoint's file, and any half-written successor, once the results are safe. */
  public static void delete(Path file) throws IOException {
    StateFile.delete(file);
  }

  /**
   * Closes the file, which is the caller's to {@link #delete} once the results are safe. Later
   * solves are not saved.
   */
  @Override
  public void close() throws IOException {
    ended = true;
    if (journal != null) {
      journal.close();
    }
  }
}
