package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjIntConsumer;

/** Runs tasks in parallel and lends each a {@link Residual}, so that none is made per frame. */
final class Workspaces {
  final Grid grid;
  final Workers workers;
  private final Queue<Residual> idle = new ConcurrentLinkedQueue<>();

  Workspaces(Grid grid, Workers workers) {
    this.grid = grid;
    this.workers = workers;
  }

  void forEach(int count, ObjIntConsumer<Residual> task) {
    workers.forEach(
        count,
        i -> {
          Residual reused = idle.poll();
          Residual residual = reused == null ? new Residual(grid) : reused;
          task.accept(residual, i);
          idle.add(residual);
        });
  }
}
