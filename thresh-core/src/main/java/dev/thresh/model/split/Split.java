package dev.thresh.model.split;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.LaneBuffers;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.model.Model;
import dev.thresh.noise.Noise;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;

/** How data divides into a low-rank and a sparse part, tile by tile. */
public interface Split extends Serializable {
  /** The precision of both parts. */
  Precision precision();

  /** The noise that distances from the low-rank part are measured in. */
  default Noise noise(Shape shape) {
    return Noise.uniform(shape, 1);
  }

  /** The split whose outliers are the residuals of at least one size everywhere. */
  static Split byThreshold(Model model, double threshold, Precision precision) {
    return new ByNoise(
        model, Noise.uniform(model.shape(), threshold / Noise.OUTLIER), Noise.OUTLIER, precision);
  }

  /** Receives the tiles of a split one after another. */
  @FunctionalInterface
  interface Visitor {
    /** Each buffer starts with the tile's entries, row-major, and the visitor may change them. */
    void accept(Box tile, Buffer data, Buffer lowRank, Buffer sparse);
  }

  /** Splits one block of the data, on the calling thread. */
  void visit(TensorSource data, Box block, Visitor visitor);

  /**
   * Gives one block of the low-rank part, on the calling thread. A solver's own split needs no data
   * for it.
   */
  default void rebuild(TensorSource data, Box block, Model.TileVisitor visitor) {
    visit(data, block, (tile, _, lowRank, _) -> visitor.accept(tile, lowRank));
  }

  /** The same as a {@link Visitor}, with each entry's standard deviation too. */
  @FunctionalInterface
  interface Measurer {
    /** Takes a tile. */
    void accept(Box tile, Buffer data, Buffer lowRank, Buffer sparse, Buffer deviations);
  }

  /** The same as {@link #visit}, with the noise. */
  default void measure(TensorSource data, Box block, Measurer measurer) {
    double deviation = noise(data.shape()).unit();
    var room = new LaneBuffers();
    visit(
        data,
        block,
        (tile, values, lowRank, sparse) -> {
          room.freeAll();
          Buffer deviations = room.take(precision(), lowRank.length());
          deviations.fill(deviation, tile.count());
          measurer.accept(tile, values, lowRank, sparse, deviations);
        });
  }

  /**
   * Stores nothing: the low-rank part is the model, and the sparse part holds the residuals of at
   * least {@code threshold} deviations of their own noise.
   */
  record ByNoise(Model model, Noise noise, double threshold, Precision precision) implements Split {
    @Override
    public void rebuild(TensorSource data, Box block, Model.TileVisitor visitor) {
      model.rebuild(block, precision, visitor);
    }

    @Override
    public void visit(TensorSource data, Box block, Visitor visitor) {
      measure(
          data,
          block,
          (tile, values, lowRank, sparse, _) -> visitor.accept(tile, values, lowRank, sparse));
    }

    @Override
    public void measure(TensorSource data, Box block, Measurer measurer) {
      var room = new LaneBuffers();
      model.rebuild(
          block,
          precision,
          (tile, lowRank) -> {
            room.freeAll();
            Buffer values = room.take(precision, lowRank.length());
            Buffer sparse = room.take(precision, lowRank.length());
            Buffer deviations = room.take(precision, lowRank.length());
            data.read(tile, values);
            noise.deviations(tile, lowRank, deviations, sparse);
            NoiseKernels.in(precision)
                .outliers(values, lowRank, deviations, threshold, sparse, tile.count());
            measurer.accept(tile, values, lowRank, sparse, deviations);
          });
    }

    @Override
    public Noise noise(Shape shape) {
      return noise;
    }
  }

  /** Both parts as a solver left them. They stay on the machine that has them. */
  record Stored(TensorSource lowRank, TensorSource sparse, double noiseLevel, Precision precision)
      implements Split {
    /** With distances measured in the data's own units. */
    public Stored(TensorSource lowRank, TensorSource sparse, Precision precision) {
      this(lowRank, sparse, 1, precision);
    }

    @Override
    public Noise noise(Shape shape) {
      return Noise.uniform(shape, noiseLevel);
    }

    @Override
    public void rebuild(TensorSource data, Box block, Model.TileVisitor visitor) {
      Shape tileShape = block.rowTile(Blocks.TILE_ENTRIES);
      Buffer low = Buffer.zeros(precision, tileShape.size());
      for (Box tile : block.tiles(tileShape)) {
        Workers.checkCancelled();
        lowRank.read(tile, low);
        visitor.accept(tile, low);
      }
    }

    @Override
    public void visit(TensorSource data, Box block, Visitor visitor) {
      long most = block.rowTile(Blocks.TILE_ENTRIES).size();
      Buffer values = Buffer.zeros(precision, most);
      Buffer outliers = Buffer.zeros(precision, most);
      rebuild(
          data,
          block,
          (tile, low) -> {
            data.read(tile, values);
            sparse.read(tile, outliers);
            visitor.accept(tile, values, low, outliers);
          });
    }
  }
}
