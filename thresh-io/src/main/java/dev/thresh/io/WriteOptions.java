package dev.thresh.io;

import dev.thresh.Workers;
import dev.thresh.tensor.Allocator;

/**
 * How to write a file.
 *
 * @param metadata the geometry, labels and frame rate to keep
 * @param lossy whether the file may alter the values
 * @param allocator where entries go that must be gathered or reordered
 * @param workers the threads that do it
 */
public record WriteOptions(Metadata metadata, boolean lossy, Allocator allocator, Workers workers) {
  /** An exact copy of a bare array. */
  public static WriteOptions defaults() {
    return like(Metadata.NONE);
  }

  /** An exact copy that keeps what an input said about itself. */
  public static WriteOptions like(Metadata metadata) {
    return new WriteOptions(metadata, false, Allocator.memory(), Workers.all());
  }

  /** This, allowing or refusing a file that alters the values. */
  public WriteOptions withLossy(boolean lossy) {
    return new WriteOptions(metadata, lossy, allocator, workers);
  }

  /** This with another allocator. */
  public WriteOptions withAllocator(Allocator allocator) {
    return new WriteOptions(metadata, lossy, allocator, workers);
  }

  /** This on other threads. */
  public WriteOptions withWorkers(Workers workers) {
    return new WriteOptions(metadata, lossy, allocator, workers);
  }
}
