package dev.thresh.tensor;

import dev.thresh.linalg.Buffer;

/** See {@link TensorSource#scaled}. */
record Scaled(TensorSource data, double factor) implements TensorSource {
  @Override
  public Shape shape() {
    return data.shape();
  }

  @Override
  public ElementType type() {
    return ElementType.of(data.type().precision());
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    // Scaling before rounding lets single precision take doubles of any magnitude.
    Buffer wide = Buffer.wrap(new double[Math.min(count, Elements.STAGE)]);
    for (int done = 0; done < count; done += wide.length()) {
      int length = Math.min(wide.length(), count - done);
      data.read(offset + done, wide, 0, length);
      wide.scale(factor, length);
      wide.copyTo(0, into, at + done, length);
    }
  }

  @Override
  public void read(Box box, Buffer into) {
    if (into.precision().bytes() < type().bytes()) {
      TensorSource.super.read(box, into);
    } else {
      data.read(box, into);
      into.scale(factor, box.count());
    }
  }
}
