package dev.thresh.sweep;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.Optional;

/**
 * A tensor as a solver sees it: something that passes run over. Memory, a mapped file and a cluster
 * differ only behind this interface.
 */
public interface Sweeper {
  /** The tensor's shape. */
  Shape shape();

  /** The type of its stored entries. */
  ElementType type();

  /** Visits every block once and merges the summaries in a fixed order. */
  <S extends Serializable> S run(Pass<S> pass);

  /** The same tensor, with no saved summaries in between: a pass that writes must really run. */
  default Sweeper direct() {
    return this;
  }

  /** The tensor itself, if it is on this machine and so can be read by whole fibres. */
  default Optional<TensorSource> local() {
    return Optional.empty();
  }

  /**
   * The tensor as a solver that keeps state for every entry reads it.
   *
   * @throws BadInputException if it is on a cluster
   */
  default TensorSource entries() {
    return local()
        .orElseThrow(() -> new BadInputException("rstd, snn and tsvd run on one machine only"));
  }

  /** Sweeps on this machine, with results that do not depend on the number of threads. */
  static Sweeper of(TensorSource data, Workers workers) {
    return new LocalSweeper(data, Blocks.of(data.shape()), workers);
  }
}
