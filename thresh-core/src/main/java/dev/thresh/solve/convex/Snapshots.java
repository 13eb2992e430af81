package dev.thresh.solve.convex;

import dev.thresh.sweep.journal.CheckpointFile;
import dev.thresh.sweep.journal.StateFile;
import dev.thresh.sweep.journal.StateKeeping;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Data whose solve by {@link Rstd}, {@link Snn} or {@link Tsvd} can be resumed.
 *
 * @deprecated every solver takes a {@link dev.thresh.sweep.Checkpoint}, which has the same methods
 */
@Deprecated
public final class Snapshots extends StateKeeping {
  /** Reads {@code data}, and keeps the solver's latest state in {@code file}. */
  public Snapshots(TensorSource data, Path file, Supplier<String> job, Consumer<String> warnings) {
    super(data, new StateFile(new CheckpointFile(file, job, warnings), data.shape(), data.type()));
  }

  /** Sets the least time before each save; returns this. */
  public Snapshots savingAfter(Duration interval) {
    file().setInterval(interval);
    return this;
  }

  /** Makes the solve go on from what an earlier one saved, and returns whether there was one. */
  public boolean resume() throws IOException {
    return file().resume();
  }

  /** Deletes what was saved, once the results are safe. */
  public static void delete(Path file) throws IOException {
    StateFile.delete(file);
  }
}
