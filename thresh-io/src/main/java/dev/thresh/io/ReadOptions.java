package dev.thresh.io;

import dev.thresh.Workers;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Allocator;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file.
 *
 * @param variable which array of a file that holds several, or which column of a table holds the
 *     values; empty to take the only candidate
 * @param allocator where entries go that must be unpacked or reordered
 * @param workers the threads that do it
 * @param missing values that stand for "not measured", beyond those that the file declares
 * @param table what overrules the way that a table is read
 * @param arena what owns the mapping of a file; null for the garbage collector
 */
public record ReadOptions(
    String variable,
    Allocator allocator,
    Workers workers,
    List<Double> missing,
    TableOptions table,
    @Nullable Arena arena) {
  /** Copies the list. */
  public ReadOptions {
    missing = List.copyOf(missing);
  }

  /** With only the missing values that the file declares. */
  public ReadOptions(String variable, Allocator allocator, Workers workers) {
    this(variable, allocator, workers, List.of(), TableOptions.defaults(), null);
  }

  /** The only array, in memory, on all processors. */
  public static ReadOptions defaults() {
    return new ReadOptions("", Allocator.memory(), Workers.all());
  }

  /** This, choosing an array by name. */
  public ReadOptions withVariable(String variable) {
    return new ReadOptions(variable, allocator, workers, missing, table, arena);
  }

  /** This with another allocator. */
  public ReadOptions withAllocator(Allocator allocator) {
    return new ReadOptions(variable, allocator, workers, missing, table, arena);
  }

  /** This on other threads. */
  public ReadOptions withWorkers(Workers workers) {
    return new ReadOptions(variable, allocator, workers, missing, table, arena);
  }

  /** This, reading entries of these values, after any scaling, as NaN. */
  public ReadOptions withMissing(double... values) {
    return new ReadOptions(
        variable, allocator, workers, Arrays.stream(values).boxed().toList(), table, arena);
  }

  /** This, reading tables in another way. */
  public ReadOptions withTable(TableOptions table) {
    return new ReadOptions(variable, allocator, workers, missing, table, arena);
  }

  /**
   * This, with a file mapped only until an {@link Arena#ofShared} is closed. It can then be deleted
   * on any system, and a tensor that was a view of it throws {@link IllegalStateException}.
   */
  public ReadOptions withArena(Arena shared) {
    return new ReadOptions(
        variable, allocator, workers, missing, table, Memory.requireShared(shared));
  }
}
