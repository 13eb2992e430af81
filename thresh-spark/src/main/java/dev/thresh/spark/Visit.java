package dev.thresh.spark;

import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.io.Serializable;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * A pass at work on one block, on an executor. The tiles that it writes are gathered, and stored in
 * long runs when it ends: shared storage is slow at small writes, if it takes them at all.
 */
final class Visit {
  private static final ScopedValue<Visit> CURRENT = ScopedValue.newInstance();

  private final IdentityHashMap<BlockWriter, BlockView> gathered = new IdentityHashMap<>();
  private final Box block;

  private Visit(Box block) {
    this.block = block;
  }

  static <S extends Serializable> S run(Pass<S> pass, TensorSource data, Box block)
      throws IOException {
    var visit = new Visit(block);
    S summary = ScopedValue.where(CURRENT, visit).call(() -> pass.visit(data, block));
    for (Map.Entry<BlockWriter, BlockView> output : visit.gathered.entrySet()) {
      output.getKey().store(output.getValue());
    }
    return summary;
  }

  /** Where this thread's visit gathers the tiles for a file. */
  static BlockView gathering(BlockWriter writer) {
    if (!CURRENT.isBound()) {
      throw new IllegalStateException("only a sweep of a SparkTensor can write to this file");
    }
    Visit visit = CURRENT.get();
    return visit.gathered.computeIfAbsent(writer, file -> file.zeros(visit.block));
  }
}
