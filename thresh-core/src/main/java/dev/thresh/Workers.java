package dev.thresh;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on several threads, the caller's among them. Calls may be nested or
 * concurrent. Interrupting the caller ends a call with a {@link CancellationException}, and no task
 * is still running when a call returns or throws.
 *
 * @param threads how many tasks run at once, at most
 */
public record Workers(int threads) {
  private static final Executor POOL =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("thresh-", 1).factory());

  /** Refuses fewer than one thread. */
  public Workers {
    if (threads < 1) {
      throw new BadInputException("threads must be at least 1, not " + threads);
    }
  }

  /** One thread for each processor. */
  public static Workers all() {
    return new Workers(Runtime.getRuntime().availableProcessors());
  }

  /** Throws {@link CancellationException} if this thread is interrupted, and leaves it so. */
  public static void checkCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted");
    }
  }

  /** Runs tasks 0 to {@code count - 1}; the first failure stops the rest and is rethrown. */
  public void forEach(int count, IntConsumer task) {
    var next = new AtomicInteger();
    var failure = new AtomicReference<@Nullable Throwable>();
    Runnable drain =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
              checkCancelled();
              task.accept(i);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<?>> others = new ArrayList<>();
    for (int i = 1; i < Math.min(threads, count); i++) {
      others.add(CompletableFuture.runAsync(drain, POOL));
    }
    drain.run();
    others.forEach(CompletableFuture::join);
    if (failure.get() instanceof RuntimeException e) {
      throw e;
    }
    if (failure.get() instanceof Error e) {
      throw e;
    }
    checkCancelled();
  }

  /** Runs tasks 0 to {@code count - 1}, and returns their results in that order. */
  public <S> List<S> map(int count, IntFunction<S> task) {
    List<S> results = new ArrayList<>(Collections.nCopies(count, null));
    forEach(count, i -> results.set(i, task.apply(i)));
    return results;
  }

  /**
   * Runs at least one task and merges the results strictly in task order, so that rounding does not
   * depend on the number of threads. {@code merge} may change and return its first argument.
   */
  public <S> S reduce(int count, IntFunction<S> task, BinaryOperator<S> merge) {
    var ordered = new OrderedMerge<S>(merge);
    forEach(count, i -> ordered.add(i, task.apply(i)));
    return ordered.total();
  }

  /** Merges each result as soon as its turn comes, so that few are alive at once. */
  private static final class OrderedMerge<S> {
    private final BinaryOperator<S> merge;
    private final Map<Integer, S> waiting = new HashMap<>();
    private int turn;
    private @Nullable S total;

    OrderedMerge(BinaryOperator<S> merge) {
      this.merge = merge;
    }

    synchronized void add(int task, S result) {
      waiting.put(task, result);
      for (S ready; (ready = waiting.remove(turn)) != null; turn++) {
        total = total == null ? ready : merge.apply(total, ready);
      }
    }

    synchronized S total() {
      return Objects.requireNonNull(total, "no task was run");
    }
  }
}
