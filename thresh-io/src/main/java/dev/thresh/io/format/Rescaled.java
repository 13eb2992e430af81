package dev.thresh.io.format;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;

/** A view with each entry multiplied by a slope and added to an intercept. */
public record Rescaled(TensorSource stored, double slope, double intercept)
    implements TensorSource {
  @Override
  public Shape shape() {
    return stored.shape();
  }

  @Override
  public ElementType type() {
    return ElementType.FLOAT64;
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    stored.read(offset, into, at, count);
    for (int i = at; i < at + count; i++) {
      into.set(i, into.get(i) * slope + intercept);
    }
  }
}
