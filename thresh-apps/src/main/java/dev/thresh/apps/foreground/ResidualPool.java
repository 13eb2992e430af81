package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import dev.thresh.memory.Pool;
import java.util.function.ObjIntConsumer;

/** Runs tasks in parallel and lends each a {@link Residual}, so that none is made per frame. */
final class ResidualPool {
  final PixelGrid grid;
  final Workers workers;
  private final Pool<Residual> residuals;

  ResidualPool(PixelGrid grid, Workers workers) {
    this.grid = grid;
    this.workers = workers;
    residuals = new Pool<>(() -> new Residual(grid));
  }

  void forEach(int count, ObjIntConsumer<Residual> task) {
    workers.forEach(count, i -> residuals.lend(residual -> task.accept(residual, i)));
  }
}
