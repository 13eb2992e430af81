package dev.thresh.model;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;

/** The split of a projection: each sample has its own threshold for outliers. */
record SplitBySample(Model model, int mode, Buffer thresholds, Precision precision)
    implements Split {
  @Override
  public void visit(TensorSource data, Box block, Visitor visitor) {
    new Split.ByThreshold(model, 0, precision)
        .visit(
            data,
            block,
            (tile, values, lowRank, residuals) -> {
              dropInliers(tile, residuals);
              visitor.accept(tile, values, lowRank, residuals);
            });
  }

  private void dropInliers(Box tile, Buffer residuals) {
    int run = (int) tile.shape().stride(mode);
    for (int at = 0; at < tile.count(); at += run) {
      double threshold = thresholds.get(tile.start(mode) + at / run % tile.length(mode));
      for (int i = at; i < at + run; i++) {
        double residual = residuals.get(i);
        residuals.set(i, Math.abs(residual) < threshold ? 0 : residual);
      }
    }
  }
}
