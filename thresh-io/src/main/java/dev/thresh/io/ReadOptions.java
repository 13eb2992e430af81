package dev.thresh.io;

import dev.thresh.Workers;
import dev.thresh.tensor.Allocator;

/**
 * How to read a file.
 *
 * @param variable which array of a file that holds several, or which column of a table holds the
 *     values; empty to take the only candidate
 * @param allocator where entries go that must be unpacked or reordered
 * @param workers the threads that do it
 */
public record ReadOptions(String variable, Allocator allocator, Workers workers) {
  /** The only array, in memory, on all processors. */
  public static ReadOptions defaults() {
    return new ReadOptions("", Allocator.memory(), Workers.all());
  }

  /** This, choosing an array by name. */
  public ReadOptions withVariable(String variable) {
    return new ReadOptions(variable, allocator, workers);
  }

  /** This with another allocator. */
  public ReadOptions withAllocator(Allocator allocator) {
    return new ReadOptions(variable, allocator, workers);
  }

  /** This on other threads. */
  public ReadOptions withWorkers(Workers workers) {
    return new ReadOptions(variable, allocator, workers);
  }
}
