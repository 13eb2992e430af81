package dev.thresh.solve.convex;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.solve.convex.NuclearNorm.Shrunken;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/**
 * The low-rank half of an iteration of any convex method: shrinks one tensor for each norm, in
 * place, and measures it against a reference in the same pass.
 */
final class ShrinkStep {
  /** Rounding up to this share of the last distance does not hold an iteration back. */
  private static final double HARMLESS = 0.2;

  private final ConvexProblem problem;
  private final List<? extends NuclearNorm> norms;
  private final Blend blend;
  private double distance;

  ShrinkStep(ConvexProblem problem, List<? extends NuclearNorm> norms, Blend blend) {
    this.problem = problem;
    this.norms = norms;
    this.blend = blend;
  }

  /** Changes a shrunken panel before it is stored, knowing the reference minus it. */
  @FunctionalInterface
  interface Blend {
    Blend NONE = (_, _, _, _) -> {};

    void apply(Buffer original, Buffer difference, Buffer shrunken, int count);
  }

  /** Returns the root mean square, over the norms, of the distances from the references. */
  double run(Tensor[] tensors, IntToDoubleFunction thresholds, IntFunction<Tensor> references) {
    List<Supplier<Shrunken>> pending = new ArrayList<>();
    for (int k = 0; k < tensors.length; k++) {
      pending.add(
          norms.get(k).shrink(tensors[k], thresholds.applyAsDouble(k), HARMLESS * distance));
    }
    Shrunken[] results = new Shrunken[tensors.length];
    problem.workers().forEach(tensors.length, k -> results[k] = pending.get(k).get());
    double squares = 0;
    for (int k = 0; k < tensors.length; k++) {
      squares += store(norms.get(k).panels(), results[k], tensors[k], references.apply(k));
    }
    distance = Math.sqrt(squares / tensors.length);
    return distance;
  }

  void exchange(State state) {
    distance = state.number(distance);
    norms.forEach(norm -> norm.exchange(state));
  }

  /** The rank that each norm was left with. */
  int[] ranks() {
    int[] ranks = new int[norms.size()];
    for (int k = 0; k < ranks.length; k++) {
      ranks[k] = norms.get(k).rank();
    }
    return ranks;
  }

  private double store(Panels panels, Shrunken result, Tensor tensor, Tensor reference) {
    ConvexProblem.LaneTask lane =
        (from, to, room) -> {
          Buffer original = panels.buffer(room, problem.precision());
          Buffer shrunken = panels.buffer(room, problem.precision());
          Buffer other = panels.buffer(room, problem.precision());
          double squares = 0;
          for (int panel = (int) from; panel < to; panel++) {
            Workers.checkCancelled();
            Matrix in = panels.read(tensor, panel, original);
            int count = in.rows() * in.columns();
            result.compute(panel, in, panels.view(panel, shrunken), other);
            panels.read(reference, panel, other);
            problem.kernels().combine(1, other, -1, shrunken, other, count);
            squares += other.dot(other, count);
            blend.apply(original, other, shrunken, count);
            panels.write(tensor, panel, shrunken);
          }
          return new double[] {squares};
        };
    return problem.inLanes(panels.count(), lane)[0];
  }
}
