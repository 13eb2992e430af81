package dev.thresh.model;

import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import dev.thresh.model.split.Calibration;
import dev.thresh.model.split.Split;
import dev.thresh.noise.Noise;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSink;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Data split into a low-rank part, a sparse part and what is left, the noise. The sparse part, the
 * outliers and the scores are computed from the data on each request, and are refused with a {@link
 * dev.thresh.BadInputException} if a tensor has changed since it was split.
 *
 * @param model the low-rank part in factored form
 * @param diagnostics how it was made and whether to trust it
 * @param data what was split
 * @param split the rule that gives both parts
 * @param <M> the kind of model
 */
public record Decomposition<M extends Model>(
    M model, Diagnostics diagnostics, Sweeper data, Split split) {
  /** An {@link Outlier} with its index, and its place in the queue that sorts it. */
  private static final int OUTLIER_BYTES = 200;

  /** Tells the model its noise and its doubts, for whatever is projected on it. */
  @SuppressWarnings("unchecked") // A calibrated model is of the same class.
  public Decomposition {
    Noise noise =
        split instanceof Split.ByNoise own && Double.isFinite(own.threshold()) ? own.noise() : null;
    List<String> findings = diagnostics.doubts().stream().map(Doubt::finding).toList();
    model = (M) model.calibrated(new Calibration(noise, findings));
    data = data.direct();
  }

  /** The low-rank part as a new tensor, with missing entries filled in. */
  public Tensor lowRank() {
    Tensor lowRank = Tensor.zeros(data.shape(), split.precision());
    writeLowRankTo(lowRank);
    return lowRank;
  }

  /** Streams the low-rank part alone, which does not read the data. */
  public void writeLowRankTo(TensorSink sink) {
    data.run(new Rebuilding(split, sink));
  }

  /** The sparse part as a new tensor: exactly 0 where an entry is missing or is no outlier. */
  public Tensor sparse() {
    Tensor sparse = Tensor.zeros(data.shape(), split.precision());
    writeTo(null, sparse);
    return sparse;
  }

  /** Every entry of the sparse part, largest deviation first. */
  public List<Outlier> outliers() {
    double count = diagnostics.outlierFraction() * (double) data.shape().size();
    Memory.require(count * OUTLIER_BYTES, "a list of the outliers");
    return Scores.of(data, split, new Outputs(null, null), Buffer.MAX_LENGTH).largestOutliers();
  }

  /** How anomalous each slice is. */
  public Scores scores() {
    return writeTo(null, null);
  }

  /** Streams either part or both in one sweep, holding neither, and scores the slices too. */
  public Scores writeTo(@Nullable TensorSink lowRank, @Nullable TensorSink sparse) {
    return Scores.of(data, split, new Outputs(lowRank, sparse), Scores.LARGEST);
  }

  private record Rebuilding(Split split, TensorSink lowRank) implements Pass<Boolean> {
    @Override
    public Boolean visit(TensorSource data, Box block) {
      split.rebuild(data, block, lowRank::write);
      return true;
    }

    @Override
    public Boolean merge(Boolean total, Boolean next) {
      return total;
    }

    @Override
    public boolean readsData() {
      return false;
    }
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
