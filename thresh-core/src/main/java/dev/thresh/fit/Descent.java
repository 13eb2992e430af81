package dev.thresh.fit;

import dev.thresh.linalg.Buffer;
import dev.thresh.noise.Misfit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/** Lowers the objective at fixed ranks by L-BFGS, preconditioned by Gauss-Newton steps. */
public final class Descent {
  private static final int MEMORY = 5;

  /** A step is halved at most so often. */
  private static final int HALVINGS = 4;

  private final Tangent<?> tangent;
  private final Deque<Secant> secants = new ArrayDeque<>();
  private Tangent.Slope slope;
  private double[] coordinates;
  private double[] step;
  private double gained;
  private int halvings;

  @SuppressWarnings("ArrayRecordComponent")
  private record Secant(double[] step, double[] change, double curvature) {}

  /** Starts at the tangent's own iterate. */
  public Descent(Tangent<?> tangent) {
    this.tangent = tangent;
    slope = tangent.slope();
    coordinates = new double[slope.downhill().length];
    step = tangent.precondition(slope.downhill());
  }

  /** The energy of the next step: twice what it should take off the objective. */
  public double promise() {
    return dot(step, slope.downhill());
  }

  /** Twice what the objective has lost so far. */
  public double gained() {
    return gained;
  }

  /** Whether no step, however short, has helped. */
  public boolean isStuck() {
    return halvings > HALVINGS;
  }

  /** The residuals where the descent is. */
  public Misfit misfit() {
    return slope.misfit();
  }

  /** Where the descent is. */
  public double[] coordinates() {
    return coordinates;
  }

  /** The next step, untried. */
  public double[] step() {
    return step;
  }

  /**
   * Tries the next step, in one sweep. The objective's change is the integral of its slope, by the
   * trapezoid rule. That misses a step so long that the entries no longer pull, which is what
   * {@code plausible} is asked about.
   */
  public void advance(Predicate<Misfit> plausible) {
    double[] trial = plus(coordinates, 1, step);
    Tangent.Slope there = tangent.slopeAt(trial);
    double before = promise();
    double after = dot(step, there.downhill());
    if (!(before + after > 0 && plausible.test(there.misfit()))) {
      double fraction = after < -before ? Math.max(0.1, before / (before - after)) : 0.25;
      step = plus(step, fraction - 1, step);
      halvings++;
      return;
    }
    if (before - after > 1e-3 * before) {
      secants.addFirst(
          new Secant(step, plus(slope.downhill(), -1, there.downhill()), before - after));
    }
    if (secants.size() > MEMORY) {
      secants.removeLast();
    }
    gained += before + after;
    coordinates = trial;
    slope = there;
    halvings = 0;
    step = direction();
  }

  /** The two-loop recursion. */
  private double[] direction() {
    double[] rest = slope.downhill().clone();
    double[] along = new double[secants.size()];
    int i = 0;
    for (Secant secant : secants) {
      along[i] = dot(secant.step, rest) / secant.curvature;
      add(rest, -along[i++], secant.change);
    }
    double[] direction = tangent.precondition(rest);
    for (Secant secant : secants.reversed()) {
      add(direction, along[--i] - dot(secant.change, direction) / secant.curvature, secant.step);
    }
    return direction;
  }

  /** The inner product. */
  public static double dot(double[] left, double[] right) {
    return Buffer.wrap(left).dot(Buffer.wrap(right), left.length);
  }

  static double[] plus(double[] vector, double factor, double[] other) {
    double[] sum = vector.clone();
    add(sum, factor, other);
    return sum;
  }

  private static void add(double[] vector, double factor, double[] other) {
    Buffer.wrap(vector).add(factor, Buffer.wrap(other), vector.length);
  }
}
