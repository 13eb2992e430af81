package dev.thresh.apps.repair;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Lends out workspaces, so that no more are made than tasks run at once. Thread-safe. */
final class Pool<T> {
  private final Queue<T> idle = new ConcurrentLinkedQueue<>();
  private final Supplier<T> maker;

  Pool(Supplier<T> maker) {
    this.maker = maker;
  }

  void lend(Consumer<T> task) {
    T found = idle.poll();
    T workspace = found == null ? maker.get() : found;
    task.accept(workspace);
    idle.add(workspace);
  }
}
