package dev.thresh.fit;

import dev.thresh.noise.Misfit;
import java.util.SplittableRandom;

/** Looks for a change of the model that the inliers do not see, and that gaps or outliers hide. */
final class Support {
  private static final int MOST_SWEEPS = 25;

  /** A change is unseen if its curvature is below this share of what separable weights predict. */
  private static final double UNSEEN = 0.005;

  /** What is left of the equations when no unseen change can be among them, in parameters. */
  private static final double SOLVED = 0.003;

  /** The probes' root mean square, in deviations, or relative to the model if that is more. */
  private static final double PROBE = 0.01;

  private Support() {}

  /**
   * Runs preconditioned conjugate gradients on the Hessian, by finite differences, with a random
   * right side. If the Hessian is singular, the search directions turn into its null space.
   */
  static boolean isComplete(Job job, Fit<?> fit) {
    Tangent<?> tangent =
        job.linearise(fit.iterate(), fit.noise().judging(), fit.misfit().shares(), false, 0);
    Misfit misfit = tangent.slope().misfit();
    boolean nothingIsHidden = misfit.weight() > (double) job.data().shape().size() - 1;
    if (nothingIsHidden) {
      return true;
    }
    double rounding = Math.pow(1000 * job.run().precision().epsilon(), 2) * tangent.squares();
    double energy =
        Math.max(PROBE * PROBE * misfit.squares(), Math.max(rounding, 1e-18 * tangent.squares()));
    double[] residual = tangent.randomSlope(new SplittableRandom(job.run().settings().seed()));
    double[] direction = tangent.precondition(residual);
    // The direction times the separable Hessian, which the recurrence gives for nothing.
    double[] image = residual;
    double size = Descent.dot(residual, direction);
    for (int sweep = 0;
        sweep < MOST_SWEEPS && size > SOLVED && job.run().hasIterationsLeft();
        sweep++) {
      double expected = Descent.dot(direction, image);
      double length = Math.sqrt(energy / expected);
      double[] there = tangent.slopeAt(Descent.plus(direction, length - 1, direction)).downhill();
      job.iterated(0, fit.iterate());
      double[] change = Descent.plus(tangent.slope().downhill(), -1, there);
      double curvature = Descent.dot(direction, change) / length;
      if (curvature < UNSEEN * expected) {
        return false;
      }
      residual = Descent.plus(residual, -size / curvature / length, change);
      double[] preconditioned = tangent.precondition(residual);
      double next = Descent.dot(residual, preconditioned);
      direction = Descent.plus(preconditioned, next / size, direction);
      image = Descent.plus(residual, next / size, image);
      size = next;
    }
    return true;
  }
}
