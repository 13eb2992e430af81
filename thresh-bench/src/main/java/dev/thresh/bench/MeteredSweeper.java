package dev.thresh.bench;

import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Adds up what a solver's sweeps cost, without the algebra between them. */
final class MeteredSweeper implements Sweeper {
  private final Sweeper data;
  private Cost cost = new Cost(0, 0, 0);

  MeteredSweeper(Sweeper data) {
    this.data = data;
  }

  Cost cost() {
    return cost;
  }

  @Override
  public Shape shape() {
    return data.shape();
  }

  @Override
  public Optional<TensorSource> local() {
    return data.local();
  }

  @Override
  public ElementType type() {
    return data.type();
  }

  @Override
  public <S extends Serializable> S run(Pass<S> pass) {
    List<S> summary = new ArrayList<>();
    cost = cost.plus(Cost.once(() -> summary.add(data.run(pass))));
    return summary.getFirst();
  }
}
