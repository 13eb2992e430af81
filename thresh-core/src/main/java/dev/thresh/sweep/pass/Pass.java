package dev.thresh.sweep.pass;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;

/**
 * The work of one sweep: it turns each block of a tensor into a small summary, and summaries merge.
 * A pass is immutable and holds all that it needs, because it may run on another machine.
 *
 * @param <S> the summary
 */
public interface Pass<S extends Serializable> extends Serializable {
  /** Summarises one block, reading it from {@code data} in tiles and reading nothing outside it. */
  S visit(TensorSource data, Box block);

  /** Adds the summary of the next blocks to {@code total}, which it may change and return. */
  S merge(S total, S next);

  /** Whether {@link #visit} reads any entry of the data. */
  default boolean readsData() {
    return true;
  }
}
