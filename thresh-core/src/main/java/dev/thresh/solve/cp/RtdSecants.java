package dev.thresh.solve.cp;

import java.util.ArrayList;
import java.util.List;

/**
 * The last few steps and what they did to the gradient. L-BFGS uses them to correct an approximate
 * inverse Hessian, which matters where entries are missing or cut in a pattern.
 */
final class RtdSecants {
  /** The usual length of an L-BFGS memory. */
  private static final int MEMORY = 6;

  private record Secant(CpFactors step, CpFactors fall, double curvature) {}

  private final List<Secant> newestFirst = new ArrayList<>();

  boolean isEmpty() {
    return newestFirst.isEmpty();
  }

  void clear() {
    newestFirst.clear();
  }

  /** Remembers a move between two fits under one threshold, if the loss was convex along it. */
  void add(RtdFit from, RtdFit to) {
    CpFactors step = to.model().plus(-1, from.model());
    CpFactors fall = from.gradient().plus(-1, to.gradient());
    double curvature = step.dot(fall);
    if (curvature > 0) {
      newestFirst.addFirst(new Secant(step, fall, curvature));
    }
    if (newestFirst.size() > MEMORY) {
      newestFirst.removeLast();
    }
  }

  /** The two-loop recursion around the form's own step. */
  CpFactors step(RtdFit from, double damping) {
    CpFactors direction = from.gradient();
    double[] shares = new double[newestFirst.size()];
    for (int i = 0; i < shares.length; i++) {
      Secant secant = newestFirst.get(i);
      shares[i] = secant.step.dot(direction) / secant.curvature;
      direction = direction.plus(-shares[i], secant.fall);
    }
    direction = RtdForm.step(from, direction, damping);
    for (int i = shares.length - 1; i >= 0; i--) {
      Secant secant = newestFirst.get(i);
      double taken = secant.fall.dot(direction) / secant.curvature;
      direction = direction.plus(shares[i] - taken, secant.step);
    }
    return direction;
  }
}
