package dev.thresh.tensor;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;

/** See {@link TensorSource#masked}. */
record Masked(TensorSource data, TensorSource observed) implements TensorSource {
  Masked {
    if (!data.shape().equals(observed.shape())) {
      throw new BadInputException(
          "the mask is %s but the data is %s; give a mask of the data's shape"
              .formatted(observed.shape(), data.shape()));
    }
  }

  @Override
  public Shape shape() {
    return data.shape();
  }

  @Override
  public ElementType type() {
    return data.type();
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    data.read(offset, into, at, count);
    double[] flags = new double[count];
    observed.read(offset, Buffer.wrap(flags), 0, count);
    for (int i = 0; i < count; i++) {
      if (flags[i] == 0 || Double.isNaN(flags[i])) {
        into.set(at + i, Double.NaN);
      }
    }
  }
}
