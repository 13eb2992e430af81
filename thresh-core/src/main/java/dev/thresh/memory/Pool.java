package dev.thresh.memory;

import dev.thresh.Workers;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lends workspaces to the tasks of {@link Workers}, so that no more are made than tasks run at
 * once. Thread-safe.
 */
public final class Pool<T> {
  private final Queue<T> idle = new ConcurrentLinkedQueue<>();
  private final Supplier<T> maker;

  /** An empty pool, which makes a workspace whenever none is idle. */
  public Pool(Supplier<T> maker) {
    this.maker = maker;
  }

  /** Runs a task with a workspace as its last user left it. One whose task throws is dropped. */
  public void lend(Consumer<T> task) {
    T workspace = borrow();
    task.accept(workspace);
    idle.add(workspace);
  }

  /** The same for a task with a result. */
  public <R> R lendFor(Function<T, R> task) {
    T workspace = borrow();
    R result = task.apply(workspace);
    idle.add(workspace);
    return result;
  }

  private T borrow() {
    return Objects.requireNonNullElseGet(idle.poll(), maker);
  }
}
