package dev.thresh.apps.foreground;

import dev.thresh.linalg.Buffer;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Tensor;
import java.util.List;
import java.util.function.Consumer;

/**
 * The papers' way: a window of frames, as it is, goes to a solver as one tensor of frames by rows
 * by columns by colours, and the low-rank part is the background.
 */
final class WindowDecomposer implements Background.Learner {
  /** The convex solvers keep a dozen numbers for each entry; this many take about a gigabyte. */
  static final int MAX_ENTRIES = 20_000_000;

  private final Scratch scratch;
  private final Solver<?, ?> solver;
  private final Consumer<Diagnostics> listener;
  private final Picture[] errors;

  WindowDecomposer(Scratch scratch, Solver<?, ?> solver, Consumer<Diagnostics> listener) {
    this.scratch = scratch;
    this.solver = solver;
    this.listener = listener;
    errors = Picture.array(scratch.grid, FrameSample.SIZE);
  }

  @Override
  public Background learn(List<byte[]> window) {
    Decomposition<?> result = solver.decompose(stack(window));
    listener.accept(result.diagnostics());
    Tensor lowRank = result.lowRank();
    Picture noise = noise(window, lowRank);
    return (packed, position, residual) -> {
      Pose.UNCHANGED.undo(packed, noise, residual.frame);
      read(lowRank, position, residual.background);
      residual.measure(noise);
      return new Background.View(Pose.UNCHANGED, picture -> read(lowRank, position, picture));
    };
  }

  private Tensor stack(List<byte[]> window) {
    Grid grid = scratch.grid;
    float[] values = new float[window.size() * grid.entries()];
    scratch.forEach(
        window.size(),
        (residual, t) -> {
          Pose.UNCHANGED.undo(window.get(t), residual.background, residual.frame);
          Colours.interleave(residual.frame, values, t * grid.entries());
        });
    return grid.channels == 1
        ? Tensor.wrap(values, window.size(), grid.height, grid.width)
        : Tensor.wrap(values, window.size(), grid.height, grid.width, grid.channels);
  }

  private static void read(Tensor lowRank, int position, Picture into) {
    float[] values = new float[into.grid.entries()];
    lowRank.read((long) position * values.length, Buffer.wrap(values), 0, values.length);
    Colours.separate(values, into);
  }

  private Picture noise(List<byte[]> window, Tensor lowRank) {
    int count = Math.min(window.size(), errors.length);
    scratch.forEach(
        count,
        (residual, i) -> {
          int t = i * window.size() / count;
          Pose.UNCHANGED.undo(window.get(t), residual.background, errors[i]);
          read(lowRank, t, residual.background);
          errors[i].distanceFrom(residual.background);
        });
    var noise = new Picture(scratch.grid);
    var scene = new Picture(scratch.grid);
    read(lowRank, 0, scene);
    Noise.estimate(errors, count, new Picture(scratch.grid), scene, noise, scratch.workers);
    return noise;
  }
}
