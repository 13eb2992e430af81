package dev.thresh.solve;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Model;
import dev.thresh.model.Progress;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.TensorSource;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

  /**
   * Splits a tensor that is behind a {@link dev.thresh.sweep.Checkpoint} or, for a {@link
   * SweepSolver}, on a cluster. The caller must keep it unchanged while the result is used.
   */
  public Decomposition<M> decompose(Sweeper data) {
    return decompose(data.entries());
  }

  /** Replaces all the shared settings at once. */
  public abstract S with(Settings settings);

  /** The shared settings. */
  public final Settings settings() {
    return settings;
  }

  /** Sets the relative change at which to stop. */
  public final S withTolerance(double tolerance) {
    return changing(draft -> draft.tolerance = tolerance);
  }

  /** Sets when to stop even without convergence. */
  public final S withMaxIterations(int iterations) {
    return changing(draft -> draft.maxIterations = iterations);
  }

  /** Sets the arithmetic, and so the type of both parts. */
  public final S withPrecision(Precision precision) {
    return changing(draft -> draft.precision = precision);
  }

  /** Sets the number of threads, which never changes the result. */
  public final S withThreads(int threads) {
    return changing(draft -> draft.workers = new Workers(threads));
  }

  /** Sets the source of all randomness. */
  public final S withSeed(long seed) {
    return changing(draft -> draft.seed = seed);
  }

  /** Sets who is told of each iteration, on the calling thread. */
  public final S withListener(Consumer<Progress> listener) {
    return changing(draft -> draft.listener = listener);
  }

  /** Sets where state of the input's size lives. */
  public final S withAllocator(Allocator allocator) {
    return changing(draft -> draft.allocator = allocator);
  }

  private S changing(Consumer<Draft> change) {
    var draft = new Draft();
    change.accept(draft);
    return with(draft.toSettings());
  }

  /** This solver's settings, open to change. */
  private final class Draft {
    @Nullable Double tolerance = settings.tolerance();
    @Nullable Integer maxIterations = settings.maxIterations();
    @Nullable Precision precision = settings.precision();
    Workers workers = settings.workers();
    long seed = settings.seed();
    Consumer<Progress> listener = settings.listener();
    Allocator allocator = settings.allocator();

    Settings toSettings() {
      return new Settings(tolerance, maxIterations, precision, workers, seed, listener, allocator);
    }
  }
}
