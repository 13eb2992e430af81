package dev.thresh.apps.foreground;

import dev.thresh.linalg.Buffer;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Tensor;
import java.util.List;
import java.util.function.Consumer;

/**
 * The papers' way: a window of frames, as it is, goes to a solver as one tensor of frames by pixels
 * by colours, and the low-rank part is the background. Rows and columns are one mode, because a
 * compact object has a low rank across the two and would pass for background.
 */
final class WindowDecomposer implements Background.Learner {
  /** The convex solvers keep a dozen numbers for each entry; this many take about a gigabyte. */
  static final int MAX_ENTRIES = 20_000_000;

  private final ResidualPool workspaces;
  private final Solver<?, ?> solver;
  private final Consumer<Diagnostics> listener;
  private final Picture[] errors;

  /**
   * The tensor's entries, kept so that a short last window can be topped up with earlier frames.
   */
  private float[] values = {};

  WindowDecomposer(ResidualPool workspaces, Solver<?, ?> solver, Consumer<Diagnostics> listener) {
    this.workspaces = workspaces;
    this.solver = solver;
    this.listener = listener;
    errors = Picture.array(workspaces.grid, FrameSample.SIZE);
  }

  @Override
  public Background learn(List<byte[]> window, List<byte[]> later) {
    Tensor data = stack(window);
    Decomposition<?> result = solver.decompose(data);
    listener.accept(result.diagnostics());
    int length = data.shape().length(0);
    Tensor lowRank = result.lowRank();
    int first = length - window.size();
    Picture noise = noise(data, lowRank);
    return (packed, position, residual) -> {
      Pose.UNCHANGED.undo(packed, noise, residual.frame);
      read(lowRank, first + position, residual.background);
      residual.measure(noise);
      return new Background.View(
          Pose.UNCHANGED, picture -> read(lowRank, first + position, picture));
    };
  }

  private Tensor stack(List<byte[]> window) {
    PixelGrid grid = workspaces.grid;
    int added = window.size() * grid.entries();
    values = values.length == 0 ? new float[added] : values;
    int kept = values.length - added;
    System.arraycopy(values, added, values, 0, kept);
    workspaces.forEach(
        window.size(),
        (residual, t) -> {
          Pose.UNCHANGED.undo(window.get(t), residual.background, residual.frame);
          Colours.interleave(residual.frame, values, kept + t * grid.entries());
        });
    return Tensor.wrap(values, values.length / grid.entries(), grid.pixels, grid.channels);
  }

  private static void read(Tensor frames, int position, Picture into) {
    float[] values = new float[into.grid.entries()];
    frames.read((long) position * values.length, Buffer.wrap(values), 0, values.length);
    Colours.separate(values, into);
  }

  private Picture noise(Tensor data, Tensor lowRank) {
    int length = data.shape().length(0);
    int count = Math.min(length, errors.length);
    workspaces.forEach(
        count,
        (residual, i) -> {
          int t = i * length / count;
          read(data, t, errors[i]);
          read(lowRank, t, residual.background);
          errors[i].distanceFrom(residual.background);
        });
    var noise = new Picture(workspaces.grid);
    var scene = new Picture(workspaces.grid);
    read(lowRank, 0, scene);
    BackgroundNoise.estimate(errors, count, scene, noise, workspaces.workers);
    return noise;
  }
}
