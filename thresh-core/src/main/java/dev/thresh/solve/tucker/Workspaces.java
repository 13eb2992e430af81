package dev.thresh.solve.tucker;

import dev.thresh.Pool;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * Keeps the buffers of a fit's sweeps from block to block. New ones would miss the cache, and
 * together be several times the size of a small input. Thread-safe.
 */
final class Workspaces implements Serializable {
  private static final long serialVersionUID = 1;

  private final Precision precision;
  private final transient Pool<List<Buffer>> pool = new Pool<>(ArrayList::new);

  Workspaces(Precision precision) {
    this.precision = precision;
  }

  /** Runs a task that may ask for buffers of at least some length. They hold anything. */
  <R> R lend(Function<LongFunction<Buffer>, R> task) {
    List<R> result = new ArrayList<>();
    pool.lend(buffers -> {
      var old = List.copyOf(buffers);
      buffers.clear();
      result.add(
          task.apply(length -> {
            int slot = buffers.size();
            boolean fits = slot < old.size() && old.get(slot).length() >= length;
            buffers.add(fits ? old.get(slot) : Buffer.zeros(precision, length));
            return buffers.getLast();
          }));
    });
    return result.getFirst();
  }

  /** The buffers do not travel with a pass. */
  private Object readResolve() {
    return new Workspaces(precision);
  }
}
