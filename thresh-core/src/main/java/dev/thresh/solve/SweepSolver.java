package dev.thresh.solve;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Model;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.journal.StateKeeping;
import dev.thresh.sweep.summary.Checksummed;
import dev.thresh.tensor.TensorSource;

/**
 * A solver that keeps nothing of the input's size and sees the data only through sweeps, so that it
 * runs unchanged on mapped files and on a cluster. Its result is a function of its settings and of
 * the sweeps' summaries alone.
 *
 * @param <M> the kind of model that it fits
 * @param <S> the solver's own class
 */
public abstract class SweepSolver<M extends Model, S extends SweepSolver<M, S>>
    extends Solver<M, S> {
  /** For the methods of this library. */
  protected SweepSolver(Settings settings) {
    super(settings);
  }

  @Override
  public final Decomposition<M> decompose(TensorSource data) {
    if (data instanceof StateKeeping) {
      throw new BadInputException("this solver saves sweeps; give it a Checkpoint, not Snapshots");
    }
    Workers workers = settings().workers();
    Decomposition<M> result = decompose(Sweeper.of(data, workers));
    return new Decomposition<>(
        result.model(), result.diagnostics(), Checksummed.of(data, workers), result.split());
  }

  @Override
  public abstract Decomposition<M> decompose(Sweeper data);
}
