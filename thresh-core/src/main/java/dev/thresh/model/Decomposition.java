package dev.thresh.model;

import dev.thresh.linalg.Buffer;
import dev.thresh.noise.Noise;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSink;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Data split into a low-rank part, a sparse part and what is left, the noise. The two parts are
 * computed from the data on each request, so the data must not change while this is in use.
 *
 * @param model the low-rank part in factored form
 * @param diagnostics how it was made and whether to trust it
 * @param data what was split
 * @param split the rule that gives both parts
 * @param <M> the kind of model
 */
public record Decomposition<M extends Model>(
    M model, Diagnostics diagnostics, Sweeper data, Split split) {
  /** Tells the model its noise and its doubts, for whatever is projected on it. */
  @SuppressWarnings("unchecked") // A calibrated model is of the same class.
  public Decomposition {
    Noise noise =
        split instanceof Split.ByNoise own && Double.isFinite(own.threshold()) ? own.noise() : null;
    List<String> findings = diagnostics.doubts().stream().map(Doubt::finding).toList();
    model = (M) model.calibrated(new Calibration(noise, findings));
  }

  /** The low-rank part as a new tensor, with missing entries filled in. */
  public Tensor lowRank() {
    Tensor lowRank = Tensor.zeros(data.shape(), split.precision());
    writeTo(lowRank, null);
    return lowRank;
  }

  /** The sparse part as a new tensor: exactly 0 where an entry is missing or is no outlier. */
  public Tensor sparse() {
    Tensor sparse = Tensor.zeros(data.shape(), split.precision());
    writeTo(null, sparse);
    return sparse;
  }

  /** How anomalous each slice is. */
  public Scores scores() {
    return writeTo(null, null);
  }

  /** Streams either part or both in one sweep, holding neither, and scores the slices too. */
  public Scores writeTo(@Nullable TensorSink lowRank, @Nullable TensorSink sparse) {
    return Scores.of(data, split, new Outputs(lowRank, sparse));
  }

  /** Sinks travel with the pass, so on a cluster they must be serializable. */
  record Outputs(@Nullable TensorSink lowRank, @Nullable TensorSink sparse)
      implements Serializable {
    void write(Box tile, Buffer lowRankTile, Buffer sparseTile) {
      if (lowRank != null) {
        lowRank.write(tile, lowRankTile);
      }
      if (sparse != null) {
        sparse.write(tile, sparseTile);
      }
    }
  }
}
