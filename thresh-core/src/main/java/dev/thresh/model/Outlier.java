package dev.thresh.model;

import java.io.Serializable;
import java.util.List;

/**
 * One entry of the sparse part.
 *
 * @param index its index in each mode
 * @param expected the low-rank part there
 * @param deviation the observed value less the expected one, in units of that entry's own noise
 */
public record Outlier(List<Integer> index, double observed, double expected, double deviation)
    implements Serializable {
  /** Copies the index. */
  public Outlier {
    index = List.copyOf(index);
  }
}
