package dev.thresh.model;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.split.Calibration;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSink;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A low-rank tensor in factored form. Immutable. */
public sealed interface Model extends Serializable permits Cp, Tubal, Tucker {
  /** The shape of the tensor that it stands for. */
  Shape shape();

  /** One rank a mode, or a single rank where the model has only one. */
  int[] ranks();

  /** What it knows of the data that it was fitted to. */
  default Calibration calibration() {
    return Calibration.NONE;
  }

  /** The same model with that knowledge, if it is of a kind that samples can be projected on. */
  default Model calibrated(Calibration calibration) {
    return this;
  }

  /** Receives the tiles of a tensor one after another. */
  @FunctionalInterface
  interface TileVisitor {
    /** The tile's entries lie row-major at the start of a buffer, which the visitor may change. */
    void accept(Box tile, Buffer values);
  }

  /** Computes a block of the tensor, in cache-sized tiles and on the calling thread. */
  void rebuild(Box block, Precision precision, TileVisitor visitor);

  /** Computes the whole tensor in double precision. */
  default Tensor toTensor() {
    Tensor tensor = Tensor.zeros(shape(), Precision.DOUBLE);
    writeTo(Box.whole(shape()), tensor, Precision.DOUBLE, Workers.all());
    return tensor;
  }

  /**
   * Splits new samples against this model's fixed factors. A {@link Projector} does the same with
   * options, and is quicker for repeated calls.
   *
   * @param samples a tensor of this model's shape, but of any length in {@code sampleMode}
   * @throws dev.thresh.BadInputException if the shapes differ, or this is a t-SVD model
   */
  default Projection project(TensorSource samples, int sampleMode) {
    return Projector.of(this, sampleMode).project(samples);
  }

  /**
   * Computes a box of the tensor into a sink of the box's shape, holding only a tile at a time.
   *
   * @throws IndexOutOfBoundsException if the box reaches outside the tensor
   */
  default void writeTo(Box box, TensorSink sink, Precision precision, Workers workers) {
    int order = shape().order();
    int[] corner = new int[order];
    for (int mode = 0; mode < order; mode++) {
      Objects.checkFromToIndex(box.start(mode), box.end(mode), shape().length(mode));
      corner[mode] = box.start(mode);
    }
    TileVisitor store =
        (tile, values) -> {
          int[] start = new int[order];
          Arrays.setAll(start, mode -> tile.start(mode) - corner[mode]);
          sink.write(Box.at(start, tile.shape()), values);
        };
    List<Box> blocks = Blocks.cut(box, Blocks.of(box.shape()).size());
    workers.forEach(blocks.size(), i -> rebuild(blocks.get(i), precision, store));
  }
}
