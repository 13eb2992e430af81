package dev.thresh.spark;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSink;
import dev.thresh.tensor.TensorSource;

/** One block of a tensor, addressed as in the whole tensor. Other entries are out of bounds. */
record BlockView(Shape shape, Box block, Tensor entries) implements TensorSource, TensorSink {
  @Override
  public ElementType type() {
    return entries.type();
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    entries.read(inBlock(offset), into, at, count);
  }

  @Override
  public void read(Box box, Buffer into) {
    entries.read(inBlock(box), into);
  }

  @Override
  public void write(long offset, Buffer from, int at, int count) {
    entries.write(inBlock(offset), from, at, count);
  }

  @Override
  public void write(Box box, Buffer from) {
    entries.write(inBlock(box), from);
  }

  /** Neighbours in the tensor that both lie in the block are neighbours there too. */
  private long inBlock(long offset) {
    int[] index = new int[shape.order()];
    long rest = offset;
    for (int mode = index.length - 1; mode >= 0; mode--) {
      index[mode] = (int) (rest % shape.length(mode)) - block.start(mode);
      rest /= shape.length(mode);
    }
    return block.shape().offset(index);
  }

  private Box inBlock(Box box) {
    int[] start = new int[shape.order()];
    for (int mode = 0; mode < start.length; mode++) {
      start[mode] = box.start(mode) - block.start(mode);
    }
    return Box.at(start, box.shape());
  }
}
