package dev.thresh.model;

import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Tensor;
import java.util.List;

/**
 * New samples split against a model's fixed factors. As in a {@link Decomposition}, the sparse part
 * is computed from them on each request.
 *
 * @param decomposition the split, whose model has the coefficients as the sample mode's factor
 * @param sampleMode the mode along which the samples lie
 * @param samples how each sample fits, in order
 */
public record Projection(
    Decomposition<Model> decomposition, int sampleMode, List<SampleFit> samples) {
  /** Copies the list. */
  public Projection {
    samples = List.copyOf(samples);
  }

  /** The low-rank part as a new tensor, with missing entries filled in. */
  public Tensor lowRank() {
    return decomposition.lowRank();
  }

  /** The sparse part as a new tensor: exactly 0 where an entry is missing or is no outlier. */
  public Tensor sparse() {
    return decomposition.sparse();
  }

  /** One row a sample, comparable with the rows of the model's own factor for the sample mode. */
  public Matrix coefficients() {
    return decomposition.model() instanceof Cp cp
        ? cp.factor(sampleMode)
        : ((Tucker) decomposition.model()).factor(sampleMode);
  }

  /** How it was made and whether to trust it. */
  public Diagnostics diagnostics() {
    return decomposition.diagnostics();
  }
}
