package dev.thresh.solve;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Progress;
import dev.thresh.tensor.Allocator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What every solver can be told. Null leaves the choice to the solver.
 *
 * @param tolerance the relative change at which to stop
 * @param maxIterations when to stop regardless
 * @param precision the arithmetic; by default single if that holds the data's type exactly
 * @param workers the threads, whose number never changes a result
 * @param seed the source of all randomness
 * @param listener told of each iteration, on the calling thread; it may throw to cancel
 * @param allocator where state of the input's size lives
 */
public record Settings(
    @Nullable Double tolerance,
    @Nullable Integer maxIterations,
    @Nullable Precision precision,
    Workers workers,
    long seed,
    Consumer<Progress> listener,
    Allocator allocator) {
  /** Refuses values that make no sense. */
  public Settings {
    if (tolerance != null && !(tolerance > 0 && tolerance < 1)) {
      throw new BadInputException("the tolerance must be between 0 and 1, not " + tolerance);
    }
    if (maxIterations != null && maxIterations < 1) {
      throw new BadInputException("max-iterations must be at least 1, not " + maxIterations);
    }
  }

  /** Every choice left to the solver, on all processors and in memory. */
  public static Settings defaults() {
    return new Settings(null, null, null, Workers.all(), 0, _ -> {}, Allocator.memory());
  }
}
