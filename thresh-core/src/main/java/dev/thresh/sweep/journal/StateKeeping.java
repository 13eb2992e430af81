package dev.thresh.sweep.journal;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;

/** Data that asks a solver to save its state in a file. A solver that cannot must refuse it. */
public class StateKeeping implements TensorSource {
  private final TensorSource data;
  private final StateFile file;

  /** Reads {@code data}. */
  public StateKeeping(TensorSource data, StateFile file) {
    this.data = data;
    this.file = file;
  }

  /** Where the state goes. */
  public StateFile file() {
    return file;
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
  }

  @Override
  public void read(Box box, Buffer into) {
    data.read(box, into);
  }

  @Override
  public TensorSource masked(TensorSource observed) {
    return new StateKeeping(data.masked(observed), file);
  }

  @Override
  public TensorSource scaled(double factor) {
    return new StateKeeping(data.scaled(factor), file);
  }
}
