package dev.thresh.model;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Residuals;
import dev.thresh.sweep.Blocks;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;

/** How data divides into a low-rank and a sparse part, tile by tile. */
public interface Split extends Serializable {
  /** The precision of both parts. */
  Precision precision();

  /** Receives the tiles of a split one after another. */
  @FunctionalInterface
  interface Visitor {
    /** Each buffer starts with the tile's entries, row-major, and the visitor may change them. */
    void accept(Box tile, Buffer data, Buffer lowRank, Buffer sparse);
  }

  /** Splits one block of the data, on the calling thread. */
  void visit(TensorSource data, Box block, Visitor visitor);

  /**
   * Stores nothing: the low-rank part is the model, and the sparse part holds the residuals whose
   * magnitude is at least the threshold.
   */
  record ByThreshold(Model model, double threshold, Precision precision) implements Split {
    @Override
    public void visit(TensorSource data, Box block, Visitor visitor) {
      Buffer[] work = {Buffer.zeros(precision, 0), Buffer.zeros(precision, 0)};
      model.rebuild(
          block,
          precision,
          (tile, lowRank) -> {
            for (int i = 0; i < work.length; i++) {
              work[i] =
                  work[i].length() < tile.count()
                      ? Buffer.zeros(precision, lowRank.length())
                      : work[i];
            }
            data.read(tile, work[0]);
            Residuals.in(precision).outliers(work[0], lowRank, threshold, work[1], tile.count());
            visitor.accept(tile, work[0], lowRank, work[1]);
          });
    }
  }

  /** Both parts as a solver left them. They stay on the machine that has them. */
  record Stored(TensorSource lowRank, TensorSource sparse, Precision precision) implements Split {
    @Override
    public void visit(TensorSource data, Box block, Visitor visitor) {
      Shape tileShape = block.rowTile(Blocks.TILE_ENTRIES);
      Buffer values = Buffer.zeros(precision, tileShape.size());
      Buffer low = Buffer.zeros(precision, tileShape.size());
      Buffer outliers = Buffer.zeros(precision, tileShape.size());
      for (Box tile : block.tiles(tileShape)) {
        Workers.checkCancelled();
        data.read(tile, values);
        lowRank.read(tile, low);
        sparse.read(tile, outliers);
        visitor.accept(tile, values, low, outliers);
      }
    }
  }
}
