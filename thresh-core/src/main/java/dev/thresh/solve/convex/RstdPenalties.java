package dev.thresh.solve.convex;

import dev.thresh.BadInputException;
import dev.thresh.fit.Run;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The penalties of the RSTD paper's Eq. 15 as a user left them: any may be open. Immutable. */
final class RstdPenalties {
  static final RstdPenalties OPEN = new RstdPenalties(new double[3][]);

  static final int ALPHA = 0;
  static final int BETA = 1;
  static final int GAMMA = 2;
  private static final String[] NAMES = {"alpha", "beta", "gamma"};

  /** The paper makes the three equal; these proportions take a quarter fewer iterations. */
  private static final double[] PROPORTIONS = {0.3, 0.3, 1};

  private final double[] @Nullable [] given;

  private RstdPenalties(double[] @Nullable [] given) {
    this.given = given;
  }

  /** Fixes one penalty, with one value for all modes or one for each. */
  RstdPenalties with(int which, double[] values) {
    boolean valid = values.length > 0;
    for (double value : values) {
      valid &= value > 0 && Double.isFinite(value);
    }
    if (!valid) {
      throw new BadInputException(
          NAMES[which] + " must be positive numbers, not " + Arrays.toString(values));
    }
    double[] @Nullable [] changed = given.clone();
    changed[which] = values.clone();
    return new RstdPenalties(changed);
  }

  boolean isOpen() {
    return this == OPEN;
  }

  void check(Shape shape) {
    for (int which = 0; which < NAMES.length; which++) {
      double[] values = given[which];
      if (values != null && values.length > 1) {
        ModeWeights.requireOneForEachMode(NAMES[which], values, shape);
      }
    }
  }

  /**
   * Alpha, beta and gamma for each of so many terms, in working units. Those that are open keep
   * their proportion to the last one that is given, or to a gamma of 1.
   */
  double[][] resolve(int terms, double unit) {
    double[][] resolved = new double[NAMES.length][terms];
    for (int term = 0; term < terms; term++) {
      double level = 1;
      for (int which = 0; which < NAMES.length; which++) {
        double[] values = given[which];
        if (values != null) {
          resolved[which][term] = unit * values[values.length > 1 ? term : 0];
          level = resolved[which][term] / PROPORTIONS[which];
        }
      }
      for (int which = 0; which < NAMES.length; which++) {
        if (given[which] == null) {
          resolved[which][term] = level * PROPORTIONS[which];
        }
      }
    }
    return resolved;
  }

  /** Records resolved penalties, times a factor. */
  static void record(double[][] resolved, double factor, Run run) {
    for (int which = 0; which < NAMES.length; which++) {
      double[] values = resolved[which].clone();
      Arrays.setAll(values, term -> factor * values[term]);
      run.parameter(NAMES[which], ConvexResult.boxed(values));
    }
  }
}
