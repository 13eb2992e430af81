package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.memory.Pool;
import java.io.Serializable;
import java.util.function.Function;
import java.util.function.LongFunction;

/** A fit's {@link LaneBuffers}, in a form that a serializable pass can carry. Thread-safe. */
public final class Workspaces implements Serializable {
  private static final long serialVersionUID = 1;

  private final Precision precision;
  private final transient Pool<LaneBuffers> pool;

  public Workspaces(Precision precision) {
    this(precision, new Pool<>(LaneBuffers::new));
  }

  private Workspaces(Precision precision, Pool<LaneBuffers> pool) {
    this.precision = precision;
    this.pool = pool;
  }

  /** The same room, lent in another precision. */
  public Workspaces in(Precision other) {
    return new Workspaces(other, pool);
  }

  /** The precision of the buffers. */
  public Precision precision() {
    return precision;
  }

  /** Runs a task that may ask for buffers of at least some length. They hold anything. */
  public <R> R lend(Function<LongFunction<Buffer>, R> task) {
    return pool.lendFor(room -> {
      room.freeAll();
      return task.apply(length -> room.take(precision, length));
    });
  }

  /** The buffers do not travel with a pass. */
  private Object readResolve() {
    return new Workspaces(precision);
  }
}
