package dev.thresh.sweep;

import dev.thresh.Workers;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** See {@link Sweeper#of}. */
record LocalSweeper(TensorSource data, List<Box> blocks, Workers workers) implements Sweeper {
  @Override
  public Shape shape() {
    return data.shape();
  }

  @Override
  public Optional<TensorSource> local() {
    return Optional.of(data);
  }

  @Override
  public ElementType type() {
    return data.type();
  }

  @Override
  public <S extends Serializable> S run(Pass<S> pass) {
    return workers.reduce(blocks.size(), i -> pass.visit(data, blocks.get(i)), pass::merge);
  }
}
