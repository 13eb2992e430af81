package dev.thresh.solve;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Model;
import dev.thresh.model.Progress;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.TensorSource;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * A method of splitting a tensor. Solvers are immutable and thread-safe, never change their input
 * and never print. Each {@code with} method returns a changed copy.
 *
 * @param <M> the kind of model that it fits
 * @param <S> the solver's own class
 */
public abstract class Solver<M extends Model, S extends Solver<M, S>> {
  private final Settings settings;

  /** For the methods of this library. */
  protected Solver(Settings settings) {
    this.settings = settings;
  }

  /**
   * Splits a tensor of order 2 or more. NaN is a missing entry and an infinity is an outlier.
   *
   * @throws BadInputException if the data or a parameter cannot be used, or memory is too short
   * @throws CancellationException if the calling thread is interrupted
   */
  public abstract Decomposition<M> decompose(TensorSource data);

  /** Replaces all the shared settings at once. */
  public abstract S with(Settings settings);

  /** The shared settings. */
  public final Settings settings() {
    return settings;
  }

  /** Sets the relative change at which to stop. */
  public final S withTolerance(double tolerance) {
    Settings s = settings;
    return with(
        new Settings(
            tolerance,
            s.maxIterations(),
            s.precision(),
            s.workers(),
            s.seed(),
            s.listener(),
            s.allocator()));
  }

  /** Sets when to stop even without convergence. */
  public final S withMaxIterations(int iterations) {
    Settings s = settings;
    return with(
        new Settings(
            s.tolerance(),
            iterations,
            s.precision(),
            s.workers(),
            s.seed(),
            s.listener(),
            s.allocator()));
  }

  /** Sets the arithmetic, and so the type of both parts. */
  public final S withPrecision(Precision precision) {
    Settings s = settings;
    return with(
        new Settings(
            s.tolerance(),
            s.maxIterations(),
            precision,
            s.workers(),
            s.seed(),
            s.listener(),
            s.allocator()));
  }

  /** Sets the number of threads, which never changes the result. */
  public final S withThreads(int threads) {
    Settings s = settings;
    return with(
        new Settings(
            s.tolerance(),
            s.maxIterations(),
            s.precision(),
            new Workers(threads),
            s.seed(),
            s.listener(),
            s.allocator()));
  }

  /** Sets the source of all randomness. */
  public final S withSeed(long seed) {
    Settings s = settings;
    return with(
        new Settings(
            s.tolerance(),
            s.maxIterations(),
            s.precision(),
            s.workers(),
            seed,
            s.listener(),
            s.allocator()));
  }

  /** Sets who is told of each iteration, on the calling thread. */
  public final S withListener(Consumer<Progress> listener) {
    Settings s = settings;
    return with(
        new Settings(
            s.tolerance(),
            s.maxIterations(),
            s.precision(),
            s.workers(),
            s.seed(),
            listener,
            s.allocator()));
  }

  /** Sets where state of the input's size lives. */
  public final S withAllocator(Allocator allocator) {
    Settings s = settings;
    return with(
        new Settings(
            s.tolerance(),
            s.maxIterations(),
            s.precision(),
            s.workers(),
            s.seed(),
            s.listener(),
            allocator));
  }
}
