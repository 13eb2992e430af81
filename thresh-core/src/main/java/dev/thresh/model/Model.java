package dev.thresh.model;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.Blocks;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.Serializable;
import java.util.List;

/** A low-rank tensor in factored form. Immutable. */
public interface Model extends Serializable {
  /** The shape of the tensor that it stands for. */
  Shape shape();

  /** One rank a mode, or a single rank where the model has only one. */
  int[] ranks();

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
    List<Box> blocks = Blocks.of(shape());
    Workers.all()
        .forEach(blocks.size(), i -> rebuild(blocks.get(i), Precision.DOUBLE, tensor::write));
    return tensor;
  }
}
