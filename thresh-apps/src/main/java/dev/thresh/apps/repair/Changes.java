package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;

/** One tensor less another, or, as bytes, 255 wherever they differ. */
record Changes(Tensor before, Tensor after, boolean asMask) implements TensorSource {
  @Override
  public Shape shape() {
    return before.shape();
  }

  @Override
  public ElementType type() {
    return asMask ? ElementType.UINT8 : ElementType.of(before.type().precision());
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    Buffer old = Buffer.zeros(before.type().precision(), count);
    Buffer repaired = Buffer.zeros(before.type().precision(), count);
    before.read(offset, old, 0, count);
    after.read(offset, repaired, 0, count);
    for (int i = 0; i < count; i++) {
      double difference = old.get(i) - repaired.get(i);
      into.set(at + i, asMask && difference != 0 ? ElementType.UINT8.max() : difference);
    }
  }
}
