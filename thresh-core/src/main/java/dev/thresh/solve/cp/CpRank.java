package dev.thresh.solve.cp;

import dev.thresh.BadInputException;
import dev.thresh.memory.Memory;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How many components a CP solve may use.
 *
 * @param isGiven whether the user asked for exactly {@code most}
 */
record CpRank(int most, boolean isGiven) {
  /** The most that may be given. A step's cost grows as the cube of the rank. */
  private static final int LIMIT = 1000;

  /** The most that are found unasked. */
  private static final int AUTOMATIC_LIMIT = 100;

  /** With fewer observed entries than this for each unknown, any data can be fitted. */
  static final int ENTRIES_PER_UNKNOWN = 3;

  /** Copies of the factors alive at once: those of conjugate gradients and of a few fits. */
  private static final int FACTOR_COPIES = 40;

  /** Refuses a rank that no tensor could use. */
  static int checked(int rank) {
    if (rank < 1 || rank > LIMIT) {
      throw new BadInputException("the CP rank must be between 1 and " + LIMIT + ", not " + rank);
    }
    return rank;
  }

  /** The most components that a tensor of this shape can need. */
  static long possible(Shape shape) {
    return shape.size() / Arrays.stream(shape.lengths()).max().orElseThrow();
  }

  /** The numbers in one component, less those that only trade scale between its columns. */
  static double unknowns(Shape shape) {
    return Arrays.stream(shape.lengths()).asDoubleStream().sum() - shape.order() + 1;
  }

  /** The bound for data that can need so many components, given the user's rank if there is one. */
  static CpRank of(@Nullable Integer given, long possible, Shape shape, Survey survey) {
    if (given != null && given > possible) {
      throw new BadInputException(
          "rank %d is more than the %d that a %s tensor can need; give a lower one or none"
              .formatted(given, possible, shape));
    }
    double bytesPerComponent = unknowns(shape) * FACTOR_COPIES * Double.BYTES;
    Memory.require(bytesPerComponent * (given == null ? 1 : given), "a CP model of " + shape);
    if (given != null) {
      return new CpRank(given, true);
    }
    long determined = (long) ((double) survey.finite() / (ENTRIES_PER_UNKNOWN * unknowns(shape)));
    return new CpRank(Math.clamp(Math.min(possible, determined), 1, AUTOMATIC_LIMIT), false);
  }
}
